from typing import Self

from inarow._core.book import Book
from inarow.game import Game
from inarow.native.core.control import HelperCounters
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

class ParallelSolver(Solver):
    def __new__(cls, game: Game, table: Table, book: Book | None, solver: Solver, threads: int) -> Self: ...

class SolverHelper(HelperCounters):
    def run(self) -> None: ...
