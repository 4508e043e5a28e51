"""The depth-limited searches that `inarow bench search` and `inarow bench pruning` time.

All of them find the same value, and count alike: a node is a position that the search entered, the root
included, and a leaf is a node that it scored without looking further.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from inarow import native, reference
from inarow._core.board import as_board
from inarow._core.hooks import BUILT_IN, Hooks
from inarow._core.limits import Limits
from inarow.game import Game
from inarow.native import Board
from inarow.native.measure import PartialSearch
from inarow.results import SearchResult, Stats

IDEAS = ("minimax", "alpha-beta", "ordering", "table", "symmetry", "deepening")
"""Each includes those before it. All but the last are numbered as in `native/minimax/alphabeta.pxd`."""


class Searched(NamedTuple):
    value: int
    stats: Stats


class TimedSearch(Protocol):
    name: str

    def prepare(self, board: Board, depth: int, seconds: float) -> Callable[[], Searched | None]:
        """A search from an empty table, ready to run once. It gives None if the time runs out."""


class Backend:
    """`Engine.search`, as users call it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._backend = {"native": native, "reference": reference}[name]
        self._engine = self._backend.Engine()

    def prepare(self, board: Board, depth: int, seconds: float) -> Callable[[], Searched | None]:
        own, engine = as_board(self._backend.Board, board).copy(), self._engine
        engine.search(own, depth=1)  # Lays out the game and maps the table.
        engine.clear()
        return lambda: _if_finished(engine.search(own, depth=depth, time=seconds), depth)


class Ideas:
    """The native search, with the ideas up to the one that it is named after."""

    def __init__(self, name: str, game: Game, hooks: Hooks = BUILT_IN) -> None:
        self.name = name
        ideas = min(IDEAS.index(name), IDEAS.index("symmetry" if hooks.symmetric else "table"))
        self._search = PartialSearch(game, ideas, hooks)

    def prepare(self, board: Board, depth: int, seconds: float) -> Callable[[], Searched | None]:
        limits = Limits.checked(depth, seconds, None, 2 if self.name == "deepening" else depth)
        self._search.clear()
        return lambda: _if_finished(self._search.search(board, limits), depth)


def _if_finished(result: SearchResult, depth: int) -> Searched | None:
    return Searched(result.value, result.stats) if result.depth == depth else None
