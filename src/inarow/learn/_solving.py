"""What the functions of `learn` share: reading positions, and solving them in sight of the user."""

import math
import warnings
from collections.abc import Iterable

from numpy.typing import ArrayLike

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow._io.progress import Report, reporting
from inarow.batch.positions import Positions, Scores, read_positions
from inarow.batch.runners import SLOW_SECONDS, Runner
from inarow.game import Game

AnyPositions = ArrayLike | Iterable[str | BaseBoard | ArrayLike] | object


def read(game: Game | str, positions: AnyPositions, base: int) -> Positions:
    base = _checks.whole("base", base, 0, 1)
    return read_positions(Game.parse(game), positions, base=base, mask=False, threads=1)


def solved(runner: Runner, positions: Positions, progress: Report | bool) -> Scores:
    if math.isinf(runner.question.seconds):
        runner.on_slow = lambda row: warnings.warn(
            f"a position at ply {positions.board(row).ply} has taken {SLOW_SECONDS:g} s, and may be out of "
            "the solver's reach: `time` sets a limit for each",
            stacklevel=1,
        )
    with reporting("solving", progress) as report:
        return runner.score(positions, lambda done: report(done, len(positions.distinct)))
