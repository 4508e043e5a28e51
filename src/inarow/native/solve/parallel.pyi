from typing import Self

from inarow._bookfile import Book
from inarow.game import Game
from inarow.native._solver import Solver
from inarow.native._table import Table
from inarow.native._watch import Gauge

class Team(Solver):
    def __new__(cls, game: Game, table: Table, book: Book | None, solver: Solver, threads: int) -> Self: ...

class Runner(Gauge):
    def run(self) -> None: ...
