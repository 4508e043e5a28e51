"""The compiled PlaySearcher that suits this processor."""

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol

from inarow._root import searcher
from inarow.game import Game
from inarow.native.core.control import SearchControl, supported_level
from inarow.native.core.kernels import fastest
from inarow.native.core.position import Board, Rules
from inarow.native.core.variants import PLAY
from inarow.native.play.plain import PlainSearcher
from inarow.native.play.solvers import Solvers
from inarow.native.tt.table import Table

import_module(PLAY[-1 - supported_level()].module)  # Now, and not on the first move's clock.


class PlaySearcher(searcher.PlaySearcher, Protocol):
    """What kernel.pxi adds for the engine and for fitting."""

    @property
    def rules(self) -> Rules: ...
    @property
    def table(self) -> Table: ...
    def set_root(self, root: Board, sees_threats: bool) -> None: ...
    def features(self) -> list[int] | None: ...


def make_searcher(
    game: Game, table: Table, control: SearchControl, solvers: Solvers, network: Mapping[str, object]
) -> PlaySearcher:
    if game.rule != "freestyle":
        return PlainSearcher(game, table, control, solvers)
    made: PlaySearcher = import_module(fastest(PLAY, game).module).Kernel(
        game, table, control, solvers, network
    )
    return made
