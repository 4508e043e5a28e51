# What the root asks of a selective search. Values are for the root's side to move.

from libc.stdint cimport uint16_t

from inarow.native.core.control cimport Counters
from inarow.native.core.position cimport Position, Rules
from inarow.native.tt.table cimport Buckets, Table


cdef class Searcher:
    # Searcher(game, table) serves one game, with a table that it shares only with its own helpers.
    cdef readonly Rules rules
    cdef readonly Table table
    cdef readonly int spread  # of its estimates, relative to the general evaluation's
    cdef Buckets buckets
    cdef size_t fitted_bytes

    cdef int claim_table(self, int bucket_words, int key_bits) except -1
    # Starts on a position of the game that is not over.
    cdef void start(self, const Position* position, bint sees_threats, Counters* counters) noexcept nogil
    # How good a move looks without any search.
    cdef int rate_move(self, int move) noexcept nogil
    # Without searching: writes a logit for each move, legal or not, and returns the position's value. That
    # means nothing if either side could win at once.
    cdef int appraise(self, float* logits) noexcept nogil
    # The value of a move that does not win at once, if that is above alpha, and otherwise an upper bound.
    # A win by the game's n-th stone is worth WIN - n. A win above alpha is proven, and so is any loss,
    # though either may come sooner than it says.
    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil
    # Writes the play that `value_move` expects, from this move on, and returns its length.
    cdef int line(self, int move, uint16_t* moves) noexcept nogil
