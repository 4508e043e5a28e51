"""What the engine's pattern board sees in a position: the teacher's inputs, and any quick proof."""

# The included files use some of these names, which the linter cannot see.
from cython.parallel cimport prange
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t  # no-cython-lint
from libc.stdlib cimport abs  # no-cython-lint
from libc.string cimport memcpy, memset  # no-cython-lint

from inarow.native.core.primitives cimport lowest_bit, popcount, require  # no-cython-lint
from inarow.native.core.primitives cimport map_pages, unmap_pages

import numpy as np

include "inarow/native/play/gomoku/line_classes.pxi"
include "inarow/native/play/gomoku/board.pxi"
include "inarow/native/play/gomoku/renju.pxi"
include "inarow/native/play/gomoku/moves.pxi"
include "inarow/native/play/gomoku/vcf.pxi"

cdef enum:
    IS_OPEN = 0  # The engine would ask its network.
    IS_FORCED = 1  # It would block a four.
    IS_LOST = 2  # for the side to move
    IS_DRAWN = 3
    IS_WON = 4

OPEN, FORCED, DRAWN = IS_OPEN, IS_FORCED, IS_DRAWN


cdef class Describer:
    """A call's positions are shared out, in runs, among `size` boards. Each changes only where it must."""

    cdef LineClasses classes
    cdef PatternBoard* boards
    cdef int size

    def __cinit__(self, game, int size):
        self.size, self.boards = size, <PatternBoard*>map_pages(size * sizeof(PatternBoard))
        if not self.boards:
            raise MemoryError
        fill_classes(&self.classes, game.rule)
        for index in range(size):
            clear_board(&self.boards[index], &self.classes, game.width, game.height)

    def __dealloc__(self):
        if self.boards:
            unmap_pages(self.boards, self.size * sizeof(PatternBoard))

    def __call__(
        self, const int16_t[:, ::1] orders, const int64_t[::1] games, const int64_t[::1] plies,
        const int64_t[::1] moves=None,
    ):
        """The inputs, the state and the side to move in each of these games at these plies.

        A game is a row of `orders`, which has the ply at which each cell is played. With `moves`, the
        positions are those after one more move each, and after any blocks that it forces.
        """
        cdef int64_t index, row, count = games.shape[0]
        cdef bint has_moves = moves is not None
        if orders.shape[1] != self.boards.cells or plies.shape[0] != count:
            raise ValueError("the arrays do not fit")
        found = np.empty((count, self.boards.cells), np.int32), *np.empty((2, count), np.int8)
        cdef int32_t[:, ::1] inputs = found[0]
        cdef int8_t[::1] states = found[1], sides = found[2]
        for index in prange(self.size, nogil=True, schedule="guided"):
            for row in range(count * index // self.size, count * (index + 1) // self.size):
                follow(&self.boards[index], &orders[games[row], 0], plies[row])
                if has_moves:
                    play_forcing(&self.boards[index], point_of(&self.boards[index], moves[row]))
                describe(&self.boards[index], &inputs[row, 0])
                states[row], sides[row] = state_of(&self.boards[index]), self.boards[index].side
        return found


cdef void play_forcing(PatternBoard* board, int point) noexcept nogil:
    cdef int[MOST_POINTS] blocks
    while board.vacant[point]:
        play(board, point)
        if all_threats(board) >> 16 & FIVES and not all_threats(board) & FIVES:
            point = blocks[0] if list_blocks(board, blocks) else point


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


cdef int state_of(PatternBoard* board) noexcept nogil:
    cdef int[MOST_POINTS] points
    cdef uint32_t threats = all_threats(board)
    if not has_legal_move(board):
        return IS_DRAWN
    if threats & FIVES:
        return IS_WON
    if threats >> 16 & FIVES:
        return IS_FORCED if list_blocks(board, points) else IS_LOST
    if quick_vcf(board, threats, points):
        return IS_WON
    return IS_LOST if threats >> 16 & TWO_FOURS and not list_defences(board, points) else IS_OPEN


cdef void describe(PatternBoard* board, int32_t* inputs) noexcept nogil:
    # 15 flags for each cell, and above them the network's head. lessons.py names them.
    cdef int[MOST_POINTS] points
    cdef int side = board.side, count = NO_THREAT, x, y, point, own, other
    cdef int head = head_of(board, side)
    for y in range(board.height):
        for x in range(board.width):
            point = ORIGIN + y * STRIDE + x
            own = (board.threats[point] & board.vacant[point]) >> 16 * side
            other = (board.threats[point] & board.vacant[point]) >> 16 - 16 * side
            inputs[y * board.width + x] = (
                board.stones[side][MARGIN + y] >> x & 1 | (board.stones[1 - side][MARGIN + y] >> x & 1) << 1
                | flags(own) << 4 | flags(other) << 9 | (other & TWO_FOURS != 0) << 14 | head << 15
            )
    if board.classes.renju:
        for x in range(list_points(board, BLACK, SUSPECT, points)):
            inputs[cell_at(board, points[x])] |= is_forbidden(board, points[x]) << 3
    cdef uint32_t threats = all_threats(board) >> 16
    if threats & (FIVES | TWO_FOURS):
        count = list_blocks(board, points) if threats & FIVES else list_defences(board, points)
    if count == NO_THREAT:
        count = list_near(board, True, points) or list_near(board, False, points)
    for x in range(count):
        inputs[cell_at(board, points[x])] |= 4


cdef inline int flags(int threats) noexcept nogil:
    return (
        (threats & FOURS != 0) | (threats & THREES != 0) << 1 | (threats & TWO_THREES != 0) << 2
        | (threats & CLOSED_THREES != 0) << 3 | (threats & TWO_CLOSED_THREES != 0) << 4
    )
