"""Iterative deepening, and the engine's `search` call."""

from libc.stdint cimport UINT64_MAX, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from inarow.native.minimax.alphabeta cimport SYMMETRY, alphabeta, prepare, root_estimate, set_root
from inarow.native.minimax.caller cimport HookCaller
from inarow.native.core.position cimport Board, is_over, rules_of
from inarow.native.core.lines cimport MAX_ESTIMATE, TALLY_BASE, WIN, from_root, line_index_of
from inarow.native.tt.values cimport VALUE_BUCKET_WORDS, claim_values
from inarow.native.core.control cimport SearchControl, limit_nodes, tick

from inarow._io.unraisable import catching_unraisable
from inarow.results import SearchResult


cdef class MinimaxSearcher:
    def __cinit__(self, game, Table table not None, tuple weights not None, int ideas=SYMMETRY):
        cdef int[TALLY_BASE] by_stones
        self.rules, self.table, self.weights, self.token = rules_of(game), table, weights, object()
        self.line_index = line_index_of(self.rules)
        for stones in range(game.k):
            by_stones[stones] = weights[stones]
        self.state = <SearchState*>calloc(1, sizeof(SearchState))
        if not self.state:
            raise MemoryError
        prepare(self.state, &self.rules.shape, &self.line_index.lines, by_stones, ideas)
        self.state.table = claim_values(table, self.token, &self.rules.shape)

    def __dealloc__(self):
        free(self.state)

    def start_afresh(self, bint symmetric, uint64_t positions):
        """Forgets all values. To save time it empties, and then uses, only the room for so many positions."""
        cdef size_t buckets = self.table.used_bytes // (8 * VALUE_BUCKET_WORDS)
        if self.table.owner is not self.token:
            raise ValueError("this searcher has lost its table")
        while buckets // 2 > positions:
            buckets //= 2
        self.state.table.mask = buckets - 1
        self.state.symmetries = self.rules.shape.symmetries if symmetric else 1
        with nogil:
            memset(self.state.table.words, 0, buckets * 8 * VALUE_BUCKET_WORDS)

    cdef void search(
        self, const Position* position, int depth, int step, Finding* finding, Counters* counters
    ) noexcept nogil:
        self.start(position, depth, step, counters)
        while self.deepen(finding):
            pass

    cdef void start(self, const Position* position, int depth, int step, Counters* counters) noexcept nogil:
        self.over = is_over(position)
        cdef int empty = 0 if self.over else position.shape.cells - position.ply
        self.state.counters = counters
        set_root(self.state, position)
        self.goal, self.step = depth, step
        self.found, self.finished, self.won = False, False, position.winner != 0
        self.last_depth = empty if depth == ANY_DEPTH else min(depth, empty)
        self.next_depth = min(step, self.last_depth)
        if depth != ANY_DEPTH and self.last_depth:  # Whole steps, the last ending on the goal.
            self.next_depth = (self.last_depth - 1) % step + 1

    cdef bint deepen(self, Finding* finding) noexcept nogil:
        cdef SearchState* search = self.state
        cdef int depth = self.next_depth, empty = search.shape.cells - search.ply
        if self.finished:
            return False
        self.finished = True
        if depth == 0:
            if self.over:
                tick(search.counters)
                finding.move = -1
            else:
                self.glance(finding)
            finding.value = -WIN if self.won else 0 if self.over else root_estimate(search)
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
        cdef SearchState* search = self.state
        cdef int index, root = search.ply, value = alphabeta(search, depth, -WIN, WIN)
        if search.counters.aborted:
            search.counters.nodes -= 1  # The node that heard of the abort was not entered.
            return False
        finding.value, finding.depth = from_root(value, root), depth
        finding.move, finding.length = search.best_lines[root][root], search.line_ends[root] - root
        for index in range(finding.length):
            finding.line[index] = search.best_lines[root][root + index]
        return True

    cdef void glance(self, Finding* finding) noexcept nogil:
        # A search of one ply, which no limit cuts short.
        cdef Counters* counters = self.state.counters
        cdef bint aborted = counters.aborted
        counters.aborted, counters.next_poll = False, UINT64_MAX
        self.iterate(1, finding)
        counters.aborted, counters.next_poll = aborted, 0


def search(SearchControl control not None, Board board not None, searcher_for, limits, hooks, progress):
    """Searches with the MinimaxSearcher that `searcher_for()` gives once the engine is free."""
    cdef Position position = board.checked()[0]
    cdef MinimaxSearcher searcher = None
    cdef HookCaller caller = None
    if hooks.evaluation is not None or hooks.order is not None:
        caller = HookCaller(hooks, board, control)
    control.begin(limits.seconds, None)
    try:
        searcher = <MinimaxSearcher?>searcher_for()
        searcher.state.own_evaluation = NULL if hooks.evaluation is None else <void*>caller
        searcher.state.own_order = NULL if hooks.order is None else <void*>caller
        position.shape = &searcher.rules.shape
        limit_nodes(&control.counters, <uint64_t>limits.nodes)
        searcher.start(
            &position, ANY_DEPTH if limits.depth is None else limits.depth, limits.step, &control.counters
        )
        return run_iterations(searcher, caller, control, progress)
    finally:
        if searcher is not None:
            searcher.state.own_evaluation = searcher.state.own_order = NULL
        control.end()


cdef object run_iterations(MinimaxSearcher searcher, HookCaller caller, SearchControl control, progress):
    cdef Finding finding
    cdef bint deeper
    while not searcher.finished:
        if caller is None:
            with nogil:
                deeper = searcher.deepen(&finding)
        elif caller.compiled != NULL:
            with catching_unraisable(caller.note_unraised), nogil:
                deeper = searcher.deepen(&finding)
        else:  # Taking the GIL back for each call of Python could mean a wait of milliseconds.
            deeper = searcher.deepen(&finding)
        control.raise_error()
        if deeper and progress is not None:
            progress(as_result(&finding, control))
            control.counters.next_poll = 0  # The callback may have called `stop`.
    return as_result(&finding, control)


cdef object as_result(const Finding* finding, SearchControl control):
    line = [finding.line[index] for index in range(finding.length)]
    move = None if finding.move < 0 else finding.move
    return SearchResult(finding.value, move, line, finding.depth, control.read())
