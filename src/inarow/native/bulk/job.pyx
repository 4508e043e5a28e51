"""The loop over many positions, which any number of threads run together without the GIL."""

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libcpp.atomic cimport atomic

from inarow.native.core.position cimport Position, Rules, is_over, legal_cell, lift, place, turn
from inarow.native.core.lines cimport from_root
from inarow.native.core.cells cimport load
from inarow.native.minimax.deepening cimport Finding, MinimaxSearcher
from inarow.native.root.root cimport Root
from inarow.native.solve.solver cimport Proof, Solver, prove
from inarow.native.core.control cimport HelperCounters, Counters, SearchControl, limit_nodes, stack_floor
from inarow.native.core.primitives cimport clock_seconds, load_shared, store_shared

from inarow._core import arrays

cdef int ILLEGAL = arrays.ILLEGAL

cdef enum:
    LARGEST_SHARE = 64
    SHARES_LEFT_PER_THREAD = 64
    DEEPENING_STEP = 2
    FREE_NODES = 16  # of each row, before the first look at its clock


cdef class Worker(HelperCounters):
    """One thread's way of scoring positions. Results are worthless after an abort."""

    @property
    def row(self):
        """The row in hand, or -1."""
        return <Py_ssize_t>load_shared(&self.row_number) - 1

    cdef int score(self, Position* position) noexcept nogil:
        self.counters.aborted = True  # The base class scores nothing.
        return 0

    cdef void start_moves(self, Position* position) noexcept nogil:
        pass

    cdef int score_move(self, Position* child) noexcept nogil:
        return -self.score(child)


cdef class SolveWorker(Worker):
    def __cinit__(self, control, Solver solver not None, bint weak):
        self.solver, self.weak = solver, weak

    cdef int score(self, Position* position) noexcept nogil:
        cdef Proof proof
        prove(self.solver, position, self.weak, False, &proof, &self.counters)
        return proof.lower


cdef class LimitedSolveWorker(Worker):
    """Gives each row a fresh solver and so many nodes, so no result depends on other rows or threads."""

    cdef object make_solver
    cdef Solver solver
    cdef bint weak
    cdef uint64_t nodes

    def __cinit__(self, control, make_solver, bint weak, uint64_t nodes):
        self.make_solver, self.weak, self.nodes = make_solver, weak, nodes

    cdef int score(self, Position* position) noexcept nogil:
        self.start_moves(position)
        return -self.score_move(position)

    cdef void start_moves(self, Position* position) noexcept nogil:
        limit_nodes(&self.counters, self.counters.nodes + self.nodes)
        with gil:
            try:
                self.solver = None
                self.solver = <Solver?>self.make_solver()
            except BaseException as error:
                self.control.error, self.counters.aborted = error, True
                self.control.stop()

    cdef int score_move(self, Position* child) noexcept nogil:
        cdef Proof proof
        if self.solver is None:
            return 0
        prove(self.solver, child, self.weak, False, &proof, &self.counters)
        if is_over(child):  # A finished game takes no nodes. The next node, if any, looks afresh.
            limit_nodes(&self.counters, self.counters.node_limit)
        return -proof.lower


cdef class SearchWorker(Worker):
    cdef MinimaxSearcher searcher
    cdef int depth

    def __cinit__(self, control, MinimaxSearcher searcher not None, int depth):
        self.searcher, self.depth = searcher, depth

    cdef int score(self, Position* position) noexcept nogil:
        return self.value(position, self.depth)

    cdef int score_move(self, Position* child) noexcept nogil:
        return from_root(-self.value(child, self.depth - 1), -1)  # A win is one ply further from the parent.

    cdef int value(self, Position* position, int depth) noexcept nogil:
        cdef Finding finding
        self.searcher.search(position, max(depth, 0), DEEPENING_STEP, &finding, &self.counters)
        return finding.value


cdef class PlayWorker(Worker):
    """Its score for a position, which is not over, is its move there. Chance goes by the row."""

    cdef Root root
    cdef uint64_t seed

    def __cinit__(self, control, Root root not None, request):
        self.root, self.seed = root, request.seed
        root.configure(request)

    cdef int score(self, Position* position) noexcept nogil:
        return self.root.choose(position, self.seed ^ (self.row_number - 1) << 32, &self.counters)


cdef class Job:
    """Scores `cells[row]` into `scores[row]` for each of `rows`, in about that order.

    Entries that are not ILLEGAL count as done. Those for illegal moves, and for work that a stop or a row's
    `seconds` cut short, are left as they were.
    """

    cdef readonly SearchControl control
    cdef Rules rules
    cdef const uint8_t[:, ::1] cells
    cdef const int64_t[::1] rows
    cdef int16_t[:, ::1] scores
    cdef bint per_move
    cdef int threads
    cdef double seconds
    cdef atomic[Py_ssize_t] claimed, finished

    def __cinit__(self, Rules rules not None, const uint8_t[:, ::1] cells not None,
                  const int64_t[::1] rows not None, int16_t[:, ::1] scores not None, bint per_move,
                  int threads, double seconds):
        cdef Py_ssize_t index, width = rules.shape.move_count if per_move else 1
        if (cells.shape[1], scores.shape[0], scores.shape[1]) != (rules.shape.cells, cells.shape[0], width):
            raise ValueError("the arrays do not match")
        for index in range(rows.shape[0]):
            if not 0 <= rows[index] < cells.shape[0]:
                raise IndexError("a row is out of range")
        self.rules, self.cells, self.rows, self.scores = rules, cells, rows, scores
        self.per_move, self.threads, self.seconds = per_move, max(threads, 1), seconds
        self.control = SearchControl()
        self.control.begin(INFINITY, None)

    @property
    def done(self):
        """How many rows are finished."""
        return self.finished.load()

    def work(self, Worker worker not None):
        """Takes rows until none is left or the control is stopped."""
        cdef Py_ssize_t start = 0, share, index, count = self.rows.shape[0]
        cdef Counters* counters = &worker.counters
        counters.stack_floor = stack_floor()
        with nogil:
            while True:
                # Shares shrink towards the end, so that no thread is left alone with many hard rows.
                share = min(1 + (count - start) // (SHARES_LEFT_PER_THREAD * self.threads), LARGEST_SHARE)
                start = self.claimed.fetch_add(share)
                if start >= count:
                    break
                share = min(share, count - start)
                for index in range(start, start + share):
                    store_shared(&worker.row_number, self.rows[index] + 1)
                    if self.seconds != INFINITY:
                        counters.deadline = clock_seconds() + self.seconds
                        counters.next_poll = counters.nodes + FREE_NODES
                    self.answer(self.rows[index], worker)
                    counters.aborted = load_shared(&counters.limits.stopped)
                    if counters.aborted:
                        break
                if counters.aborted:
                    break
                self.finished.fetch_add(share)
            store_shared(&worker.row_number, 0)
        self.control.raise_error()

    cdef void answer(self, Py_ssize_t row, Worker worker) noexcept nogil:
        cdef Position position
        cdef int move, cell, score
        if not load(&position, &self.rules.shape, &self.cells[row, 0]):
            return
        if not self.per_move:
            score = worker.score(&position)
            if not worker.counters.aborted:
                self.scores[row, 0] = score
            return
        worker.start_moves(&position)
        for move in range(0 if is_over(&position) else position.shape.move_count):
            cell = legal_cell(&position, move)
            if cell < 0 or self.scores[row, move] != ILLEGAL:
                continue
            place(&position, cell, turn(&position))
            score = worker.score_move(&position)
            if worker.counters.aborted:
                return
            self.scores[row, move] = score
            lift(&position, cell)
