"""Several threads on one null-window search, by ABDADA over the shared table. The first answer stands."""

from threading import Thread

cimport cython
from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Position
from inarow.native.solve.solver cimport Solver
from inarow.native.core.control cimport HelperCounters, Counters, SearchControl, limit_nodes, tick
from inarow.native.core.primitives cimport load_shared, store_shared

# Starting a thread costs about as much as a thousand nodes, so an easy search starts none.
cdef uint64_t SOLO_NODES = 5_000


@cython.internal
cdef class SharedSearch:  # Not on the caller's stack, which Python's exit can free under a helper.
    cdef Position position
    cdef int guess, score, move
    cdef uint64_t answered
    cdef bint settled


cdef class ParallelSolver(Solver):
    """A solver that puts `threads` threads to work in another."""

    cdef Solver solver
    cdef int threads

    def __cinit__(self, game, table, book, Solver solver not None, int threads):
        self.solver, self.threads, self.token = solver, threads, solver.token

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        cdef uint64_t limit = counters.node_limit
        limit_nodes(counters, min(limit, counters.nodes + SOLO_NODES))
        cdef int score = self.solver.null_window(position, guess, move, counters)
        cdef bint answered = not counters.aborted
        limit_nodes(counters, limit)
        if answered or tick(counters):
            return score

        with gil:
            answered = self.share(position, guess, &score, move, counters)
        limit_nodes(counters, limit)
        counters.aborted = not answered or load_shared(&counters.limits.stopped)
        return score

    cdef bint share(
        self, const Position* position, int guess, int* score, int* move, Counters* counters
    ) noexcept:
        # True if some thread found the answer.
        cdef SearchControl control = <SearchControl>counters.limits.control
        cdef SharedSearch question = SharedSearch()
        cdef SolverHelper helper
        question.position, question.guess = position[0], guess
        helpers = []
        try:
            for _ in range(self.threads - 1):
                helper = SolverHelper(control)
                helper.solver, helper.question = self.solver, question
                helpers.append(helper)
                try:
                    Thread(target=helper.run, name="inarow", daemon=True).start()
                except RuntimeError:  # The system has no more threads. Fewer give the same answer.
                    break
            run(self.solver, question, counters)
        except BaseException as error:
            control.error = error
            control.stop()
        for helper in helpers:
            helper.dismiss()
        score[0], move[0] = question.score, question.move
        return question.settled


cdef class SolverHelper(HelperCounters):
    cdef Solver solver
    cdef SharedSearch question  # None once dismissed
    cdef cython.pymutex running

    def run(self):
        with self.running:
            if self.question is not None:
                run(self.solver, self.question, &self.counters)

    cdef void dismiss(self) noexcept:
        # A mutex, unlike Thread.join, waits through a Ctrl-C.
        with self.running:
            self.question = None
        self.retire()


cdef void run(Solver solver, SharedSearch question, Counters* counters) noexcept:
    cdef int score, move
    counters.answered = &question.answered
    with nogil:
        score = solver.null_window(&question.position, question.guess, &move, counters)
    counters.answered = NULL
    if not counters.aborted and not question.settled:  # The GIL lets only one thread win.
        question.settled, question.score, question.move = True, score, move
    store_shared(&question.answered, True)
