"""Null-window searches one by one, for a long solve that holds the engine throughout."""

from libc.stdint cimport UINT64_MAX, uint8_t

from inarow.native.core.control cimport Counters, SearchControl, limit_nodes
from inarow.native.core.position cimport (
    FREESTYLE, Board, Position, Shape, cell_of, empty_position, place, set_turn, turn
)
from inarow.native.core.primitives cimport clock_seconds, load_shared
from inarow.native.solve.solver cimport (
    NO_MOVE, Proof, Solver, answer, canonical_view, first_legal_move, is_open_question, plain_bounds
)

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

        If it aborts, the bound is None. With gravity or a prover, the move is then the one that it was in.
        """
        cdef Counters* counters = &self.control.counters
        cdef Position position
        cdef const Position* given = board.checked()
        self.set_up(&position, given.cells, turn(given))
        position.winner = given.winner
        cdef Proof proof = plain_bounds(&position, False)
        cdef bint has_try = position.shape.gravity or self.solver.prover is not None
        cdef int bound = proof.lower if guess < proof.lower else proof.upper
        if proof.lower <= guess < proof.upper:
            with nogil:
                bound = answer(self.solver, &position, guess, &proof.move, counters)
            if counters.aborted:
                return None, self.turned_back(proof.move if has_try else NO_MOVE)
        return bound, self.turned_back(proof.move)

    def good_cell(self, bytearray stones not None, int player, bint must_win, int reply):
        """Where the player moves to win, or to draw at least: -1 if it cannot, and None if the search aborts.

        It has a legal move, and no win in one. `reply` is the cell of the opponent's last stone, or -1.
        """
        cdef Counters* counters = &self.control.counters
        cdef Position position
        cdef int bound, move = NO_MOVE, guess = must_win - 1
        self.set_up(&position, self.checked(stones), player)
        if self.solver.prover is not None and must_win:  # The solver alone proved any draw.
            if 0 <= reply < position.shape.cells:
                move = self.solver.rules.shape.image[max(self.view, 0)][reply]
            move = self.solver.prover.known_move(&position, move, counters)
        if move == NO_MOVE and not is_open_question(&position, guess):
            move = first_legal_move(&position)
        elif move == NO_MOVE:
            with nogil:
                if must_win:
                    bound = answer(self.solver, &position, guess, &move, counters)
                else:
                    bound = self.solver.null_window(&position, guess, &move, counters)
            if counters.aborted:
                return None
            if bound <= guess:
                return -1
        return cell_of(&position, move) if position.shape.gravity else self.turned_back(move)

    def wins_by_threats(self, bytearray stones not None, int player):
        cdef Position position
        self.set_up(&position, self.checked(stones), player)
        return self.solver.prover.wins_by_threats(&position, &self.control.counters)

    cdef const uint8_t* checked(self, bytearray stones) except NULL:
        if len(stones) != self.solver.rules.shape.cells:
            raise ValueError("these are not the cells of this game")
        return stones

    cdef void set_up(self, Position* position, const uint8_t* cells, int player) noexcept:
        cdef const Shape* shape = &self.solver.rules.shape
        cdef int cell
        empty_position(position, shape)
        for cell in reversed(range(shape.cells)):
            if cells[cell]:
                place(position, shape.image[max(self.view, 0)][cell], cells[cell])
        set_turn(position, player)
        position.winner = 0  # A five on the way may have become no win.
        if self.view >= 0:
            position.shape = &self.without_symmetries

    cdef int turned_back(self, int move) noexcept:
        cdef int cell = 0
        if self.view < 0 or move == NO_MOVE:
            return move
        while self.without_symmetries.image[self.view][cell] != move:
            cell += 1
        return cell
