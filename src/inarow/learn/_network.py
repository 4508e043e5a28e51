"""Asking the user's network, and checking what it says."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow.errors import OptionError, brief
from inarow.game import Game

Floats = NDArray[np.float32]
Network = Callable[[Floats], Any]
"""A function from a batch of `learn.planes` to (logits, value)."""

_ROUNDING = 1.001  # A sum of probabilities may pass 1 by a little.


def ask(network: Network, game: Game, planes: Floats) -> tuple[Floats, Floats]:
    """Logits in shape (n, moves), and values in shape (n,)."""
    count = len(planes)
    try:
        answer = network(planes)
    except Exception as error:
        error.add_note(f"The network was given a NumPy array of float32 planes, in shape {planes.shape}")
        raise
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise OptionError(f"the network must return a pair (logits, value), not {brief(answer)}")
    grids = [] if game.gravity else [(count, game.height, game.width), (count, 1, game.height, game.width)]
    logits = _floats("logits", answer[0], [(count, game.move_count), *grids])
    value = _floats("value", answer[1], [(count,), (count, 1)])
    if not logits.max() < np.inf:
        raise OptionError(f"the network's logits hold {logits.max()}: only -inf is allowed beside numbers")
    if not np.abs(value).max() <= _ROUNDING:
        worst = value[np.abs(value).argmax()]
        raise OptionError(f"the network's value must be from -1 to 1, for the side to move, not {worst:g}")
    return logits, value.clip(-1, 1)


def _floats(name: str, given: Any, shapes: list[tuple[int, ...]]) -> Floats:
    if hasattr(given, "detach"):  # PyTorch's, perhaps on a GPU, with a gradient, or in bfloat16.
        given = given.detach().cpu().float()
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(given).astype(np.float32, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise OptionError(f"the network's {name} must be an array of numbers, not {brief(given)}") from None
    if array.shape not in shapes:
        raise OptionError(
            f"given {shapes[0][0]} positions, the network's {name} must have shape {shapes[0]}, "
            f"not {array.shape}"
        )
    return array.reshape(shapes[0])
