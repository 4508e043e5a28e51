"""The self-play from which the network for five in a row learns."""

import numpy as np
from compiling import WORK
from numpy.typing import NDArray
from selfplay import Played, SelfPlay

from inarow import Game
from inarow._core.requests import Handicap

_SHARES = {"gomoku": 0.46, "gomoku:standard": 0.12, "renju": 0.2, "caro": 0.05, "mnk:20x20:5": 0.17}
GAMES = SelfPlay(
    WORK / "gomoku-games",
    {Game.parse(name): share for name, share in _SHARES.items()},
    value_scale=200,  # as in evaluation.pxi
    handicap=Handicap(depth=7, blur=3, slips=0.015),
    late_ply=40,
)
NEVER = 1000  # the ply of a cell that stays empty


def orders_of(game: Game, played: Played) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
    """By game and cell, the ply at which the cell is played. And for each move, the game that it is from."""
    games = np.cumsum(played.plies == 0) - 1
    orders = np.full(((played.plies == 0).sum(), game.cells), NEVER, np.int16)
    orders[games, played.moves] = played.plies
    return orders, games
