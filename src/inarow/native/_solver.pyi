from typing import Self

from inarow._bookfile import Book
from inarow.game import Game
from inarow.native._board import Rules
from inarow.native._table import Table

def supported_level() -> int: ...

class Solver:
    def __new__(cls, game: Game, table: Table, book: Book | None, *_: object) -> Self: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def table(self) -> Table: ...
    @property
    def token(self) -> object: ...
