"""Random playouts from many positions, on several threads."""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from inarow._io.threads import share_out
from inarow.batch.positions import Positions
from inarow.native.bulk import tally_playouts

MAX_PLAYOUTS = 10**9

_PIECE_CELLS = 1 << 21  # Playouts on boards of so many cells in all take a few hundredths of a second.


def count_results(positions: Positions, count: int, seed: int, threads: int) -> NDArray[np.int64]:
    """Each row's wins, draws and losses."""
    game, cells = positions.game, positions.cells
    total, piece = len(cells) * count, _PIECE_CELLS // game.cells
    results, adding = np.zeros((len(cells), 3), np.int64), Lock()

    def add(start: int) -> None:
        tallies = tally_playouts(game, cells, count, seed, start, min(start + piece, total))
        with adding:
            results[start // count :][: len(tallies)] += tallies

    share_out(add, range(0, total, piece), threads)
    return results
