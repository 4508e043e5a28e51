"""The native searches of one position, as `inarow._root.searcher.PlaySearcher` describes them."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset
from libcpp.algorithm cimport partial_sort, sort

from inarow.native.core.position cimport MAX_CELLS, MAX_SIDE, Key, Shape, key_xor
from inarow.native.core.lines cimport (
    MAX_ESTIMATE, MAX_LINES, TALLY_BASE, WIN, LineIndex, Lines, line_index_of
)
from inarow.native.tt.values cimport (
    AT_LEAST, AT_MOST, NO_CELL, VALUE_BUCKET_WORDS, ValueEntry, claim_values, probe_value, kind_of,
    value_bucket,
    settles, store_value
)
from inarow.native.play.base cimport BaseSearcher
from inarow.native.tt.table cimport Buckets
from inarow.native.core.control cimport Counters, tick
from inarow.native.core.primitives cimport highest_bit, prefetch, require

from inarow.native.tt.pages import bring_in, use_small_pages

include "patterns.pxi"
include "evaluation.pxi"


cdef enum:
    CELL_BITS = 9
    CELL_MASK = (1 << CELL_BITS) - 1


cdef struct SearchState:
    PatternBoard board
    Network network
    Buckets table
    unsigned age
    Counters* counters
    bint sees_threats
    int budget  # the nodes that the threat search under way has left
    int killers[MAX_CELLS + 1]  # by ply: the cell of the last move to cause a cutoff


include "vct.pxi"
include "search.pxi"


cdef class Kernel(BaseSearcher):
    """Serves one game of freestyle."""

    cdef LineIndex line_index
    cdef SearchState* search
    cdef size_t resident_bytes  # Only this much of the table is in memory, and so in use.

    def __cinit__(self, game, table, control, solvers, network):
        self.line_index = line_index_of(self.rules)
        self.search = <SearchState*>calloc(1, sizeof(SearchState))
        if not self.search:
            raise MemoryError
        self.search.table = claim_values(table, None, &self.rules.shape)
        use_small_pages(table)
        self.search.counters, self.search.network = &self.control.counters, network

    def __dealloc__(self):
        free(self.search)

    cdef void start(self, bint sees_threats) noexcept nogil:
        cdef SearchState* search = self.search
        cdef PatternBoard* board = &search.board
        cdef int cell
        memset(board, 0, sizeof(PatternBoard))
        lay_out(board, &self.rules.shape, &self.line_index.lines)
        for cell in range(board.shape.cells):
            if self.position.cells[cell]:
                shift_stone(board, cell, self.side_of(self.position.cells[cell]), 1)
        board.ply = self.position.ply
        memset(search.killers, -1, sizeof(search.killers))
        search.age += 1
        search.sees_threats = sees_threats

    def allow(self, double seconds, uint64_t nodes):
        BaseSearcher.allow(self, seconds, nodes)
        if self.resident_bytes < self.table.used_bytes:
            self.resident_bytes = bring_in(self.table, self.resident_bytes, seconds / 8)
            buckets = self.resident_bytes // (8 * VALUE_BUCKET_WORDS)
            self.search.table.mask = (1ULL << highest_bit(buckets)) - 1

    def winning_moves(self, int player):
        cdef const PatternBoard* board = &self.search.board
        cdef int move, side = self.side_of(player)
        return [
            move
            for move in range(board.shape.move_count)
            if cell_for(board, move) >= 0 and board.words[side][cell_for(board, move)] & WINS
        ]

    cdef int rate_move(self, int move) noexcept nogil:
        cdef const PatternBoard* board = &self.search.board
        cdef int cell = cell_for(board, move), above = cell - board.shape.width
        if board.shape.gravity and above >= 0 and board.words[1 - (board.ply & 1)][above] & WINS:
            return -1
        return move_score(board, cell)

    def features(self):
        """What the network would be shown, or None where a move is forced and so it is never asked."""
        cdef const PatternBoard* board = &self.search.board
        cdef Features features
        cdef int cell
        if count_wins(board, 0, &cell) or count_wins(board, 1, &cell):
            return None
        take_survey(board, &features)
        return features.values

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        self.control.counters.next_poll = 0
        return search_move(self.search, cell_for(&self.search.board, move), depth, alpha)

    def line(self, int move):
        cdef PatternBoard board = self.search.board
        cdef ValueEntry entry
        cdef int cell
        moves = [move]
        play(&board, cell_for(&board, move))
        while not count_wins(&board, board.ply & 1, &cell):
            if not count_wins(&board, 1 - (board.ply & 1), &cell):
                if not probe_value(&self.search.table, board.key, &entry) or entry.cell == NO_CELL:
                    return moves
                cell = entry.cell
            moves.append(cell % board.shape.move_count)
            play(&board, cell)
        return [*moves, cell % board.shape.move_count]

    cdef int side_of(self, int player) noexcept nogil:
        # Side 0 moves at even plies. Freestyle treats the colours alike, so that may be either player.
        return (player - 1) ^ self.position.phase
