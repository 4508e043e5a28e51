"""A model's inputs and targets."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inarow import _checks
from inarow._core.geometry import symmetries
from inarow._io.progress import Report
from inarow.batch.positions import Cells
from inarow.batch.runners import Runner
from inarow.errors import OptionError, PositionError
from inarow.game import Game
from inarow.learn._solving import AnyPositions, read, solved
from inarow.native.bulk import BestMoves

_OWNERS = np.array([[0, 0], [1, 2], [2, 1]], np.uint8)[..., None]  # of the two planes, by the side to move


class Targets(NamedTuple):
    """The exact `policy` and `value` of each position, for a network to learn."""

    policy: NDArray[np.float32]
    """Shape (n, moves): uniform over the best moves, and 0 elsewhere. A finished game has only zeros."""
    value: NDArray[np.float32]
    """Shape (n,): 1 if the side to move wins, 0 if it draws, and -1 if it loses."""


def planes(game: Game | str, positions: AnyPositions, *, base: int = 1) -> NDArray[np.float32]:
    """Shape (n, 2, height, width): 1 for each stone of the side to move, then for each of the opponent's."""
    rows = read(game, positions, base)
    return planes_of(rows.game, rows.stones, rows.turns)


def planes_of(game: Game, stones: Cells, turns: NDArray[np.integer[Any]]) -> NDArray[np.float32]:
    owned: NDArray[np.bool_] = stones[:, None] == _OWNERS.take(turns, axis=0)
    return owned.astype(np.float32).reshape(-1, 2, game.height, game.width)


def targets(
    game: Game | str,
    positions: AnyPositions,
    *,
    weak: bool = False,
    time: float | None = None,
    threads: int | None = None,
    progress: Report | bool = True,
    base: int = 1,
    hash_mb: float = 64,
) -> Targets:
    """The exact policy and value of each position.

    The best moves win soonest or lose latest. With `weak`, they are all that keep the outcome.
    With `time`, both arrays are masked ones, in which the positions that were not proven are masked.
    """
    question = BestMoves(Game.parse(game), weak=_checks.flag("weak", weak), seconds=_checks.seconds(time))
    runner, rows = Runner(question, threads, hash_mb, True), read(game, positions, base)
    scores, legal = solved(runner, rows, progress), rows.legal
    unproven = np.asarray(rows.unproven(scores, per_move=True).any(axis=1))
    best = (scores == scores.max(axis=1, keepdims=True)) & legal & ~unproven[:, None]
    policy = np.divide(best, np.maximum(best.sum(axis=1, keepdims=True), 1), dtype=np.float32)
    value = np.where(best.any(axis=1), np.sign(scores.max(axis=1)), -np.sign(rows.winners)).astype(np.float32)
    if time is None:
        return Targets(policy, value)
    if unproven.any():
        message = f"{unproven.sum():,} of {len(unproven):,} positions were not proven within {time:g} s"
        warnings.warn(f"{message}, and are masked", stacklevel=2)
    mask = np.repeat(unproven[:, None], policy.shape[1], axis=1)
    return Targets(np.ma.MaskedArray(policy, mask), np.ma.MaskedArray(value, unproven))


def augment(
    game: Game | str, boards: ArrayLike, policy: ArrayLike, *others: ArrayLike
) -> tuple[NDArray[Any], ...]:
    """The arrays under each of the game's symmetries, one image after another, the originals first.

    `boards` are cells, or planes with their channels first or last. `policy` has a number for each move, or
    is the moves themselves. `others`, such as values, are repeated to match.
    """
    game, boards, policy = Game.parse(game), np.asanyarray(boards), np.asanyarray(policy)
    arrays = [np.asanyarray(other) for other in others]
    images = np.array(symmetries(game))
    sources, grid = np.argsort(images), _by_cell(game, boards)
    for array in policy, *arrays:
        if array.shape[:1] != boards.shape[:1]:
            raise OptionError(f"there are {len(boards):,} boards, but an array of shape {array.shape}")
    if policy.shape[1:] == (game.move_count,):
        if policy.dtype.kind == "f" and (bad := np.isnan(np.ma.filled(policy, 0)).any(axis=1)).any():
            raise OptionError(f"policy[{bad.argmax()}] holds NaN")
        policies = [policy[:, source[: game.move_count]] for source in sources]
    elif policy.ndim == 1 and policy.dtype.kind in "iu":
        if (bad := (policy < 0) | (policy >= game.move_count)).any():
            raise OptionError(f"moves run from 0 to {game.move_count - 1}, but one is {policy[bad][0]}")
        moves, dtype = np.ma.filled(policy, 0), np.promote_types(policy.dtype, np.int16)
        policies = [image[moves].astype(dtype) for image in images]
        if np.ma.isMaskedArray(policy):
            policies = [np.ma.MaskedArray(each, np.ma.getmask(policy)) for each in policies]
    else:
        raise OptionError(
            f"{game} needs a policy of shape (n, {game.move_count}) or whole moves of shape (n,), "
            f"not {policy.dtype} in shape {policy.shape}"
        )
    turned = [grid[:, :, source].reshape(boards.shape) for source in sources]
    return tuple(map(_joined, (turned, policies, *([array] * len(images) for array in arrays))))


def _by_cell(game: Game, boards: NDArray[Any]) -> NDArray[Any]:
    """The boards in shape (n, channels before, cells, channels after)."""
    count, shape, grid = boards.shape[:1], boards.shape[1:], (game.height, game.width)
    if shape in (grid, (game.cells,)):
        return boards.reshape(*count, 1, game.cells, 1)
    if len(shape) == 3 and shape[1:] == grid:
        return boards.reshape(*count, shape[0], game.cells, 1)
    if len(shape) == 3 and shape[:2] == grid:
        return boards.reshape(*count, 1, game.cells, shape[2])
    sides = f"{game.height}, {game.width}"
    raise PositionError(
        f"{game} needs boards of shape (n, {sides}), (n, {game.cells}), (n, channels, {sides}) "
        f"or (n, {sides}, channels), not {boards.shape}"
    )


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    joined = np.concatenate(parts)
    if isinstance(parts[0], np.ma.MaskedArray):
        return np.ma.MaskedArray(joined, np.concatenate([np.ma.getmaskarray(part) for part in parts]))
    return joined
