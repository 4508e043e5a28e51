"""The exact solver for games with gravity. The includes give the order in which to read it."""

from libc.string cimport memset

from inarow.native.solve.solver cimport Solver
from inarow.native.tt.table cimport NARROW_BUCKET_WORDS, WIDE_BUCKET_WORDS, corner_of

from inarow.native.solve.gravity.weights import WEIGHTS

include "bitboard.pxi"
include "rules.pxi"
include "weights.pxi"
include "node.pxi"
include "ordering.pxi"
include "search.pxi"


cdef class Kernel(Solver):
    cdef Grid grid
    cdef Taste tastes[TASTES]
    cdef Buckets buckets

    def __cinit__(self, game, table, book):
        cdef const Shape* shape = &self.rules.shape
        lay_out(&self.grid, shape)
        number_lines(&self.grid, game, shape)
        self.weigh(WEIGHTS)
        self.buckets = self.table.claim(self.token, bucket_words(), shape.key_bits)

    def weigh(self, weights):
        """Orders moves by these weights from now on. They are laid out as in weights.py."""
        for index in range(TASTES):
            acquire(&self.tastes[index], &self.grid, {name: row[index] for name, row in weights.items()})

    cdef int probe(self, const Position* position, int guess, int* move, Meter* meter) noexcept nogil:
        cdef const Grid* grid = &self.grid
        cdef Search search
        memset(&search, 0, sizeof(search))
        search.grid, search.tastes, search.book, search.meter = grid, self.tastes, &self.book, meter
        search.tables[0], search.tables[1] = self.buckets, corner_of(self.buckets, bucket_words(), meter.seat)
        if meter.race_over != NULL:
            search.marks = self.marks
        cdef Node root
        cdef int score
        set_root(grid, &root, position)
        cdef bits playable = playable_cells(grid, root.own | root.other)
        cdef bits blocks = playable & root.other_threats
        if any_bit(root.safe):
            score = alphabeta(&search, &root, guess)
        else:  # All is lost, but block a threat if there is one.
            tick(meter)
            search.move = first_bit(blocks if any_bit(blocks) else playable)
            score = -win_on(grid, root.ply + 2)
        move[0] = grid.squares[search.move].column
        return score


cdef inline int bucket_words() noexcept nogil:
    return NARROW_BUCKET_WORDS if WORDS == 1 else WIDE_BUCKET_WORDS
