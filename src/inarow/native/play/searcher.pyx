"""The native searches of one position, as `inarow._root.searcher.Mind` describes them."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset
from libcpp.algorithm cimport partial_sort, sort

from inarow.native.core.position cimport (
    MAX_CELLS, MAX_SIDE, Board, Key, Position, Rules, Shape, canonical_key, cell_of, key_xor, place,
    rules_of, turn
)
from inarow.native.core.lines cimport MAX_ESTIMATE, MAX_LINES, TALLY_BASE, WIN, Grid, Lines, grid_of
from inarow.native.tt.values cimport (
    AT_LEAST, AT_MOST, NO_CELL, NOTE_BUCKET_WORDS, Note, claim_notes, find_note, kind_of, note_bucket,
    settles, store_note
)
from inarow.native.solve.solver cimport Proof, Solver, book_find, plain_bounds
from inarow.native.tt.table cimport Buckets, Table
from inarow.native.core.control cimport Meter, Watch, limit_nodes, tick
from inarow.native.core.primitives cimport clock_seconds, highest_bit, load_shared, prefetch

from inarow._root.searcher import Interrupted
from inarow.native.tt.pages import bring_in, use_small_pages

include "patterns.pxi"
include "evaluation.pxi"


cdef enum:
    CELL_BITS = 9
    CELL_MASK = (1 << CELL_BITS) - 1


cdef struct Thought:
    Field field
    Network network
    Buckets table
    unsigned age
    Meter* meter
    bint sees_threats
    int budget  # the nodes that the threat search under way has left
    int killers[MAX_CELLS + 1]  # by ply: the cell of the last move to cause a cutoff


include "vct.pxi"
include "search.pxi"


cdef class Mind:
    """Serves one game, with a table that is its alone."""

    cdef readonly Rules rules
    cdef readonly Table table
    cdef Grid grid
    cdef Watch watch
    cdef Thought* thought
    cdef Position position
    cdef object solvers
    cdef Solver solver  # None until the spell that `allow` began needs it
    cdef size_t resident_bytes  # Only this much of the table is in memory, and so in use.

    def __cinit__(self, game, Table table not None, Watch watch not None, solvers, network):
        self.rules, self.table, self.watch, self.solvers = rules_of(game), table, watch, solvers
        self.grid = grid_of(self.rules)
        self.thought = <Thought*>calloc(1, sizeof(Thought))
        if not self.thought:
            raise MemoryError
        self.thought.table = claim_notes(table, None, &self.rules.shape)
        use_small_pages(table)
        self.thought.meter, self.thought.network = &watch.meter, network

    def __dealloc__(self):
        free(self.thought)

    def take_up(self, Board board not None, bint sees_threats):
        """Starts on a position of the game that is not over."""
        cdef Thought* thought = self.thought
        cdef Field* field = &thought.field
        cdef int cell
        self.position = board.checked()[0]
        self.position.shape = &self.rules.shape
        memset(field, 0, sizeof(Field))
        lay_out(field, &self.rules.shape, &self.grid.lines)
        for cell in range(field.shape.cells):
            if self.position.cells[cell]:
                shift_stone(field, cell, self.position.cells[cell] - 1, 1)
        field.ply = self.position.ply
        memset(thought.killers, -1, sizeof(thought.killers))
        thought.age += 1
        thought.sees_threats = sees_threats

    @property
    def stopped(self):
        return load_shared(&self.watch.limits.stopped) != 0

    def read(self):
        return self.watch.read()

    def allow(self, double seconds, uint64_t nodes):
        self.watch.limits.deadline = clock_seconds() + seconds
        limit_nodes(&self.watch.meter, nodes)
        self.solver = None
        if self.resident_bytes < self.table.used_bytes:
            self.resident_bytes = bring_in(self.table, self.resident_bytes, seconds / 8)
            buckets = self.resident_bytes // (8 * NOTE_BUCKET_WORDS)
            self.thought.table.mask = (1ULL << highest_bit(buckets)) - 1

    def winning_moves(self, int player):
        cdef const Field* field = &self.thought.field
        cdef int move
        return [
            move
            for move in range(field.shape.move_count)
            if cell_for(field, move) >= 0 and field.words[player - 1][cell_for(field, move)] & WINS
        ]

    def promise(self, int move):
        cdef const Field* field = &self.thought.field
        cdef int cell = cell_for(field, move), above = cell - field.shape.width
        if field.shape.gravity and above >= 0 and field.words[1 - (field.ply & 1)][above] & WINS:
            return -1
        return heat_of(field, cell)

    def features(self):
        """What the network would be shown, or None where a move is forced and so it is never asked."""
        cdef const Field* field = &self.thought.field
        cdef Features features
        cdef int cell
        if count_wins(field, 0, &cell) or count_wins(field, 1, &cell):
            return None
        take_survey(field, &features)
        return features.values

    def weigh(self, int move, int depth, int alpha):
        cdef int value
        self.watch.meter.next_poll = 0
        with nogil:
            value = weigh(self.thought, cell_for(&self.thought.field, move), depth, alpha)
        self.check()
        return value

    def line(self, int move):
        cdef Field field = self.thought.field
        cdef Note note
        cdef int cell
        moves = [move]
        play(&field, cell_for(&field, move))
        while not count_wins(&field, field.ply & 1, &cell):
            if not count_wins(&field, 1 - (field.ply & 1), &cell):
                if not find_note(&self.thought.table, field.key, &note) or note.cell == NO_CELL:
                    return moves
                cell = note.cell
            moves.append(cell % field.shape.move_count)
            play(&field, cell)
        return [*moves, cell % field.shape.move_count]

    def book_score(self):
        cdef int score
        if self.solvers.has_book and look_up(<Solver?>self.solvers.starter, &self.position, &score):
            return score

    def probe(self, int move, int guess):
        cdef Position child = self.position
        cdef Meter* meter = &self.watch.meter
        cdef int score, reply
        place(&child, cell_of(&child, move), turn(&child))
        if self.solvers.has_book and look_up(<Solver?>self.solvers.starter, &child, &score):
            return -score
        meter.next_poll = 0
        tick(meter)
        self.check()
        cdef Proof known = plain_bounds(&child, False)
        if -known.upper > guess or -known.lower <= guess:
            return -known.upper if -known.upper > guess else -known.lower
        if self.solver is None:
            self.solver = <Solver?>self.solvers.for_spell(self.watch.limits.deadline - clock_seconds())
        child.shape = &self.solver.rules.shape
        with nogil:
            score = self.solver.probe(&child, -guess - 1, &reply, meter)
        self.check()
        return -score

    cdef int check(self) except -1:
        if self.watch.meter.aborted:
            self.watch.raise_error()
            raise Interrupted
        return 0


cdef inline bint look_up(Solver solver, const Position* position, int* score) noexcept:
    return position.ply <= solver.book.depth and book_find(&solver.book, canonical_key(position), score)
