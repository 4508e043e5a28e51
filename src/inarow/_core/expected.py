"""From a search value to the share of the points to expect. fitting/expected.py fits the scales."""

import math

from inarow._core.board import BaseBoard
from inarow.game import Game
from inarow.results import WIN

REFERENCE_SCALE = 146
_GRAVITY_SCALE = 40
_SHORT_SCALE = 46  # without gravity, for k under five
_FIVE_SCALE = 158
_LONG_SCALE = 346  # for k over five, where nearly every game is drawn
_SUREST = 0.999  # Only a proof gives 1 or 0.


def native_scale(game: Game) -> int:
    """Each evaluation has its own unit."""
    if game.gravity:
        return _GRAVITY_SCALE
    return _SHORT_SCALE if game.k < 5 else _FIVE_SCALE if game.k == 5 else _LONG_SCALE


def expected_share(estimate: int, scale: int) -> float:
    """The logistic function of `estimate / scale`."""
    return round(min(max(0.5 + math.tanh(estimate / scale / 2) / 2, 1 - _SUREST), _SUREST), 3)


def proven_share(lower: int, upper: int) -> float:
    """The points of a score whose outcome these bounds decide."""
    return 1.0 if lower > 0 else 0.0 if upper < 0 else 0.5


def proven_value(board: BaseBoard, lower: int, upper: int) -> int | None:
    """The search value at this board of a score within these bounds, if they decide the outcome."""
    if lower > 0:
        return WIN - board.game.plies_left(board.ply, lower)
    if upper < 0:
        return board.game.plies_left(board.ply, upper) - WIN
    return 0 if lower == upper else None
