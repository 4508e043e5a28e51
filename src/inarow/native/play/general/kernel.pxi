"""The selective search for every game but five in a row without gravity, as play/base.pxd describes it."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset
from libcpp.algorithm cimport partial_sort, sort

from inarow.native.core.position cimport MAX_CELLS, MAX_SIDE, Key, Position, Shape, key_xor
from inarow.native.core.lines cimport (
    MAX_ESTIMATE, MAX_LINES, TALLY_BASE, WIN, LineIndex, Lines, line_index_of
)
from inarow.native.tt.values cimport (
    AT_LEAST, AT_MOST, NO_CELL, VALUE_BUCKET_WORDS, ValueEntry, kind_of, probe_value, settles, store_value,
    value_bucket
)
from inarow.native.play.base cimport Searcher
from inarow.native.play.weights cimport Weights
from inarow.native.tt.table cimport Buckets
from inarow.native.core.control cimport Counters, tick
from inarow.native.core.primitives cimport highest_bit, lowest_bit, map_pages, prefetch, require, unmap_pages

import json
from functools import cache
from pathlib import Path

from inarow._core.geometry import flanks
from inarow.native.play.weights import shipped_weights


cdef enum:
    PLY = 8  # Depth is in eighths of a ply, so that some moves can cost less than others.
    CELL_BITS = 9
    CELL_MASK = (1 << CELL_BITS) - 1

include "patterns.pxi"
include "features.pxi"
include "evaluation.pxi"
include "selectivity.pxi"


cdef struct SearchState:
    LineBoard board
    Evaluator evaluator
    Parameters tuned
    const Buckets* table
    unsigned age
    Counters* counters
    bint sees_threats
    int budget  # the nodes that the threat search under way has left
    int killers[MAX_CELLS + 1]  # by ply: the cell of the last move to cause a cutoff


include "vcf.pxi"
include "search.pxi"


cdef class GeneralSearcher(Searcher):
    cdef LineIndex line_index
    cdef int16_t flanked[MAX_CELLS][FLANKED]
    cdef SearchState* search
    cdef Weights weights
    cdef int shortfalls[MAX_SIDE]  # of the root's moves in the policy, with gravity

    def __cinit__(self, game, table):
        self.line_index = line_index_of(self.rules)
        self.search = <SearchState*>map_pages(sizeof(SearchState))
        if not self.search:
            raise MemoryError
        self.claim_table(VALUE_BUCKET_WORDS, game.cells + 2)
        self.search.table = &self.buckets
        self.configure()
        flanked = [[] for _ in range(game.cells)]
        for line, ends in enumerate(flanks(game) if game.rule == "standard" else ()):
            for cell in ends:
                flanked[cell].append(line)
        for cell, lines in enumerate(flanked):
            self.flanked[cell] = lines + [NOWHERE] * (FLANKED - len(lines))

    def __dealloc__(self):
        if self.search:
            unmap_pages(self.search, sizeof(SearchState))

    def configure(self, Weights weights=None, dict parameters=None):
        """For fitting and tests, before the first search. What is left out is as shipped."""
        self.weights = weights or shipped_weights("general/gravity.nnue")
        self.search.evaluator.network = <const Network*>self.weights.network(sizeof(Network))
        self.search.tuned = shipped_parameters() | (parameters or {})

    cdef void start(self, const Position* position, bint sees_threats, Counters* counters) noexcept nogil:
        cdef SearchState* search = self.search
        cdef LineBoard* board = &search.board
        cdef int[MAX_SIDE] drops
        cdef int cell, index
        memset(board, 0, sizeof(LineBoard))
        lay_out(board, &self.rules.shape, &self.line_index.lines)
        board.flanked = &self.flanked[0][0]
        for cell in range(board.shape.cells):
            if position.cells[cell]:  # Side 0 moves at even plies. Its rules treat both colours alike.
                shift_stone(board, cell, (position.cells[cell] - 1) ^ position.phase, 1)
        board.ply = position.ply
        memset(search.killers, -1, sizeof(search.killers))
        search.age += 1
        search.sees_threats, search.counters = sees_threats, counters
        if board.shape.gravity:
            estimate(&search.evaluator, board)
            for index in range(board.shape.width):
                self.shortfalls[index] = LONGEST_SHORTFALL + 1
            for index in range(list_drops(&search.evaluator, board, drops)):
                self.shortfalls[board.columns[drops[index] & CELL_MASK]] = drops[index] >> CELL_BITS

    cdef int rate_move(self, int move) noexcept nogil:
        cdef const LineBoard* board = &self.search.board
        return -self.shortfalls[move] if board.shape.gravity else move_score(board, move)

    cdef int appraise(self, float* logits) noexcept nogil:
        cdef const LineBoard* board = &self.search.board
        # At about these temperatures the scores best predict the moves of a short search.
        cdef float temperature = LOGIT if board.shape.gravity else 80 if board.shape.k < 5 else 30
        cdef int move
        for move in range(board.shape.move_count):
            logits[move] = self.rate_move(move) / temperature if board.vacant[move] else 0
        return estimate(&self.search.evaluator, board)

    def estimate(self):
        """The evaluation of the root."""
        return estimate(&self.search.evaluator, &self.search.board)

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        cdef int cell = cell_for(&self.search.board, move)
        return pvs(self.search, cell, (depth - 1) * PLY, 0, alpha, WIN, alpha > -WIN)

    cdef int line(self, int move, uint16_t* moves) noexcept nogil:
        cdef LineBoard board = self.search.board
        cdef ValueEntry entry
        cdef int length = 0, cell = cell_for(&board, move)
        while True:
            moves[length] = cell % board.shape.move_count
            length += 1
            if board.words[board.ply & 1][cell] & WINS:
                return length
            play(&board, cell)
            if not count_wins(&board, board.ply & 1, &cell) and not count_wins(&board, ~board.ply & 1, &cell):
                if not probe_value(self.search.table, board.key, &entry) or entry.cell == NO_CELL:
                    return length
                cell = entry.cell
