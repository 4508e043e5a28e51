"""PettingZoo's Connect Four and tic-tac-toe."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from inarow._backends import AnyEngine
from inarow.bots._player import Level, choose, field
from inarow.errors import PositionError
from inarow.game import Game
from inarow.native import Board


def pettingzoo_action(
    game: Game | str,
    observation: Any,
    time: float = 1.0,
    *,
    level: Level = None,
    seed: int | None = None,
    engine: AnyEngine | None = None,
) -> int:
    """The action for the agent to move. `observation` is the dict from `env.last()`, or its planes alone."""
    start = perf_counter()
    board = _read(Game.parse(game), observation)
    return choose(board, start=start, time=time, level=level, seed=seed, engine=engine)


def _read(game: Game, observation: Any) -> Board:
    import numpy as np

    whole = isinstance(observation, Mapping)
    shape = (game.height, game.width, 2)
    try:
        planes = np.asarray(field(observation, "observation", "observation") if whole else observation)
    except PositionError:
        raise
    except ValueError:
        raise PositionError(f"{game} needs an observation of shape {shape}; the rows differ") from None
    if planes.shape != shape:
        raise PositionError(f"{game} needs an observation of shape {shape}, not {planes.shape}")
    ours, theirs = planes[..., 0] == 1, planes[..., 1] == 1
    if not ((planes == 0) | (planes == 1)).all() or (ours & theirs).any():
        raise PositionError("an observation holds only 0 and 1, and no cell is set in both planes")

    lead = int(theirs.sum()) - int(ours.sum())
    if lead not in (0, 1):
        raise PositionError(
            f"it is not the observer's turn: it has {ours.sum()} stones and its opponent has {theirs.sum()}"
        )
    board = Board.from_array(game, ours + 2 * theirs if lead == 0 else theirs + 2 * ours)
    mask = observation.get("action_mask") if whole else None
    if mask is not None and not board.is_over and np.flatnonzero(mask).tolist() != board.legal_moves():
        raise PositionError("the action mask is not this position's legal moves: is it the observer's turn?")
    return board
