"""Several threads on one search, by ABDADA over the shared table. The first answer stands."""

from threading import Thread

cimport cython
from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Position
from inarow.native.solve.solver cimport Solver, Verdict
from inarow.native.core.control cimport HelperCounters, Counters, SearchControl, limit_nodes, tick
from inarow.native.core.primitives cimport load_shared, store_shared

# Starting a thread costs about as much as a thousand nodes, so an easy search starts none.
cdef uint64_t SOLO_NODES = 5_000


@cython.internal
cdef class SharedSearch:  # Not on the caller's stack, which Python's exit can free under a helper.
    cdef Position position
    cdef uint64_t prover_nodes  # 0 for a null-window search
    cdef int guess, score, move
    cdef Verdict verdict
    cdef uint64_t answered
    cdef bint settled


cdef class ParallelSolver(Solver):
    """A solver that puts `threads` threads to work in another."""

    cdef Solver solver
    cdef int threads

    def __cinit__(self, game, table, book, Solver solver not None, int threads):
        self.solver, self.threads, self.token, self.prover = solver, threads, solver.token, solver.prover

    def forget(self):
        self.solver.forget()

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
            return self.share_null_window(position, guess, move, counters)

    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil:
        cdef Verdict verdict = self.solver.decide(position, SOLO_NODES, counters)
        if verdict.plies or verdict.has_failed or counters.aborted:
            return verdict
        with gil:
            return self.share_decision(position, nodes, verdict, counters)

    cdef int share_null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept:
        question = SharedSearch()
        question.guess = guess
        self.share(question, position, counters)
        move[0] = question.move
        return question.score

    cdef Verdict share_decision(
        self, const Position* position, uint64_t nodes, Verdict verdict, Counters* counters
    ) noexcept:
        question = SharedSearch()
        question.prover_nodes, question.verdict = nodes, verdict
        self.share(question, position, counters)
        return question.verdict

    cdef void share(self, SharedSearch question, const Position* position, Counters* counters) noexcept:
        # It aborts unless some thread comes to the end of its search.
        cdef SearchControl control = <SearchControl>counters.limits.control
        cdef SolverHelper helper
        question.position = position[0]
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
        limit_nodes(counters, counters.node_limit)
        counters.aborted = not question.settled or load_shared(&counters.limits.stopped)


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
    cdef int score = 0, move = 0
    cdef Verdict verdict = question.verdict
    counters.answered = &question.answered
    with nogil:
        if question.prover_nodes:
            verdict = solver.decide(&question.position, question.prover_nodes, counters)
        else:
            score = solver.null_window(&question.position, question.guess, &move, counters)
    counters.answered = NULL
    if not counters.aborted and not question.settled:  # The GIL lets only one thread win.
        question.settled, question.score, question.move, question.verdict = True, score, move, verdict
    store_shared(&question.answered, True)
