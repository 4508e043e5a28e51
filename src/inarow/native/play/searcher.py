"""The selective search that suits a game and this processor."""

from importlib import import_module

from inarow.game import Game
from inarow.native.core.control import supported_level
from inarow.native.core.kernels import fastest, gomoku_kernel, is_built, is_gomoku
from inarow.native.core.variants import GOMOKU, PLAY
from inarow.native.play.base import Searcher
from inarow.native.tt.table import Table

for _variants in PLAY, GOMOKU:
    # Now, and not on the first move's clock.
    import_module(next(filter(is_built, _variants[-1 - supported_level() :])).module)


def make_searcher(game: Game, table: Table) -> Searcher:
    kernel = gomoku_kernel(game) if is_gomoku(game) else import_module(fastest(PLAY, game).module)
    made: Searcher = (kernel.GomokuSearcher if is_gomoku(game) else kernel.GeneralSearcher)(game, table)
    return made


def make_helpers(leader: Searcher, count: int) -> list[Searcher]:
    """Searchers for more threads. Only the gomoku engine's table can be shared."""
    game = leader.rules.game
    return [type(leader)(game, leader.table, leader) for _ in range(count * is_gomoku(game))]
