"""The exact solver for games with gravity. The includes give the order in which to read it."""

from libc.string cimport memset

from inarow.native.solve.solver cimport Solver, is_open_question
from inarow.native.tt.table cimport NARROW_BUCKET_WORDS, WIDE_BUCKET_WORDS, shallow_table

from inarow.native.solve.gravity.weights import WEIGHTS

include "bitboard.pxi"
include "rules.pxi"
include "weights.pxi"
include "node.pxi"
include "ordering.pxi"
include "search.pxi"


cdef class Kernel(Solver):
    cdef Masks masks
    cdef OrderingWeights weight_sets[WEIGHT_SETS]
    cdef Buckets buckets

    def __cinit__(self, game, table, book):
        cdef const Shape* shape = &self.rules.shape
        lay_out(&self.masks, shape)
        number_lines(&self.masks, game, shape)
        self.weigh(WEIGHTS)
        self.buckets = self.table.claim(self.token, bucket_words(), shape.key_bits)

    def weigh(self, weights):
        """Orders moves by these weights from now on. They are laid out as in weights.py."""
        for index in range(WEIGHT_SETS):
            load_weights(
                &self.weight_sets[index], &self.masks, {name: row[index] for name, row in weights.items()}
            )

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        require(is_open_question(position, guess))
        cdef const Masks* masks = &self.masks
        cdef SearchState search
        memset(&search, 0, sizeof(search))
        search.masks, search.weight_sets = masks, self.weight_sets
        search.book, search.counters = &self.book, counters
        search.tables[0] = self.buckets
        search.tables[1] = shallow_table(self.buckets, bucket_words(), counters.thread)
        if counters.answered != NULL:
            search.busy = self.busy
        cdef Node root
        cdef int score
        set_root(masks, &root, position)
        cdef bits playable = playable_cells(masks, root.own | root.other)
        cdef bits blocks = playable & root.other_threats
        if any_bit(root.safe):
            score = alphabeta(&search, &root, guess)
        else:  # All is lost, but block a threat if there is one.
            tick(counters)
            search.move = first_bit(blocks if any_bit(blocks) else playable)
            score = -win_on(masks, root.ply + 2)
        move[0] = masks.squares[search.move].column
        return score


cdef inline int bucket_words() noexcept nogil:
    return NARROW_BUCKET_WORDS if WORDS == 1 else WIDE_BUCKET_WORDS
