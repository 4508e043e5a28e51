from collections.abc import Callable
from typing import Self

from inarow._limits import Limits
from inarow.game import Game
from inarow.native._board import Board, Rules
from inarow.native._table import Table
from inarow.native._watch import Watch
from inarow.results import SearchResult

class Searcher:
    def __new__(cls, game: Game, table: Table, weights: tuple[int, ...], ideas: int = ...) -> Self: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def weights(self) -> tuple[int, ...]: ...
    @property
    def table(self) -> Table: ...
    @property
    def token(self) -> object: ...

def search(
    watch: Watch,
    board: Board,
    searcher_for: Callable[[], Searcher],
    limits: Limits,
    progress: Callable[[SearchResult], object] | None,
) -> SearchResult: ...
