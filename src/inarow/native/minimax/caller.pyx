"""Calls the user's evaluation and move order from inside a search."""

cimport cython
from libc.stdint cimport UINT64_MAX, uintptr_t

from inarow.native.core.lines cimport MAX_ESTIMATE
from inarow.native.core.position cimport Shape, place, turn as turn_of

from inarow._core.hooks import blame, checked_value


@cython.final
cdef class HookCaller:
    def __cinit__(self, hooks, Board root not None, SearchControl control not None):
        root.checked()
        self.hooks, self.root, self.control = hooks, root.copy(), control
        self.compiled = <Evaluation><uintptr_t>(hooks.address or 0)

    def note_unraised(self, error):
        """Takes the exception that the compiled evaluation could not raise."""
        self.unraised = error

    cdef int evaluate(self, const uint16_t* path, int ply, const uint8_t* cells, int turn) noexcept nogil:
        if self.compiled == NULL:
            with gil:
                return self.ask_python(path, ply)
        if self.failed:
            self.control.counters.aborted = True
            return 0
        cdef const Shape* shape = self.root.position.shape
        cdef int value = self.compiled(cells, shape.width, shape.height, turn)
        if -MAX_ESTIMATE <= value <= MAX_ESTIMATE and self.unraised is None:
            return value
        with gil:
            self.refuse(path, ply, value)
        return 0

    cdef int list_moves(self, const uint16_t* path, int ply, long long* moves, int skipped) noexcept nogil:
        cdef int move, count = 0
        with gil:
            try:
                for move in self.hooks.moves(self.board_at(path, ply)) if self.may_call() else ():
                    if move != skipped:
                        moves[count] = move
                        count += 1
            except BaseException as error:
                self.fail(error)
        return count

    cdef int ask_python(self, const uint16_t* path, int ply) noexcept:
        try:
            return self.hooks.value(self.board_at(path, ply)) if self.may_call() else 0
        except BaseException as error:
            self.fail(error)
            return 0

    cdef void refuse(self, const uint16_t* path, int ply, int value) noexcept:
        try:
            board = self.board_at(path, ply)
            if self.unraised is None:
                checked_value(value, board)
            blame(self.unraised, "evaluation", board)
            self.fail(self.unraised)
        except BaseException as error:
            self.fail(error)

    cdef Board board_at(self, const uint16_t* path, int ply):
        cdef Board board = self.root.copy()
        while board.position.ply < ply:
            board.played[board.played_count] = path[board.position.ply]
            board.played_count += 1
            place(&board.position, path[board.position.ply], turn_of(&board.position))
        return board

    cdef bint may_call(self) noexcept:
        # Nothing is called after an error. Python may be slow, so the next node looks at the clock,
        # unless this is a search that no limit cuts short.
        if self.control.error is not None:
            self.control.counters.aborted = True
        elif self.control.counters.next_poll != UINT64_MAX:
            self.control.counters.next_poll = 0
        return not self.control.counters.aborted

    cdef void fail(self, error) noexcept:
        self.failed, self.control.error = True, error
        self.control.counters.aborted, self.control.counters.next_poll = True, 0
