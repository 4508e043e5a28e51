"""Null-window alpha-beta over per-line stone counts."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from inarow.native._board cimport MAX_CELLS, Key, Position, canonical_key, lift, place, win_score
from inarow.native._solver cimport NO_MOVE, Solver, book_find
from inarow.native._table cimport WIDE_BUCKET_WORDS, Bounds, Buckets, wide_find, wide_store, work_of
from inarow.native._watch cimport Meter, tick

from inarow import _geometry


cdef enum:
    MAX_LINES = 1482
    MAX_THROUGH = 40


cdef struct State:
    Position position
    uint8_t counts[2][MAX_LINES]
    Meter* meter


cdef class Kernel(Solver):
    cdef Buckets buckets
    cdef uint8_t degree[MAX_CELLS]
    cdef uint16_t through[MAX_CELLS][MAX_THROUGH]

    def __cinit__(self, game, table, book):
        self.buckets = self.table.claim(self.token, WIDE_BUCKET_WORDS, self.rules.shape.key_bits)
        for index, line in enumerate(_geometry.lines(game)):
            for cell in line:
                self.through[cell][self.degree[cell]] = index
                self.degree[cell] += 1

    cdef int probe(self, const Position* position, int guess, int* move, Meter* meter) noexcept nogil:
        cdef State state
        cdef int cell, score, stone, bar
        state.position, state.meter = position[0], meter
        memset(state.counts, 0, sizeof(state.counts))
        for cell in range(position.shape.cells):
            if position.cells[cell]:
                self.count(&state, cell, position.cells[cell] - 1, 1)
        for stone in range(position.ply + 3, position.ply + 7):  # Quick wins first.
            score = win_score(position.shape, stone)
            bar = max(score - 1, guess) if (stone - position.ply) & 1 else min(-score, guess)
            score = self.refute(&state, bar, move, True)
            if (score > bar and bar >= guess) or (score <= bar <= guess):
                return score
        return self.refute(&state, guess, move, True)

    cdef void count(self, State* state, int cell, int side, int change) noexcept nogil:
        cdef int i
        for i in range(self.degree[cell]):
            state.counts[side][self.through[cell][i]] += change

    cdef int refute(self, State* state, int guess, int* move, bint root) noexcept nogil:
        cdef Position* position = &state.position
        cdef int side = position.ply & 1, k = position.shape.k, ply = position.ply
        cdef int[MAX_CELLS] order
        cdef int cell, i, own, other, weight, score, reply, moves = 0, threats = 0, block = 0
        cdef int own_need = MAX_CELLS, other_need = MAX_CELLS
        move[0] = NO_MOVE
        if tick(state.meter):
            return 0
        for cell in range(position.shape.cells):
            if position.cells[cell]:
                continue
            weight = 0
            move[0] = cell
            for i in range(self.degree[cell]):
                own = state.counts[side][self.through[cell][i]]
                other = state.counts[1 - side][self.through[cell][i]]
                if not other:
                    own_need = min(own_need, k - own)
                    weight += 1 << max(0, 12 - 2 * (k - own))
                if not own:
                    other_need = min(other_need, k - other)
                    weight += 1 << max(0, 12 - 2 * (k - other))
                    if other == k - 1 and (not threats or block != cell):
                        threats, block = threats + 1, cell
            if weight:
                order[moves] = weight << 9 | cell
                moves += 1
        if threats > 1:
            return -win_score(position.shape, ply + 2)
        if threats:
            moves, order[0], move[0] = 1, block, block
        cdef Bounds bounds
        cdef Key key = canonical_key(position)
        state.meter.table_probes += 1
        state.meter.table_hits += wide_find(&self.buckets, key, &bounds)
        if ply <= self.book.depth and book_find(&self.book, key, &score):
            bounds = Bounds(score, score)
        bounds.upper = min(bounds.upper, max(0, win_score(position.shape, ply + 2 * own_need - 1)))
        bounds.lower = max(bounds.lower, -max(0, win_score(position.shape, ply + 2 * max(other_need, 2))))
        if bounds.upper <= guess:
            return bounds.upper
        if bounds.lower > guess and not (root and moves):
            return bounds.lower

        cdef uint64_t start = state.meter.nodes
        cdef int best = -MAX_CELLS, top
        while moves and best <= guess:
            top = 0
            for i in range(moves):
                if order[i] > order[top]:
                    top = i
            cell = order[top] & 511
            moves -= 1
            order[top] = order[moves]
            place(position, cell, side + 1)
            self.count(state, cell, side, 1)
            score = -self.refute(state, -guess - 1, &reply, False)
            self.count(state, cell, side, -1)
            lift(position, cell)
            if state.meter.aborted:
                return 0
            if score > best:
                best, move[0] = score, cell
        if best > guess:
            state.meter.cutoffs += 1
            bounds.lower = best
        else:
            bounds.upper = best
        wide_store(&self.buckets, key, bounds, work_of(state.meter.nodes - start))
        return best
