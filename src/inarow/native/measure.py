"""What the benchmarks use of the native core, beside Board and Engine."""

from inarow._core.evaluation import checked_weights
from inarow._core.hooks import Hooks
from inarow._core.limits import Limits
from inarow.game import Game
from inarow.native.board import Board
from inarow.native.core.control import SearchControl
from inarow.native.minimax.deepening import MinimaxSearcher, search
from inarow.native.resources import SIDE_TABLE_BYTES
from inarow.native.solve.kernels import kernel_name
from inarow.native.tt.table import Table
from inarow.results import SearchResult

__all__ = ["PartialSearch", "kernel_name"]


class PartialSearch:
    """`Engine.search` with only its first few ideas, as minimax/alphabeta.pxd numbers them."""

    def __init__(self, game: Game, ideas: int, hooks: Hooks) -> None:
        self._control, self._hooks = SearchControl(), hooks
        self._searcher = MinimaxSearcher(game, Table(SIDE_TABLE_BYTES), checked_weights(game, None), ideas)

    def clear(self) -> None:
        self._searcher.table.clear()

    def search(self, board: Board, limits: Limits) -> SearchResult:
        return search(self._control, board, lambda: self._searcher, limits, self._hooks, None)
