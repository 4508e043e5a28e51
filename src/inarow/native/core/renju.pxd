# Renju's forbidden moves, on a bare array of cells. reference/rules.py states the rule.

from libc.stdint cimport uint8_t


# Is player 1 forbidden this empty cell?
cdef bint forbids(const uint8_t* cells, int width, int height, int cell) noexcept nogil
