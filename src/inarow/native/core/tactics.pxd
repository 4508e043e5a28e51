# The moves that win at once, and those that let the opponent. Both lists are ascending, of a game that is
# not over, and the result is their length.

from libc.stdint cimport uint16_t

from inarow.native.core.position cimport Position


cdef int list_winning_moves(const Position* position, int player, uint16_t* moves) noexcept nogil
# The legal moves that win, or after which the opponent cannot win at once. It leaves the position as it was.
cdef int list_safe_moves(Position* position, uint16_t* moves) noexcept nogil
