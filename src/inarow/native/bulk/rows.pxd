# Positions as rows of an array: a byte a cell, top row first.

from libc.stdint cimport uint8_t

from inarow.native.core.position cimport Position, Shape


# Sets up the position whose cells these are. False, with the position unusable, if play cannot produce them.
cdef bint load(Position* position, const Shape* shape, const uint8_t* cells) noexcept nogil
