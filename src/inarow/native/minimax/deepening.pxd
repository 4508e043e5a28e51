# Iterative deepening, for the engine and for native loops over many positions.

from libc.stdint cimport int16_t

from inarow.native.minimax.alphabeta cimport SearchState
from inarow.native.core.position cimport MAX_CELLS, Position, Rules
from inarow.native.core.lines cimport LineIndex
from inarow.native.tt.table cimport Table
from inarow.native.core.control cimport Counters


cdef enum:
    ANY_DEPTH = -1


cdef struct Finding:  # A SearchResult without its statistics.
    int value
    int move  # -1 once the game is over
    int depth
    int length
    int16_t line[MAX_CELLS]


cdef class MinimaxSearcher:
    # MinimaxSearcher(game, table, weights) serves one game, one set of checked weights and one thread.
    # It empties the table and takes it over.
    cdef readonly Rules rules
    cdef readonly tuple weights
    cdef readonly Table table
    cdef readonly object token  # the table is this searcher's for as long as `table.owner is token`
    cdef LineIndex line_index
    cdef SearchState* state
    # The search under way.
    cdef int goal, step, next_depth, last_depth
    cdef bint found, finished, over, won

    # Deepens `step` plies at a time to `depth` (0 or more, or ANY_DEPTH), or until the search aborts.
    # It takes any position of the game. Even after an abort the finding is sound, at its own depth.
    cdef void search(
        self, const Position* position, int depth, int step, Finding* finding, Counters* counters
    ) noexcept nogil

    # The same in steps: after `start`, each `deepen` gives a deeper finding, or False if there is none.
    cdef void start(self, const Position* position, int depth, int step, Counters* counters) noexcept nogil
    cdef bint deepen(self, Finding* finding) noexcept nogil

    cdef bint iterate(self, int depth, Finding* finding) noexcept nogil
    cdef void glance(self, Finding* finding) noexcept nogil
