"""The searches of one position of five in a row, as `inarow._root.searcher.PlaySearcher` describes them."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX, int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from inarow.native.core.control cimport Counters, HelperCounters, Limits, SearchControl, tick
from inarow.native.core.lines cimport MAX_ESTIMATE, WIN
from inarow.native.core.position cimport Board, Position, turn
from inarow.native.core.primitives cimport (
    Pair, avoid_huge_pages, highest_bit, load_pair, load_shared, lowest_bit, map_pages, popcount, prefetch,
    require, store_pair, store_shared, unmap_pages
)
from inarow.native.play.base cimport BaseSearcher
from inarow.native.solve.solver cimport ThreatSearch
from inarow.native.tt.table cimport Buckets
from inarow.native.tt.values cimport AT_LEAST, AT_MOST, kind_of

from functools import cache
from pathlib import Path
from threading import Thread

from inarow._core.limits import MAX_NODES, Interrupted
from inarow.errors import OptionError
from inarow.native.tt.pages import bring_in, use_small_pages


cdef enum:
    PLY = 16  # Depth counts sixteenths of a ply.
    SOLO_NODES = 1000  # A shorter search starts no threads.
    BYTES_A_SECOND = 32 << 20  # A search fills less of a table than this.
    CENTRE_PULL = 6  # The network's values of the central first moves differ by less than its noise.

include "line_classes.pxi"
include "board.pxi"
include "renju.pxi"
include "moves.pxi"
include "vcf.pxi"
include "evaluation.pxi"
include "table.pxi"
include "search.pxi"
include "state.pxi"
include "helpers.pxi"
include "threats.pxi"
include "forced_wins.pxi"


cdef class Kernel(BaseSearcher):
    """Serves one game."""

    cdef list states  # the calling thread's, and each helper's
    cdef SearchState* search
    cdef Buckets buckets
    cdef size_t resident_bytes  # Only this much of the table is in memory, and so in use.
    cdef int threads
    cdef bint may_share
    cdef int shortfalls[MOST_POINTS]  # of the root's moves in the policy, by cell
    cdef int guesses[MOST_POINTS]  # their latest values

    def __cinit__(self, game, table, control, solvers, int threads):
        self.threads, self.states = threads, [State(game)]
        self.search = (<State>self.states[0]).search
        self.buckets = self.table.claim(None, BUCKET_WORDS, self.rules.shape.cells + 1)
        use_small_pages(table)
        self.search.table, self.search.counters = &self.buckets, &self.control.counters

    cdef void start(self, bint sees_threats) noexcept nogil:
        cdef SearchState* search = self.search
        cdef PatternBoard* board = &search.board
        cdef int[MOST_POINTS] moves
        cdef int index, cell, point
        set_stones(board, &self.position)
        search.age, search.sees_threats = search.age + 1, sees_threats
        memset(search.history, 0, sizeof(search.history))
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

    def allow(self, double seconds, uint64_t nodes):
        cdef int bits
        BaseSearcher.allow(self, seconds, nodes)
        self.may_share = self.threads > 1 and nodes == MAX_NODES
        if self.resident_bytes < min(self.table.used_bytes, max(seconds, 0.1) * BYTES_A_SECOND):
            self.resident_bytes = bring_in(self.table, self.resident_bytes, min(seconds / 16, 0.02))
            bits = highest_bit(self.resident_bytes // (8 * BUCKET_WORDS))
            store_shared(&self.buckets.mask, (1ULL << bits) - 1)

    def winning_moves(self, int player):
        cdef int[MOST_POINTS] points
        cdef int index, count = list_points(&self.search.board, player - 1, FIVES, points)
        return [cell_at(&self.search.board, points[index]) for index in range(count)]

    cdef int rate_move(self, int move) noexcept nogil:
        return -self.shortfalls[move]

    def estimate(self):
        """The network's value of the root."""
        return estimate(&self.search.evaluator, &self.search.board)

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        cdef int point = point_of(&self.search.board, move)
        cdef int shortfall = min(self.shortfalls[move], 16 * LOGIT)
        self.control.counters.next_poll = 0
        cdef int value = search_root_move(self.search, point, depth, alpha, shortfall, self.guesses[move])
        if not self.control.counters.aborted:
            self.guesses[move] = value
        if not self.search.board.ply and abs(value) < BEST_ESTIMATE:
            value -= CENTRE_PULL * half_steps_to_centre(&self.search.board, move)
        return value

    def search_move(self, int move, int depth, int alpha):
        if self.may_share and self.control.counters.nodes > SOLO_NODES and not self.control.helpers:
            self.start_helpers()
        value = BaseSearcher.search_move(self, move, depth, alpha)
        self.control.raise_error()
        return value

    def line(self, int move):
        cdef PatternBoard* board = &self.search.board
        cdef int point = point_of(board, move)
        points = []
        while point != NO_POINT:
            points.append(point)
            won = threats_at(board, point, board.side) & FIVES
            play(board, point)
            point = NO_POINT if won else expected_move(self.search)
        for point in reversed(points):
            take_back(board, point)
        return [cell_at(board, point) for point in points]

    def null_window(self, int move, int guess):
        self.control.dismiss_helpers()  # The solver has threads of its own.
        return BaseSearcher.null_window(self, move, guess)

    cdef int start_helpers(self) except -1:
        cdef State state
        self.states += [State(self.rules.game) for _ in range(self.threads - len(self.states))]
        for state in self.states[1:]:
            state.search.board, state.search.table = self.search.board, &self.buckets
            state.search.age, state.search.sees_threats = self.search.age, True
            try:
                Thread(target=Helper(self.control, state).run, name="inarow", daemon=True).start()
            except RuntimeError:  # The system has no more threads.
                break
        return 0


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
