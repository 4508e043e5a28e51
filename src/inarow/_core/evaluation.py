"""The open-lines evaluation's options, which both backends check alike."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice

from inarow._checks import whole
from inarow.errors import OptionError, brief
from inarow.game import Game

MAX_WEIGHT = 10_000
MAX_ESTIMATE = 29_000
"""Evaluations are cut off here, so that any value beyond it is a win or a loss."""


def checked_weights(game: Game, weights: Iterable[int] | None) -> tuple[int, ...]:
    """What an open line is worth with 0, 1, ... k - 1 stones in it. By default every one is worth 1."""
    if weights is None:
        return (1,) * game.k
    try:
        listed = () if isinstance(weights, str | bytes | Set | Mapping) else (*islice(weights, game.k + 1),)
    except TypeError:
        listed = ()
    if len(listed) != game.k:
        raise OptionError(
            f"weights must be {game.k} whole numbers, for lines of 0 to {game.k - 1} stones, "
            f"not {brief(weights)}"
        )
    return tuple(whole("a weight", weight, -MAX_WEIGHT, MAX_WEIGHT) for weight in listed)
