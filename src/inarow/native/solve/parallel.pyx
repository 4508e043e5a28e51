"""Several threads on one probe. They race over the shared table, and the first answer stands."""

from threading import Thread

cimport cython
from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Position
from inarow.native.solve.solver cimport Solver
from inarow.native.core.control cimport Gauge, Meter, Watch, limit_nodes, tick
from inarow.native.core.primitives cimport load_shared, store_shared

# Starting a thread costs about as much as a thousand nodes, so an easy probe starts none.
cdef uint64_t SOLO_NODES = 5_000


cdef struct Race:
    const Position* position
    int guess
    uint64_t over
    bint won
    int score
    int move


cdef class Team(Solver):
    """A solver that puts `threads` threads to work in another."""

    cdef Solver solver
    cdef int threads

    def __cinit__(self, game, table, book, Solver solver not None, int threads):
        self.solver, self.threads, self.token = solver, threads, solver.token

    cdef int probe(self, const Position* position, int guess, int* move, Meter* meter) noexcept nogil:
        cdef uint64_t limit = meter.node_limit
        limit_nodes(meter, min(limit, meter.nodes + SOLO_NODES))
        cdef int score = self.solver.probe(position, guess, move, meter)
        cdef bint answered = not meter.aborted
        limit_nodes(meter, limit)
        if answered or tick(meter):
            return score

        cdef Race race = Race(position, guess, False, False, 0, 0)
        with gil:
            self.hold(&race, meter, <Watch>meter.limits.watch)
        limit_nodes(meter, limit)
        meter.aborted = not race.won or load_shared(&meter.limits.stopped)
        move[0] = race.move
        return race.score

    cdef void hold(self, Race* race, Meter* meter, Watch watch) noexcept:
        cdef Runner runner
        runners = []
        try:
            for _ in range(self.threads - 1):
                runner = Runner(watch)
                runner.solver, runner.race = self.solver, race
                runners.append(runner)
                try:
                    Thread(target=runner.run, name="inarow", daemon=True).start()
                except RuntimeError:  # The system has no more threads. Fewer give the same answer.
                    break
            run(self.solver, race, meter)
        except BaseException as error:
            watch.error = error
            watch.stop()
        for runner in runners:
            runner.dismiss()


cdef class Runner(Gauge):
    cdef Solver solver
    cdef Race* race  # NULL once dismissed
    cdef cython.pymutex running

    def run(self):
        with self.running:
            if self.race != NULL:
                run(self.solver, self.race, &self.meter)

    cdef void dismiss(self) noexcept:
        # The race lives on the caller's stack. A mutex, unlike Thread.join, waits through a Ctrl-C.
        with self.running:
            self.race = NULL
        self.retire()


cdef void run(Solver solver, Race* race, Meter* meter) noexcept:
    cdef int score, move
    meter.race_over = &race.over
    with nogil:
        score = solver.probe(race.position, race.guess, &move, meter)
    meter.race_over = NULL
    if not meter.aborted and not race.won:  # The GIL lets only one thread win.
        race.won, race.score, race.move = True, score, move
    store_shared(&race.over, True)
