"""The engine's own policy and value for many positions, on several threads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.expected import expected_share, native_scale
from inarow._io.threads import share_out
from inarow.batch.positions import Positions
from inarow.native.bulk import appraise_rows

_PIECE_CELLS = 1 << 18  # Boards of so many cells in all take a few hundredths of a second.


class Appraisal(NamedTuple):
    """The engine's `policy` and `value` for each position, as `batch.evaluate` returns them."""

    policy: NDArray[np.float32]
    """Shape (n, moves): each move's probability. An illegal move has 0, as has any of a finished game."""
    value: NDArray[np.float32]
    """Shape (n,), from -1 to 1 for the side to move. It is exactly 1 or -1 only if that is certain."""


def appraise(positions: Positions, threads: int) -> Appraisal:
    game, cells = positions.game, positions.cells
    policy, estimates = np.zeros((len(cells), game.move_count), np.float32), np.zeros(len(cells), np.int16)
    piece = _PIECE_CELLS // game.cells

    def fill(start: int) -> None:
        rows = slice(start, start + piece)
        appraise_rows(game, cells[rows], policy[rows], estimates[rows])

    share_out(fill, range(0, len(cells), piece), threads)
    distinct, places = np.unique(estimates, return_inverse=True)
    scale = native_scale(game)
    shares = [
        each > 0 if abs(each) > MAX_ESTIMATE else expected_share(each, scale) for each in distinct.tolist()
    ]
    return Appraisal(policy, (2 * np.array(shares, float) - 1).astype(np.float32)[places])
