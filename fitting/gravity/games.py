"""The self-play from which the network for games with gravity learns."""

from compiling import WORK
from selfplay import SelfPlay

from inarow import Game
from inarow._core.requests import Handicap

_SHARES = {
    "9x7": 0.44, "7x6": 0.05, "7x7": 0.03, "8x6": 0.04, "8x7": 0.06, "8x8": 0.04, "9x6": 0.04, "10x8": 0.06,
    "11x9": 0.04, "13x4": 0.02, "16x12": 0.04, "9x6:5": 0.03, "11x8:5": 0.06, "15x11:5": 0.03,
    "14x10:6": 0.02,
}  # fmt: skip
GAMES = SelfPlay(
    WORK / "gravity-games",
    {Game.parse(f"connect:{size}"): share for size, share in _SHARES.items()},
    value_scale=48,  # as in evaluation.pxi
    handicap=Handicap(depth=6, blur=6, slips=0.05),
    late_ply=400,
)
