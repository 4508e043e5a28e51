"""The base of the selective searches."""

from inarow.native.core.position cimport Board, rules_of
from inarow.native.core.primitives cimport avoid_huge_pages, highest_bit

cdef double BYTES_A_SECOND = 96 << 20  # A search fills less of a table than this.


cdef class Searcher:
    def __cinit__(self, game, Table table not None, *_):
        self.rules, self.table, self.spread = rules_of(game), table, 1

    cdef int claim_table(self, int bucket_words, int key_bits) except -1:
        self.buckets = self.table.claim(None, bucket_words, key_bits)
        avoid_huge_pages(self.table.words, self.table.used_bytes)  # A fresh one can take milliseconds.
        return 0

    def fit_table(self, double seconds):
        """Uses only as much of the table as such a search can fill, since each page takes time to touch."""
        cdef size_t wanted = <size_t>min(max(seconds, 0.1) * BYTES_A_SECOND, <double>self.table.used_bytes)
        cdef size_t bucket_bytes = (self.fitted_bytes or self.table.used_bytes) // (self.buckets.mask + 1)
        wanted = max(<size_t>1 << highest_bit(wanted), self.fitted_bytes)
        self.buckets.mask = wanted // bucket_bytes - 1
        self.fitted_bytes = wanted

    def set_root(self, Board root not None):
        """For fitting and tests, which look at a position without searching it."""
        cdef Position position = root.checked()[0]
        position.shape = &self.rules.shape
        self.start(&position, False, NULL)

    cdef void start(self, const Position* position, bint sees_threats, Counters* counters) noexcept nogil:
        pass

    cdef int rate_move(self, int move) noexcept nogil:
        return 0

    cdef int appraise(self, float* logits) noexcept nogil:
        return 0

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        return 0

    cdef int line(self, int move, uint16_t* moves) noexcept nogil:
        return 0
