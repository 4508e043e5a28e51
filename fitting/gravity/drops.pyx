"""The engine's features of positions with gravity, and the sums of their codes."""

# The included files use some of these names, which the linter cannot see.
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t  # no-cython-lint
from libc.string cimport memset

from inarow.native.core.lines cimport LineIndex, line_index_of
from inarow.native.core.lines cimport MAX_LINES, TALLY_BASE, WIN, Lines  # no-cython-lint
from inarow.native.core.position cimport MAX_CELLS, MAX_SIDE, Key, Shape, key_xor  # no-cython-lint
from inarow.native.core.position cimport Rules, rules_of
from inarow.native.core.primitives cimport highest_bit, lowest_bit, require  # no-cython-lint

import numpy as np

include "inarow/native/play/general/patterns.pxi"
include "inarow/native/play/general/features.pxi"

cdef enum:
    CHANNELS = 32

SHAPE = 2 * FEATURES, CHANNELS


def describe(game, const int64_t[::1] plies, const int64_t[::1] moves):
    """For the position before each move of some games: which moves are safe, and where its features start.

    The features follow, each with its column. A position in which a move is forced has none, nor a safe move.
    """
    cdef Rules rules = rules_of(game)
    cdef LineIndex index = line_index_of(rules)
    cdef LineBoard board
    cdef Survey survey
    cdef int16_t[MAX_CELLS * FLANKED] flanked
    cdef int64_t row
    cdef int cell, column, count
    found, safe = bytearray(), np.zeros((len(plies), game.width), bool)
    cdef uint8_t[:, ::1] is_safe = safe.view(np.uint8)
    cdef int64_t[::1] starts = np.zeros(len(plies) + 1, np.int64)
    memset(flanked, NOWHERE, sizeof(flanked))
    for row in range(plies.shape[0]):
        if plies[row] == 0:
            memset(&board, 0, sizeof(LineBoard))
            lay_out(&board, &rules.shape, &index.lines)
            board.flanked = flanked
        else:
            play(&board, board.landing[moves[row - 1]])
        count = 0
        if not count_wins(&board, 0, &cell) and not count_wins(&board, 1, &cell):
            count = take_survey(&board, &survey)
            for column in range(board.shape.width):
                is_safe[row, column] = is_safe_drop(&board, board.landing[column])
        found += (<char*>survey.features)[: count * sizeof(int)]
        starts[row + 1] = starts[row] + count
    return safe, np.asarray(starts), np.frombuffer(found, np.int32)


def exchange(
    const int64_t[::1] starts, const int[::1] features, const int64_t[::1] rows, float[:, ::1] codes,
    float[:, :, ::1] columns, bint backwards,
):
    """Adds the codes of these rows' features to their columns, or for a gradient, the other way round."""
    cdef int64_t place, index
    cdef int channel
    cdef float* code
    cdef float* column
    for place in range(rows.shape[0]):
        for index in range(starts[rows[place]], starts[rows[place] + 1]):
            code = &codes[features[index] >> COLUMN_BITS, 0]
            column = &columns[place, features[index] & (1 << COLUMN_BITS) - 1, 0]
            if backwards:
                code, column = column, code
            for channel in range(CHANNELS):
                column[channel] += code[channel]
