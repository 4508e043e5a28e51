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


cdef struct Question:
    const Position* position
    int guess
    uint64_t answered
    bint settled
    int score
    int move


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

        cdef Question question = Question(position, guess, False, False, 0, 0)
        with gil:
            self.share(&question, counters, <SearchControl>counters.limits.control)
        limit_nodes(counters, limit)
        counters.aborted = not question.settled or load_shared(&counters.limits.stopped)
        move[0] = question.move
        return question.score

    cdef void share(self, Question* question, Counters* counters, SearchControl control) noexcept:
        cdef Helper helper
        helpers = []
        try:
            for _ in range(self.threads - 1):
                helper = Helper(control)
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


cdef class Helper(HelperCounters):
    cdef Solver solver
    cdef Question* question  # NULL once dismissed
    cdef cython.pymutex running

    def run(self):
        with self.running:
            if self.question != NULL:
                run(self.solver, self.question, &self.counters)

    cdef void dismiss(self) noexcept:
        # The question lives on the caller's stack. A mutex, unlike Thread.join, waits through a Ctrl-C.
        with self.running:
            self.question = NULL
        self.retire()


cdef void run(Solver solver, Question* question, Counters* counters) noexcept:
    cdef int score, move
    counters.answered = &question.answered
    with nogil:
        score = solver.null_window(question.position, question.guess, &move, counters)
    counters.answered = NULL
    if not counters.aborted and not question.settled:  # The GIL lets only one thread win.
        question.settled, question.score, question.move = True, score, move
    store_shared(&question.answered, True)
