from collections.abc import Callable
from typing import Self

from inarow._core.hooks import Hooks
from inarow._core.limits import Limits
from inarow.game import Game
from inarow.native.core.control import SearchControl
from inarow.native.core.position import Board, Rules
from inarow.native.tt.table import Table
from inarow.results import SearchResult

class MinimaxSearcher:
    def __new__(cls, game: Game, table: Table, weights: tuple[int, ...], ideas: int = ...) -> Self: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def weights(self) -> tuple[int, ...]: ...
    @property
    def table(self) -> Table: ...
    @property
    def token(self) -> object: ...
    def start_afresh(self, symmetric: bool, positions: int) -> None: ...

def search(
    control: SearchControl,
    board: Board,
    searcher_for: Callable[[], MinimaxSearcher],
    limits: Limits,
    hooks: Hooks,
    progress: Callable[[SearchResult], object] | None,
) -> SearchResult: ...
