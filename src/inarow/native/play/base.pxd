# What every native PlaySearcher has: the position, the clock, the book and the exact solver.

from inarow.native.core.position cimport Board, Position, Rules
from inarow.native.solve.solver cimport Solver
from inarow.native.tt.table cimport Table
from inarow.native.core.control cimport SearchControl


cdef class BaseSearcher:
    # BaseSearcher(game, table, control, solvers) serves one game, with a table that is its alone.
    cdef readonly Rules rules
    cdef readonly Table table
    cdef SearchControl control
    cdef Position position
    cdef object solvers
    cdef Solver solver  # None until the spell that `allow` began needs it

    cdef int copy_root(self, Board root) except -1
    # `set_root` on `position`, `move_score` and `search_move`, for a caller without the GIL.
    cdef void start(self, bint sees_threats) noexcept nogil
    cdef int rate_move(self, int move) noexcept nogil
    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil
    # Raises Interrupted, or whatever broke in, if the last search was aborted.
    cdef int check(self) except -1
