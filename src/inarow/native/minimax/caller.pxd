# Calls the user's evaluation and move order from inside a search.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t

from inarow.native.core.control cimport SearchControl
from inarow.native.core.position cimport Board


ctypedef int32_t (*Evaluation)(
    const uint8_t* cells, int32_t width, int32_t height, int32_t turn
) noexcept nogil


@cython.final
cdef class HookCaller:
    # HookCaller(hooks, root, control) serves one call. A hook that fails leaves its error with the control,
    # and aborts the search. A position is named by its ply and its `path`: the cell filled at each ply.
    cdef object hooks
    cdef Board root
    cdef SearchControl control
    cdef Evaluation compiled  # NULL for a Python function
    cdef object unraised  # what the compiled code has just failed with
    cdef bint failed

    # The value for the side to move of a position that is not over.
    cdef int evaluate(self, const uint16_t* path, int ply, const uint8_t* cells, int turn) noexcept nogil
    # Writes the legal moves but `skipped`, best first, and returns their number.
    cdef int list_moves(self, const uint16_t* path, int ply, long long* moves, int skipped) noexcept nogil

    cdef int ask_python(self, const uint16_t* path, int ply) noexcept
    cdef void refuse(self, const uint16_t* path, int ply, int value) noexcept
    cdef Board board_at(self, const uint16_t* path, int ply)
    cdef bint may_call(self) noexcept
    cdef void fail(self, error) noexcept
