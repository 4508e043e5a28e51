"""The self-play from which the network for games with gravity learns."""

from random import Random

import numpy as np
from compiling import WORK
from playing import Player
from selfplay import GIVEN, ONLY, Rows, SelfPlay

from inarow import Board, Game
from inarow._core.requests import Handicap

HANDICAP, SLIPS = Handicap(depth=6, blur=6), 0.05


class GravityPlay(SelfPlay):
    def games_from(self, opening: Board, player: Player, rng: Random) -> Rows:
        board, values = opening.copy(), [GIVEN] * opening.ply
        while not board.is_over:
            slips = rng.random() < SLIPS
            move, value, depth = player.choose(board, 1, HANDICAP._replace(slips=slips), rng.getrandbits(64))
            is_deep = depth >= min(HANDICAP.depth - 2, board.game.cells - board.ply)
            values.append(
                GIVEN if slips else value if is_deep or abs(value) > 20 * self.value_scale else ONLY
            )
            board.push(move)
        return np.array([range(board.ply), board.moves, values, [0] * board.ply], np.int16).T


_SHARES = {
    "9x7": 0.44, "7x6": 0.05, "7x7": 0.03, "8x6": 0.04, "8x7": 0.06, "8x8": 0.04, "9x6": 0.04, "10x8": 0.06,
    "11x9": 0.04, "13x4": 0.02, "16x12": 0.04, "9x6:5": 0.03, "11x8:5": 0.06, "15x11:5": 0.03,
    "14x10:6": 0.02,
}  # fmt: skip
GAMES = GravityPlay(
    WORK / "gravity-games",
    {Game.parse(f"connect:{size}"): share for size, share in _SHARES.items()},
    value_scale=48,  # as in evaluation.pxi
    trace=0.85,
)
