"""Which weights order a game's moves."""

from collections.abc import Mapping

from inarow.game import Game
from inarow.native.solve.gravity.long_line_weights import LONG_LINE_WEIGHTS
from inarow.native.solve.gravity.weights import WEIGHTS

WeightTable = Mapping[str, tuple[int, ...]]


def weights_for(game: Game) -> WeightTable:
    return with_short_games(LONG_LINE_WEIGHTS) if game.k >= 5 else WEIGHTS


def with_short_games(long_games: WeightTable) -> WeightTable:
    """Adds Connect Four's two columns for short games, which do not weigh unmet lines."""
    return {
        name: row + (WEIGHTS[name][2:] if name in WEIGHTS else (0, 0)) for name, row in long_games.items()
    }
