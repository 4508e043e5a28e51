"""Kaggle's ConnectX."""

from time import monotonic
from typing import Any

from inarow import _checks
from inarow._backends import AnyEngine
from inarow.bots._player import Level, choose, field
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
    start = monotonic()
    game = Game(*(field(configuration, name, "configuration") for name in ("columns", "rows", "inarow")))
    board = Board.from_array(game, field(observation, "board", "observation"))
    mark = field(observation, "mark", "observation", board.turn)
    if mark != board.turn:
        raise PositionError(f"the mark is {brief(mark)}, but the stones show that player {board.turn} moves")
    timeout = field(configuration, "actTimeout", "configuration", _DEFAULT_TIMEOUT)
    seconds = min(_checks.seconds(time), _SHARE_OF_TIMEOUT * _checks.seconds(timeout, "actTimeout"))
    return choose(board, start=start, time=seconds, level=level, seed=seed, engine=engine)
