"""From a search value to the share of the points to expect. fitting/expected.py fits the scales."""

import math

from inarow.game import Game

REFERENCE_SCALE = 200
_GRAVITY_SCALE = 200
_FIVE_SCALE = 200
_OTHER_SCALE = 200
_SUREST = 0.999  # Only a proof gives 1 or 0.


def native_scale(game: Game) -> int:
    """Each evaluation has its own unit."""
    return _GRAVITY_SCALE if game.gravity else _FIVE_SCALE if game.k == 5 else _OTHER_SCALE


def expected_share(estimate: int, scale: int) -> float:
    """The logistic function of `estimate / scale`."""
    return round(min(max(0.5 + math.tanh(estimate / scale / 2) / 2, 1 - _SUREST), _SUREST), 3)
