"""The exact calls of an engine: solve, analyse and best_line."""

from inarow.native.core.position cimport (
    RENJU, Board, Position, Rules, cell_of, is_over, legal_cell, lift, place, turn
)
from inarow.native.solve.solver cimport NO_MOVE, Proof, Solver, plain_bounds, plies_left, prove
from inarow.native.core.control cimport Blank, SearchControl, limit_nodes

from inarow.errors import SearchStopped
from inarow.results import Progress, Solution

cdef Blank blank_solution = Blank(Solution)


cdef class Driver:
    cdef SearchControl control
    cdef object make_solver, make_fresh_solver
    cdef Solver kept  # from call to call. A call with a limit on nodes has a fresh one instead.
    # The call under way: its solver, a copy of the caller's position, and what is proven of it.
    cdef Solver solver
    cdef Position position
    cdef Proof proof
    cdef dict scores
    cdef object progress

    def __cinit__(self, SearchControl control not None, make_solver, make_fresh_solver=None):
        self.control, self.make_solver, self.make_fresh_solver = control, make_solver, make_fresh_solver

    def solve(self, Board board not None, bint weak, double seconds, progress, nodes=None):
        self.begin(board, seconds, nodes, progress)
        try:
            self.narrow(&self.proof, weak, True)
            plies = None if weak else plies_left(&self.position, self.proof.lower)
            move, stats = as_move(self.proof.move), self.control.read()
            if not weak and not self.proof.lower and self.position.shape.rule == RENJU:
                plies = len(self.follow())  # X may run out of legal moves before the board is full.
            return blank_solution.filled((self.proof.lower, move, plies, stats))
        finally:
            self.end()

    def analyse(self, Board board not None, bint weak, double seconds, progress, nodes=None):
        cdef Position* position = &self.position
        cdef Proof reply
        cdef int move, cell
        self.begin(board, seconds, nodes, progress)
        try:
            self.proof = plain_bounds(position, weak)
            self.scores = {}
            for move in range(0 if is_over(position) else position.shape.move_count):
                cell = legal_cell(position, move)
                if cell < 0:
                    continue
                place(position, cell, turn(position))
                self.narrow(&reply, weak, False)
                lift(position, cell)
                self.scores[move] = -reply.lower
                if -reply.lower >= self.proof.lower:
                    self.proof.lower, self.proof.move = -reply.lower, move
            return self.scores
        finally:
            self.end()

    def best_line(self, Board board not None, double seconds):
        self.begin(board, seconds, None, None)
        try:
            self.narrow(&self.proof, False, True)
            return self.follow()
        finally:
            self.end()

    cdef list follow(self):
        # Plays on from a solved position to the end of the game.
        cdef Position* position = &self.position
        cdef Proof proof = self.proof
        line = []
        while proof.move != NO_MOVE:
            line.append(proof.move)
            place(position, cell_of(position, proof.move), turn(position))
            self.narrow(&proof, False, True)
        return line

    def _report(self):
        self.progress(Progress(self.proof.lower, self.proof.upper, self.control.read()))

    cdef int begin(self, Board board, double seconds, nodes, progress) except -1:
        cdef const Position* position = board.checked()
        cdef Rules rules = board.rules
        self.control.begin(seconds, None if progress is None else self._report)
        self.position, self.progress = position[0], progress
        try:
            if nodes is not None:
                self.solver = <Solver?>self.make_fresh_solver(rules.game)
                limit_nodes(&self.control.counters, nodes)
            else:
                if not self.serves(rules):
                    self.kept = <Solver?>self.make_solver(rules.game)
                self.solver = self.kept
        except BaseException:
            self.end()
            raise
        self.position.shape = &self.solver.rules.shape
        return 0

    cdef void end(self) noexcept:
        self.solver = self.scores = self.progress = None
        self.control.end()

    cdef bint serves(self, Rules rules) except -1:
        if self.kept is None or self.kept.table.owner is not self.kept.token:
            return False
        return self.kept.rules is rules or self.kept.rules.game == rules.game

    cdef int narrow(self, Proof* proof, bint weak, bint needs_move) except -1:
        with nogil:
            prove(self.solver, &self.position, weak, needs_move, proof, &self.control.counters)
        if self.control.counters.aborted:
            self.control.raise_error()
        if self.control.counters.aborted and not is_over(&self.position):  # A finished game takes no time.
            move, stats = as_move(self.proof.move), self.control.read_stopped()
            raise SearchStopped(self.proof.lower, self.proof.upper, move, stats, self.scores)
        return 0


cdef inline object as_move(int move):
    return None if move == NO_MOVE else move
