"""Iterative deepening, and the engine's `search` call."""

from libc.stdint cimport UINT64_MAX, uint64_t
from libc.stdlib cimport calloc, free

from inarow.native.minimax.alphabeta cimport SYMMETRY, alphabeta, plant, set_root
from inarow.native.core.position cimport Board, is_over, rules_of
from inarow.native.core.lines cimport MAX_ESTIMATE, TALLY_BASE, WIN, as_estimate, from_root, grid_of
from inarow.native.tt.values cimport claim_notes
from inarow.native.core.control cimport Watch, limit_nodes, tick

from inarow.results import SearchResult


cdef class Searcher:
    def __cinit__(self, game, Table table not None, tuple weights not None, int ideas=SYMMETRY):
        cdef int[TALLY_BASE] by_stones
        self.rules, self.table, self.weights, self.token = rules_of(game), table, weights, object()
        self.grid = grid_of(self.rules)
        for stones in range(game.k):
            by_stones[stones] = weights[stones]
        self.tree = <Tree*>calloc(1, sizeof(Tree))
        if not self.tree:
            raise MemoryError
        plant(self.tree, &self.rules.shape, &self.grid.lines, by_stones, ideas)
        self.tree.table = claim_notes(table, self.token, &self.rules.shape)

    def __dealloc__(self):
        free(self.tree)

    cdef void search(
        self, const Position* position, int depth, int step, Finding* finding, Meter* meter
    ) noexcept nogil:
        self.start(position, depth, step, meter)
        while self.deepen(finding):
            pass

    cdef void start(self, const Position* position, int depth, int step, Meter* meter) noexcept nogil:
        cdef int empty = 0 if is_over(position) else position.shape.cells - position.ply
        self.tree.meter = meter
        set_root(self.tree, position)
        self.goal, self.step = depth, step
        self.found, self.finished, self.won = False, False, position.winner != 0
        self.last_depth = empty if depth == ANY_DEPTH else min(depth, empty)
        self.next_depth = min(step, self.last_depth)
        if depth != ANY_DEPTH and self.last_depth:  # Whole steps, the last ending on the goal.
            self.next_depth = (self.last_depth - 1) % step + 1

    cdef bint deepen(self, Finding* finding) noexcept nogil:
        cdef Tree* tree = self.tree
        cdef int depth = self.next_depth, empty = tree.shape.cells - tree.ply
        if self.finished:
            return False
        self.finished = True
        if depth == 0:
            if self.won or not empty:
                tick(tree.meter)
                finding.move = -1
            else:
                self.glance(finding)
            finding.value = -WIN if self.won else as_estimate(tree.total)
            finding.depth, finding.length = max(self.goal, 0), 0
            return True
        if not self.iterate(depth, finding):
            if not self.found:
                self.glance(finding)
            return not self.found
        self.found = True
        if abs(finding.value) > MAX_ESTIMATE or depth == empty:
            # No deeper search can change a win, a loss, or a value found with every cell filled.
            finding.depth = max(self.goal, depth)
        elif depth < self.last_depth:
            self.finished, self.next_depth = False, min(depth + self.step, self.last_depth)
        return True

    cdef bint iterate(self, int depth, Finding* finding) noexcept nogil:
        cdef Tree* tree = self.tree
        cdef int index, root = tree.ply, value = alphabeta(tree, depth, -WIN, WIN)
        if tree.meter.aborted:
            tree.meter.nodes -= 1  # The node that heard of the abort was not entered.
            return False
        finding.value, finding.depth = from_root(value, root), depth
        finding.move, finding.length = tree.best_lines[root][root], tree.line_ends[root] - root
        for index in range(finding.length):
            finding.line[index] = tree.best_lines[root][root + index]
        return True

    cdef void glance(self, Finding* finding) noexcept nogil:
        # A search of one ply, which no limit cuts short.
        cdef Meter* meter = self.tree.meter
        cdef bint aborted = meter.aborted
        meter.aborted, meter.next_poll = False, UINT64_MAX
        self.iterate(1, finding)
        meter.aborted, meter.next_poll = aborted, 0


def search(Watch watch not None, Board board not None, searcher_for, limits, progress):
    """Searches with the Searcher that `searcher_for()` gives once the engine is free."""
    cdef Position position = board.checked()[0]
    cdef Searcher searcher
    cdef Finding finding
    cdef bint deeper
    cdef int depth = ANY_DEPTH if limits.depth is None else limits.depth
    watch.begin(limits.seconds, None)
    try:
        searcher = <Searcher?>searcher_for()
        position.shape = &searcher.rules.shape
        limit_nodes(&watch.meter, <uint64_t>limits.nodes)
        searcher.start(&position, depth, limits.step, &watch.meter)
        while not searcher.finished:
            with nogil:
                deeper = searcher.deepen(&finding)
            watch.raise_error()
            if deeper and progress is not None:
                progress(as_result(&finding, watch))
                watch.meter.next_poll = 0  # The callback may have called `stop`.
        return as_result(&finding, watch)
    finally:
        watch.end()


cdef object as_result(const Finding* finding, Watch watch):
    line = [finding.line[index] for index in range(finding.length)]
    move = None if finding.move < 0 else finding.move
    return SearchResult(finding.value, move, line, finding.depth, watch.read())
