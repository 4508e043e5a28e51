"""What the engine's pattern board sees in a position: the teacher's inputs, and any quick proof."""

# The included files use some of these names, which the linter cannot see.
from cython.parallel cimport prange
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t  # no-cython-lint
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
    SIDE = 15
    CELLS = SIDE * SIDE
    UNSETTLED = 2

OPEN = UNSETTLED  # in place of a proven value
RULES = "freestyle", "standard", "renju", "caro"


cdef class Describer:
    """For up to `size` positions at once. Each row has a board, which changes only where its cells have."""

    cdef LineClasses classes
    cdef PatternBoard* boards
    cdef int rule, size

    def __cinit__(self, rule, int size):
        self.rule, self.size = RULES.index(rule), size
        self.boards = <PatternBoard*>map_pages(size * sizeof(PatternBoard))
        if not self.boards:
            raise MemoryError
        fill_classes(&self.classes, rule)
        for row in range(size):
            clear_board(&self.boards[row], &self.classes, SIDE, SIDE)

    def __dealloc__(self):
        if self.boards:
            unmap_pages(self.boards, self.size * sizeof(PatternBoard))

    def __call__(self, const uint8_t[:, ::1] cells):
        """Each row's inputs, and its value for the side to move or OPEN."""
        cdef int row, count = cells.shape[0]
        if count > self.size or cells.shape[1] != CELLS:
            raise ValueError("the cells do not fit")
        found = np.empty((count, CELLS), np.int32), np.empty(count, np.int8)
        cdef int32_t[:, ::1] inputs = found[0]
        cdef int8_t[::1] verdicts = found[1]
        for row in prange(count, nogil=True, schedule="dynamic", chunksize=8):
            follow(&self.boards[row], &cells[row, 0])
            describe(&self.boards[row], self.rule, &inputs[row, 0])
            verdicts[row] = verdict(&self.boards[row])
        return found


cdef void follow(PatternBoard* board, const uint8_t* cells) noexcept nogil:
    cdef int x, y, colour
    for y in range(SIDE):
        for x in range(SIDE):
            for colour in range(2):
                if board.stones[colour][MARGIN + y] >> x & 1 and cells[y * SIDE + x] != 1 + colour:
                    shift_stone(board, ORIGIN + y * STRIDE + x, colour, -1)
            if cells[y * SIDE + x] and board.vacant[ORIGIN + y * STRIDE + x]:
                shift_stone(board, ORIGIN + y * STRIDE + x, cells[y * SIDE + x] - 1, 1)
    if board.side != board.ply & 1:
        pass_turn(board)


cdef int verdict(PatternBoard* board) noexcept nogil:
    cdef int[MOST_POINTS] points
    cdef uint32_t threats = all_threats(board)
    if not has_legal_move(board):
        return 0
    if threats & FIVES:
        return 1
    if threats >> 16 & FIVES:
        return UNSETTLED if list_blocks(board, points) else -1
    if quick_vcf(board, threats, points):
        return 1
    return -1 if threats >> 16 & TWO_FOURS and not list_defences(board, points) else UNSETTLED


cdef void describe(PatternBoard* board, int rule, int32_t* inputs) noexcept nogil:
    # 15 flags for each cell, and above them the variant. teacher.py names them.
    cdef int[MOST_POINTS] points
    cdef int side = board.side, count = NO_THREAT, x, y, point, own, other
    cdef int variant = rule + (rule > 2 or (rule == 2 and side == WHITE))
    for y in range(SIDE):
        for x in range(SIDE):
            point = ORIGIN + y * STRIDE + x
            own = (board.threats[point] & board.vacant[point]) >> 16 * side
            other = (board.threats[point] & board.vacant[point]) >> 16 - 16 * side
            inputs[y * SIDE + x] = (
                board.stones[side][MARGIN + y] >> x & 1 | (board.stones[1 - side][MARGIN + y] >> x & 1) << 1
                | flags(own) << 4 | flags(other) << 9 | (other & TWO_FOURS != 0) << 14 | variant << 15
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
        inputs[((points[x] >> 5) - MARGIN) * SIDE + (points[x] & 31)] |= 4


cdef inline int flags(int threats) noexcept nogil:
    return (
        (threats & FOURS != 0) | (threats & THREES != 0) << 1 | (threats & TWO_THREES != 0) << 2
        | (threats & CLOSED_THREES != 0) << 3 | (threats & TWO_CLOSED_THREES != 0) << 4
    )
