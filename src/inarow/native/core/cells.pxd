# Positions as rows of an array: a byte a cell, top row first.

from libc.stdint cimport uint8_t

from inarow.native.core.position cimport Position, Shape


# Without gravity, a row may state its side to move, which allows any counts of stones. Its first byte is then
#
#     | 0: 4 | the player to move: 2 | the first cell: 2 |
cdef enum:
    STONE_BITS = 2


# Sets up the position whose cells these are. False, with the position unusable, if they are no position.
cdef bint load(Position* position, const Shape* shape, const uint8_t* cells) noexcept nogil
