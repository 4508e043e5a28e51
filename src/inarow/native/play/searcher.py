"""The compiled PlaySearcher that suits this processor."""

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol

from inarow._core.requests import Handicap
from inarow._root import searcher
from inarow.game import Game
from inarow.native.core.control import SearchControl, supported_level
from inarow.native.core.kernels import fastest, gomoku_kernel, is_built, is_gomoku
from inarow.native.core.position import Board, Rules
from inarow.native.core.variants import GOMOKU, PLAY
from inarow.native.play.plain import PlainSearcher
from inarow.native.play.solvers import Solvers
from inarow.native.tt.table import Table

for _variants in PLAY, GOMOKU:
    # Now, and not on the first move's clock.
    import_module(next(filter(is_built, _variants[-1 - supported_level() :])).module)


class PlaySearcher(searcher.PlaySearcher, Protocol):
    """What kernel.pxi adds for the engine and for fitting."""

    @property
    def rules(self) -> Rules: ...
    @property
    def table(self) -> Table: ...
    def set_root(self, root: Board, sees_threats: bool) -> None: ...
    def features(self) -> list[int] | None: ...


def in_own_unit(handicap: Handicap, game: Game) -> Handicap:
    """The gomoku network's values spread about four times as far as the general evaluation's."""
    return handicap._replace(blur=4 * handicap.blur) if is_gomoku(game) else handicap


def make_searcher(
    game: Game,
    table: Table,
    control: SearchControl,
    solvers: Solvers,
    network: Mapping[str, object],
    threads: int = 1,
) -> PlaySearcher:
    """`network` is the general engine's, and only the gomoku engine uses `threads`."""
    made: PlaySearcher
    if is_gomoku(game):
        made = gomoku_kernel(game).Kernel(game, table, control, solvers, threads)
    elif game.rule == "freestyle":
        made = import_module(fastest(PLAY, game).module).Kernel(game, table, control, solvers, network)
    else:
        made = PlainSearcher(game, table, control, solvers)
    return made
