"""Kaggle's ConnectX."""

from time import perf_counter
from typing import Any

from inarow import _checks
from inarow._backends import AnyEngine
from inarow.bots._player import Level, choose, field, is_trivial
from inarow.errors import PositionError, brief
from inarow.game import Game
from inarow.native import Board

_DEFAULT_TIMEOUT = 2
_SHARE_OF_TIMEOUT = 0.8  # The rest is for Kaggle's own work, which it counts as the agent's.


def kaggle_agent(
    observation: Any,
    configuration: Any,
    *,
    time: float | None = None,
    level: Level = None,
    seed: int | None = None,
    engine: AnyEngine | None = None,
) -> int:
    """The column to play, within four fifths of `actTimeout` and within `time` if that is given."""
    start = perf_counter()
    width, height, k = (field(configuration, name, "configuration") for name in ("columns", "rows", "inarow"))
    cells = field(observation, "board", "observation")
    if is_trivial(width, height, k):
        return _open_column(cells, width, height, k)
    board = Board.from_array(Game(width, height, k), cells)
    mark = field(observation, "mark", "observation", board.turn)
    if mark != board.turn:
        raise PositionError(f"the mark is {brief(mark)}, but the stones show that player {board.turn} moves")
    timeout = field(configuration, "actTimeout", "configuration", _DEFAULT_TIMEOUT)
    seconds = min(_checks.seconds(time), _SHARE_OF_TIMEOUT * _checks.seconds(timeout, "actTimeout"))
    return choose(board, start=start, time=seconds, level=level, seed=seed, engine=engine)


def _open_column(cells: Any, width: int, height: int, k: int) -> int:
    import numpy as np

    flat = np.asarray(cells, dtype=object).ravel().tolist()
    if len(flat) != width * height or any(cell not in (0, 1, 2) for cell in flat):
        raise PositionError(f"the board must be {width * height} cells of 0, 1 and 2, not {brief(cells)}")
    if all(flat[:width]) or (k == 1 and any(flat)):
        raise PositionError("there is no move to play: the game is over")
    return int(flat.index(0))
