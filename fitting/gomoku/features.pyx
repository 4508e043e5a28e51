"""What the engine's pattern board sees in a position: the network's inputs, and any quick proof."""

# The included files use some of these names, which the linter cannot see.
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t  # no-cython-lint
from libc.stdlib cimport abs  # no-cython-lint
from libc.string cimport memcpy, memset  # no-cython-lint

from inarow.native.core.primitives cimport lowest_bit, popcount, require  # no-cython-lint

import numpy as np

include "inarow/native/play/gomoku/line_classes.pxi"
include "inarow/native/play/gomoku/board.pxi"
include "inarow/native/play/gomoku/renju.pxi"
include "inarow/native/play/gomoku/moves.pxi"
include "inarow/native/play/gomoku/vcf.pxi"


cdef class Describer:
    """Its board changes only where it must, so positions are best given in the order of their games."""

    cdef LineClasses classes
    cdef PatternBoard board

    def __cinit__(self, game):
        fill_classes(&self.classes, game.rule)
        clear_board(&self.board, &self.classes, game.width, game.height)

    def __call__(self, const int16_t[:, ::1] orders, const int64_t[::1] games, const int64_t[::1] plies):
        """The inputs in each of these games at these plies, where the engine would ask its network.

        A game is a row of `orders`, which has the ply at which each cell is played. The second result
        tells which positions have inputs.
        """
        cdef int64_t row, count = games.shape[0]
        if orders.shape[1] != self.board.cells or plies.shape[0] != count:
            raise ValueError("the arrays do not fit")
        cdef uint8_t[:, ::1] inputs = np.empty((count, self.board.cells), np.uint8)
        cdef uint8_t[::1] asks = np.empty(count, np.uint8)
        for row in range(count):
            follow(&self.board, &orders[games[row], 0], plies[row])
            asks[row] = describe(&self.board, &inputs[row, 0])
        return np.asarray(inputs), np.asarray(asks).view(bool)


cdef void follow(PatternBoard* board, const int16_t* order, int ply) noexcept nogil:
    cdef int x, y, colour, played
    for y in range(board.height):
        for x in range(board.width):
            played = order[y * board.width + x]
            for colour in range(2):
                if board.stones[colour][MARGIN + y] >> x & 1 and (played >= ply or played & 1 != colour):
                    shift_stone(board, ORIGIN + y * STRIDE + x, colour, -1)
            if played < ply and board.vacant[ORIGIN + y * STRIDE + x]:
                shift_stone(board, ORIGIN + y * STRIDE + x, played & 1, 1)
    if board.side != ply & 1:
        pass_turn(board)


cdef bint describe(PatternBoard* board, uint8_t* inputs) noexcept nogil:
    # False if there is a quick proof or a four to block. lessons.py names the bits.
    cdef int[MOST_POINTS] points
    cdef int side = board.side, head = head_of(board, side), count = NO_THREAT, x, y
    cdef uint32_t threats = all_threats(board)
    if not has_legal_move(board) or (threats | threats >> 16) & FIVES or quick_vcf(board, threats, points):
        return False
    if threats >> 16 & TWO_FOURS:
        count = list_defences(board, points)
    if not count:
        return False
    if count == NO_THREAT:
        count = list_near(board, True, points) or list_near(board, False, points)
    for y in range(board.height):
        for x in range(board.width):
            inputs[y * board.width + x] = (
                board.stones[side][MARGIN + y] >> x & 1 | (board.stones[1 - side][MARGIN + y] >> x & 1) << 1
                | head << 3
            )
    for x in range(count):
        inputs[cell_at(board, points[x])] |= 4
    return True
