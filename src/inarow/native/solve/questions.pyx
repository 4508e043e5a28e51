"""Null-window searches one by one, for a long solve that holds the engine throughout."""

from libc.stdint cimport UINT64_MAX

from inarow.native.core.control cimport Counters, SearchControl, limit_nodes
from inarow.native.core.position cimport (
    FREESTYLE, Board, Position, Shape, empty_position, place, set_turn, turn
)
from inarow.native.core.primitives cimport clock_seconds, load_shared
from inarow.native.solve.solver cimport NO_MOVE, Proof, Solver, canonical_view, plain_bounds

from inarow._core.limits import Interrupted


cdef class Questions:
    """The free solver gets every position under one symmetry, the root's `view`, and is told of no other.

    It turns each question to its least image, and keys nothing below that by symmetry. Left to itself, it
    would turn sub-questions different ways, and they would not find each other's entries in the table.
    """

    cdef Solver solver
    cdef SearchControl control
    cdef readonly int view  # -1 for the other solvers
    cdef Shape without_symmetries

    def __cinit__(self, Solver solver not None, SearchControl control not None, report, Board root not None):
        cdef const Shape* shape = &solver.rules.shape
        self.solver, self.control, control.report = solver, control, report
        self.view = -1 if shape.gravity or shape.rule != FREESTYLE else canonical_view(root.checked())
        self.without_symmetries = shape[0]
        self.without_symmetries.symmetries = 1

    def allow(self, double seconds):
        """Limits the searches from here on, and lifts any abort."""
        self.control.counters.deadline = clock_seconds() + seconds
        limit_nodes(&self.control.counters, UINT64_MAX)

    def check(self):
        """Raises whatever broke in, or Interrupted if the whole call must end."""
        self.control.raise_error()
        if load_shared(&self.control.limits.stopped) or clock_seconds() >= self.control.limits.deadline:
            raise Interrupted

    def ask(self, Board board not None, int guess):
        """(bound, move or -1) as from `null_window`, for any position.

        If it aborts, the bound is None, and with gravity the move is the one that it was in.
        """
        cdef Counters* counters = &self.control.counters
        cdef Position position
        self.turn_to_view(board.checked(), &position)
        cdef Proof proof = plain_bounds(&position, False)
        cdef int bound = proof.lower if guess < proof.lower else proof.upper
        if proof.lower <= guess < proof.upper:
            with nogil:
                bound = self.solver.null_window(&position, guess, &proof.move, counters)
            if counters.aborted:
                return None, proof.move
        return bound, self.turned_back(proof.move)

    cdef void turn_to_view(self, const Position* given, Position* position) noexcept:
        cdef const Shape* shape = &self.solver.rules.shape
        cdef int cell
        position[0] = given[0]
        position.shape = shape
        if self.view < 0:
            return
        empty_position(position, shape)
        for cell in range(shape.cells):
            if given.cells[cell]:
                place(position, shape.image[self.view][cell], given.cells[cell])
        set_turn(position, turn(given))
        position.winner, position.shape = given.winner, &self.without_symmetries

    cdef int turned_back(self, int move) noexcept:
        cdef int cell = 0
        if self.view < 0 or move == NO_MOVE:
            return move
        while self.without_symmetries.image[self.view][cell] != move:
            cell += 1
        return cell
