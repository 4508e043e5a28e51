"""The searches of one position of five in a row, as play/base.pxd describes them."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport UINT64_MAX, int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcmp, memcpy, memset

from inarow.native.core.control cimport (
    PATH_FORKS, Counters, SearchControl, enter_fork, leave_fork, limit_nodes, poll, tick
)
from inarow.native.core.lines cimport MAX_ESTIMATE, WIN
from inarow.native.core.position cimport (
    Board, Key, Position, Rules, Shape, canonical_key, legal_cell, lift, place, rules_of, turn
)
from inarow.native.core.primitives cimport (
    Pair, avoid_huge_pages, highest_bit, load_pair, load_shared, lowest_bit, map_pages, popcount, prefetch,
    require, store_pair, store_shared, unmap_pages
)
from inarow.native.play.base cimport Searcher
from inarow.native.play.weights cimport Weights
from inarow.native.solve.solver cimport BUSY_SLOTS, NO_MOVE, Verdict, WinProver, clear_busy, is_busy, set_busy
from inarow.native.tt.table cimport Buckets
from inarow.native.tt.values cimport AT_LEAST, AT_MOST, kind_of

import json
from functools import cache
from pathlib import Path

from inarow._core.limits import Interrupted
from inarow.errors import OptionError
from inarow.native.play.weights import shipped_weights


cdef enum:
    PLY = 16  # Depth counts sixteenths of a ply.
    CENTRE_PULL = 24  # The network's values of the central first moves differ by less than its noise.

include "line_classes.pxi"
include "board.pxi"
include "renju.pxi"
include "moves.pxi"
include "vcf.pxi"
include "evaluation.pxi"
include "table.pxi"
include "parameters.pxi"
include "ordering.pxi"
include "search.pxi"
include "selectivity.pxi"
include "state.pxi"
include "prover/table.pxi"
include "prover/search.pxi"
include "prover/children.pxi"
include "prover/guidance.pxi"
include "prover/models.pxi"
include "prover/hints.pxi"
include "prover/quiet_moves.pxi"
include "prover/book.pxi"
include "prover/verdicts.pxi"
include "prover/forced_wins.pxi"


cdef class GomokuSearcher(Searcher):
    """One thread's. A helper shares the table of its `leader`."""

    cdef GomokuSearcher leader
    cdef Weights weights
    cdef SearchState* search
    cdef int shortfalls[MOST_POINTS]  # of the root's moves in the policy, by cell
    cdef int guesses[MOST_POINTS]  # their latest values

    def __cinit__(self, game, table, GomokuSearcher leader=None):
        self.leader, self.spread, self.search = leader, 4, <SearchState*>map_pages(sizeof(SearchState))
        if not self.search:
            raise MemoryError
        clear_board(&self.search.board, &(<Classes>classes_for(game.rule)).classes, game.width, game.height)
        self.configure()
        if leader is None:
            self.claim_table(BUCKET_WORDS, game.cells + 1)
        self.search.table = &self.buckets if leader is None else &leader.buckets

    def __dealloc__(self):
        if self.search:
            unmap_pages(self.search, sizeof(SearchState))

    def configure(self, Weights weights=None, dict parameters=None):
        """For fitting and tests, before the first search. What is left out is as shipped."""
        self.weights = weights or shipped_weights(NETWORK_FILE)
        self.search.tuned = shipped_parameters() | (parameters or {})
        reset_evaluator(&self.search.evaluator, network_in(self.weights), &self.search.board)

    cdef void start(self, const Position* position, bint sees_threats, Counters* counters) noexcept nogil:
        cdef SearchState* search = self.search
        cdef PatternBoard* board = &search.board
        cdef int[MOST_POINTS] moves
        cdef int index, cell, point
        set_stones(board, position)
        search.age = search.age + 1 if self.leader is None else self.leader.search.age
        search.sees_threats, search.counters = sees_threats, counters
        memset(search.history, 0, sizeof(search.history))
        for index in range(3):
            search.estimates[board.ply + index] = NO_ESTIMATE
        for cell in range(board.cells):
            self.shortfalls[cell] = 1 << 17 if board.ply else half_steps_to_centre(board, cell)
            self.guesses[cell] = 0
        # The network has learnt to compare only the moves that a node would try.
        cdef uint32_t threats = all_threats(board)
        cdef bint has_fives = threats & (FIVES | FIVES << 16) != 0
        cdef int count = NO_THREAT if has_fives else list_defences(board, moves)
        if count <= 0:
            count = list_near(board, True, moves)
        score_moves(&search.evaluator, board, moves, count)
        for index in range(count):
            self.shortfalls[cell_at(board, moves[index] & POINT_MASK)] = moves[index] >> POINT_BITS
        # Nor has it seen a position with a VCF, at which a search stops. So the winning four is put first.
        if not has_fives and (sees_threats or threats & TWO_FOURS) and quick_vcf(board, threats, &point):
            for cell in range(board.cells):
                self.shortfalls[cell] += 1
            self.shortfalls[cell_at(board, point)] = 0

    def winning_moves(self, int player):
        """As the pattern board sees them."""
        cdef int[MOST_POINTS] points
        cdef int index, count = list_points(&self.search.board, player - 1, FIVES, points)
        return [cell_at(&self.search.board, points[index]) for index in range(count)]

    cdef int rate_move(self, int move) noexcept nogil:
        return -self.shortfalls[move]

    cdef int appraise(self, float* logits) noexcept nogil:
        cdef PatternBoard* board = &self.search.board
        cdef uint32_t threats = all_threats(board)
        cdef int cell, point
        cdef int plies = 0 if threats & (FIVES | FIVES << 16) else quick_vcf(board, threats, &point)
        for cell in range(board.cells):
            logits[cell] = -min(self.shortfalls[cell], 16 * LOGIT) / <float>(LOGIT if board.ply else 2)
        if not plies:
            return estimate(&self.search.evaluator, board)
        logits[cell_at(board, point)] = 1000
        return WIN - board.ply - plies

    def estimate(self):
        """The network's value of the root."""
        return estimate(&self.search.evaluator, &self.search.board)

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        cdef int point = point_of(&self.search.board, move)
        cdef int shortfall = min(self.shortfalls[move], 16 * LOGIT)
        cdef int value = search_root_move(self.search, point, depth, alpha, shortfall, self.guesses[move])
        if not self.search.counters.aborted:
            self.guesses[move] = value
        if not self.search.board.ply and abs(value) < BEST_ESTIMATE:
            value -= CENTRE_PULL * half_steps_to_centre(&self.search.board, move)
        return value

    cdef int line(self, int move, uint16_t* moves) noexcept nogil:
        cdef PatternBoard* board = &self.search.board
        cdef int index, length = 0, point = point_of(board, move)
        while point != NO_POINT:
            moves[length] = cell_at(board, point)
            length += 1
            won = threats_at(board, point, board.side) & FIVES
            play(board, point)
            point = NO_POINT if won else expected_move(self.search)
        for index in reversed(range(length)):
            take_back(board, point_of(board, moves[index]))
        return length


cdef inline int half_steps_to_centre(const PatternBoard* board, int cell) noexcept nogil:
    cdef int row = cell // board.width, column = cell % board.width
    return abs(2 * row + 1 - board.height) + abs(2 * column + 1 - board.width)


cdef int expected_move(SearchState* search) noexcept nogil:
    # As far as the rules, the table or a VCF say. Otherwise NO_POINT.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef Entry entry
    cdef int point
    if list_points(board, board.side, FIVES, points):
        return points[0]
    if list_points(board, 1 - board.side, FIVES, points):
        point = points[0]
        return points[0] if list_blocks(board, points) else point if is_legal(board, point) else NO_POINT
    if probe(search.table, board, &entry) and entry.point != NO_POINT:
        return entry.point
    return point if quick_vcf(board, all_threats(board), &point) else NO_POINT
