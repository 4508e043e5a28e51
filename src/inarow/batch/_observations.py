"""Observations, which show a position as two planes: the stones of the side to move, then the opponent's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow.errors import PositionError
from inarow.game import Game


def observed_cells(game: Game, given: Any) -> tuple[NDArray[np.int8], dict[str, NDArray[np.bool_]]] | None:
    """The cells, and which rows have each fault, if these are observations. A single one makes one row.

    They are PettingZoo's dicts, pgx's states, or the planes alone with their channels first or last.
    """
    if isinstance(given, list | tuple) and given and _is_observation(game, given[0]):
        arrays, each = zip(*map(_unwrapped, given), strict=True)
        masks = None if any(mask is None for mask in each) else _stacked(each)
    elif _is_observation(game, given) or len(getattr(given, "shape", ())) == 4:
        arrays, masks = _unwrapped(given)
    else:
        return None
    planes = _channels_last(game, _stacked(arrays))
    ours, theirs = planes[..., 0] == 1, planes[..., 1] == 1
    lead = theirs.sum(axis=(1, 2)) - ours.sum(axis=(1, 2))
    cells = np.where(lead[:, None, None] == 0, ours + np.int8(2) * theirs, theirs + np.int8(2) * ours)
    wrong = ((planes != 0) & (planes != 1)).any(axis=3) | (ours & theirs)
    faults = {
        "an observation holds only 0 and 1, and no cell is set in both planes": wrong.any(axis=(1, 2)),
        "the counts of stones show that it is not the observer's turn": (lead < 0) | (lead > 1),
    }
    if masks is not None and np.size(masks) == len(cells) * game.move_count:
        # With equal counts, only this tells the player who waits from the one who moves.
        idle = ~np.reshape(masks, (-1, game.move_count)).any(axis=1) & ~cells.all(axis=(1, 2))
        faults["the action mask is empty, so it is not the observer's turn"] = idle
    return cells.astype(np.int8, copy=False), faults


def _is_observation(game: Game, value: Any) -> bool:
    if isinstance(value, Mapping):
        return "observation" in value
    shape, grid = tuple(getattr(value, "shape", ())), (game.height, game.width)
    # An array of two boards has the shape of one observation with its channels first, and is far likelier.
    return (shape == (*grid, 2) and shape[1:] != grid) or (not shape and hasattr(value, "observation"))


def _unwrapped(observation: Any) -> tuple[Any, Any]:
    if isinstance(observation, Mapping):
        return observation.get("observation"), observation.get("action_mask")
    return getattr(observation, "observation", observation), None


def _stacked(arrays: Any) -> NDArray[Any]:
    try:
        return np.asarray(arrays)
    except ValueError:
        raise PositionError("the observations differ in shape") from None


def _channels_last(game: Game, planes: NDArray[Any]) -> NDArray[Any]:
    height, width = game.height, game.width
    if planes.dtype.kind in "biuf":
        if planes.shape[1:] == (2, height, width):
            return np.moveaxis(planes, 1, 3)
        if (height, width, 2) in (planes.shape, planes.shape[1:]):
            return planes.reshape(-1, height, width, 2)
    raise PositionError(
        f"{game} needs observations of numbers in shape (n, {height}, {width}, 2) or "
        f"(n, 2, {height}, {width}), not {planes.dtype} in shape {planes.shape}"
    )
