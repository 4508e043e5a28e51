"""Counting the results of random playouts from rows of cells."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint64_t

from inarow.native.core.cells cimport load
from inarow.native.core.generator cimport Generator, seeded
from inarow.native.core.playout cimport playout
from inarow.native.core.position cimport Position, Rules, rules_of, turn


def tally_playouts(
    game, const uint8_t[:, ::1] cells not None, int64_t count, uint64_t seed, int64_t start, int64_t stop
):
    """The mover's wins, draws and losses in the playouts from `start` to `stop`, for each row that has any.

    Playouts are numbered through the rows, `count` to each. The number and the seed decide the game.
    """
    cdef Rules rules = rules_of(game)
    if cells.shape[1] != rules.shape.cells or count < 1 or not 0 <= start < stop <= cells.shape[0] * count:
        raise ValueError("the playouts do not match the array")
    cdef int64_t first = start // count, last = (stop - 1) // count, row, number
    cdef Position position
    cdef Generator generator
    cdef int winner
    result = np.zeros((last + 1 - first, 3), np.int64)
    cdef int64_t[:, ::1] tallies = result
    with nogil:
        for row in range(first, last + 1):
            if not load(&position, &rules.shape, &cells[row, 0]):
                continue
            for number in range(max(start, row * count), min(stop, (row + 1) * count)):
                generator = seeded(seed, number)
                winner = playout(&position, &generator)
                tallies[row - first, (winner == 0) + 2 * (winner == 3 - turn(&position))] += 1
    return result
