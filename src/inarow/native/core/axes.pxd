# One player's stones as a word for each row, column and diagonal, so that a few shifts look along all four
# axes through a cell. These tests are quick sieves: `wins_at` and `is_forbidden` have the last word.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from inarow.native.core.position cimport MAX_SIDE, Position, is_forbidden
from inarow.native.core.primitives cimport popcount


cdef enum:
    NEAR = 4  # Each word begins with so many spare bits.


cdef struct Axes:  # A stone's bit is given by its row in `columns`, and by its column in the others.
    uint32_t rows[MAX_SIDE]
    uint32_t columns[MAX_SIDE]
    uint32_t rising[2 * MAX_SIDE]
    uint32_t falling[2 * MAX_SIDE]


cdef inline void add_stone(Axes* axes, int row, int column) noexcept nogil:
    axes.rows[row] |= 1u << (NEAR + column)
    axes.columns[column] |= 1u << (NEAR + row)
    axes.rising[row + column] |= 1u << (NEAR + column)
    axes.falling[MAX_SIDE + row - column] |= 1u << (NEAR + column)


cdef inline bint has_run(const Axes* axes, int row, int column, int k) noexcept nogil:
    # Are there k in a row anywhere on an axis through this cell?
    cdef uint32_t across = axes.rows[row], down = axes.columns[column]
    cdef uint32_t rising = axes.rising[row + column], falling = axes.falling[MAX_SIDE + row - column]
    for _ in range(k - 1):
        across &= across >> 1
        down &= down >> 1
        rising &= rising >> 1
        falling &= falling >> 1
    return (across | down | rising | falling) != 0


cdef inline bint may_be_forbidden(const Axes* axes, int row, int column) noexcept nogil:
    # A three or a four needs two more stones within NEAR cells of the new one. Two fours on one axis need
    # four, and so does an overline.
    return (
        stones_near(axes.rows[row], column)
        + stones_near(axes.columns[column], row)
        + stones_near(axes.rising[row + column], column)
        + stones_near(axes.falling[MAX_SIDE + row - column], column)
    ) >= 4


cdef inline int stones_near(uint32_t word, int place) noexcept nogil:
    # A lone stone counts for nothing.
    cdef int count = popcount((word >> place) & ((1u << (2 * NEAR + 1)) - 1))
    return count * (count > 1)


cdef inline void clear_forbidden(const Position* position, uint8_t* flags) noexcept nogil:
    # Of a flag for each cell, clears those where X may not play. Only empty cells have theirs set.
    cdef int width = position.shape.width, row, column
    cdef Axes axes
    memset(&axes, 0, sizeof(Axes))
    for row in range(position.shape.height):
        for column in range(width):
            if position.cells[row * width + column] == 1:
                add_stone(&axes, row, column)
    for row in range(position.shape.height):
        for column in range(width):
            if flags[row * width + column] and may_be_forbidden(&axes, row, column):
                flags[row * width + column] = not is_forbidden(position, row * width + column)
