# What a thread does with each position of a job.

from libc.stdint cimport uint64_t

from inarow.native.core.control cimport HelperCounters
from inarow.native.core.position cimport Position
from inarow.native.solve.solver cimport Solver


cdef class Worker(HelperCounters):
    cdef uint64_t row_number  # of the row in hand, from 1

    cdef int score(self, Position* position) noexcept nogil
    # Comes before the calls of `score_move` for this position's moves.
    cdef void start_moves(self, Position* position) noexcept nogil
    # The score, for the player who moved, of the move that led to this position.
    cdef int score_move(self, Position* child) noexcept nogil


cdef class SolveWorker(Worker):
    cdef Solver solver
    cdef bint weak
