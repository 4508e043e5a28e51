"""Random playouts from many positions, on several threads."""

from threading import Event, Lock

import numpy as np
from numpy.typing import NDArray

from inarow._io.threads import thread_pool
from inarow.batch.positions import Positions
from inarow.native.bulk import tally_playouts

MAX_PLAYOUTS = 10**9

_PIECE_CELLS = 1 << 21  # Playouts on boards of so many cells in all take a few hundredths of a second.


def count_results(positions: Positions, count: int, seed: int, threads: int) -> NDArray[np.int64]:
    """Each row's wins, draws and losses. The caller's thread works too, and sees Ctrl-C between pieces."""
    game, cells = positions.game, positions.cells
    total, piece = len(cells) * count, _PIECE_CELLS // game.cells
    starts, results = range(0, total, piece), np.zeros((len(cells), 3), np.int64)
    unclaimed, stopped, adding = iter(starts), Event(), Lock()

    def work() -> None:
        for start in unclaimed:
            tallies = tally_playouts(game, cells, count, seed, start, min(start + piece, total))
            with adding:
                results[start // count :][: len(tallies)] += tallies
            if stopped.is_set():
                return

    with thread_pool(threads) as pool:
        try:
            helpers = [pool.submit(work) for _ in starts[1:threads]]
            work()
        finally:
            stopped.set()
    for helper in helpers:
        helper.result()
    return results
