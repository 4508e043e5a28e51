# Uniformly random play to the end of a game, under any rule.

from inarow.native.core.generator cimport Generator
from inarow.native.core.position cimport Position


# The winner: 1, 2, or 0 for a draw. The position is only read, and its game may be over already.
cdef int playout(const Position* position, Generator* generator) noexcept nogil
