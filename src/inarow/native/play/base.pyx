"""The part of `inarow._root.searcher.PlaySearcher` that does not depend on how moves are searched."""

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport canonical_key, cell_of, place, rules_of, turn
from inarow.native.solve.book cimport book_probe
from inarow.native.solve.solver cimport Proof, plain_bounds
from inarow.native.core.control cimport Counters, limit_nodes, tick
from inarow.native.core.primitives cimport clock_seconds, load_shared

from inarow._core.limits import Interrupted


cdef class BaseSearcher:
    def __cinit__(self, game, Table table not None, SearchControl control not None, solvers, *_):
        self.rules, self.table, self.control, self.solvers = rules_of(game), table, control, solvers

    cdef int copy_root(self, Board root) except -1:
        self.position = root.checked()[0]
        self.position.shape = &self.rules.shape
        return 0

    cdef void start(self, bint sees_threats) noexcept nogil:
        pass

    cdef int rate_move(self, int move) noexcept nogil:
        return 0

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        self.control.counters.aborted = True  # The base class searches nothing.
        return 0

    def set_root(self, Board root not None, bint sees_threats):
        """Starts on a position of the game that is not over."""
        self.control.dismiss_helpers()
        self.copy_root(root)
        self.start(sees_threats)

    def move_score(self, int move):
        return self.rate_move(move)

    def search_move(self, int move, int depth, int alpha):
        cdef int value
        with nogil:
            value = self.value_move(move, depth, alpha)
        self.check()
        return value

    @property
    def stopped(self):
        return load_shared(&self.control.limits.stopped) != 0

    def read(self):
        return self.control.read()

    def allow(self, double seconds, uint64_t nodes):
        self.control.limits.deadline = clock_seconds() + seconds
        limit_nodes(&self.control.counters, nodes)
        self.solver = None

    def book_score(self):
        cdef int score
        if self.solvers.has_book and look_up(<Solver?>self.solvers.starter, &self.position, &score):
            return score

    def null_window(self, int move, int guess):
        cdef Position child = self.position
        cdef Counters* counters = &self.control.counters
        cdef int score, reply
        place(&child, cell_of(&child, move), turn(&child))
        if self.solvers.has_book and look_up(<Solver?>self.solvers.starter, &child, &score):
            return -score
        counters.next_poll = 0
        tick(counters)
        self.check()
        cdef Proof known = plain_bounds(&child, False)
        if -known.upper > guess or -known.lower <= guess:
            return -known.upper if -known.upper > guess else -known.lower
        if self.solver is None:
            self.solver = <Solver?>self.solvers.for_spell(self.control.limits.deadline - clock_seconds())
        child.shape = &self.solver.rules.shape
        with nogil:
            score = self.solver.null_window(&child, -guess - 1, &reply, counters)
        self.check()
        return -score

    cdef int check(self) except -1:
        if self.control.counters.aborted:
            self.control.raise_error()
            raise Interrupted
        return 0


cdef inline bint look_up(Solver solver, const Position* position, int* score) noexcept:
    return position.ply <= solver.book.depth and book_probe(&solver.book, canonical_key(position), score)
