"""A solver's costliest entries, copied out of its table and back in.

A record is two words in the machine's byte order. For a wide entry they are the entry. For a narrow one they
are the whole key and the entry, so a record fits a table of any size.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from inarow.native.core.position cimport Key, Rules, Shape
from inarow.native.core.primitives cimport Pair, load_pair, load_shared
from inarow.native.tt.table cimport (
    NARROW_BUCKET_WORDS, NARROW_CHECK_BITS, WIDE_BUCKET_WORDS, Bounds, Buckets, Table, narrow_store,
    wide_store
)

cdef enum:
    SEEN_BITS = 27

RECORD_BYTES = sizeof(Pair)


def shape_bytes(Rules rules not None):
    """All that a solver knows of its game but the lines: its size, rule, symmetries and keys."""
    return (<char*>&rules.shape)[: sizeof(Shape)]


@cython.final
cdef class Records:
    """Serves until the table is next claimed. Other threads may be searching."""

    cdef Table table
    cdef Buckets buckets
    cdef bint narrow
    cdef bytearray seen  # A Bloom filter of the records so far. A false hit only leaves one out.

    def __cinit__(self, Table table not None, bint narrow, int key_bits):
        cdef size_t bucket_bytes = 8 * (NARROW_BUCKET_WORDS if narrow else WIDE_BUCKET_WORDS)
        self.table, self.narrow, self.seen = table, narrow, bytearray(1 << SEEN_BITS - 3)
        self.buckets = Buckets(
            table.words, table.used_bytes // bucket_bytes - 1, max(key_bits - NARROW_CHECK_BITS, 0)
        )

    def fresh(self, int least_work):
        """The entries that cost at least 2**least_work nodes, but for those given out or taken in before."""
        cdef bytearray found = bytearray()
        cdef uint64_t slot
        cdef Pair record
        least_work = max(least_work, 1)  # An empty slot has none.
        for slot in range(2 * (self.buckets.mask + 1)):
            if self.narrow and load_shared(self.buckets.words + slot) >> 12 & 31 < <uint64_t>least_work:
                continue
            record = self.record_at(slot)
            if self.work_in(record) >= least_work and self.is_new(record):
                found += (<char*>&record)[: sizeof(Pair)]
        return bytes(found)

    def restore(self, bytes records not None):
        cdef size_t index
        cdef Pair record
        for index in range(<size_t>len(records) // sizeof(Pair)):
            memcpy(&record, <const char*>records + index * sizeof(Pair), sizeof(Pair))
            self.is_new(record)
            if self.narrow:
                narrow_store(&self.buckets, record.low, self.bounds_in(record), self.work_in(record))
            else:
                wide_store(
                    &self.buckets, Key(record.low, record.high >> 23), self.bounds_in(record),
                    self.work_in(record),
                )

    cdef inline Pair record_at(self, uint64_t slot) noexcept:
        if not self.narrow:
            return load_pair(self.buckets.words + 2 * slot)
        # The index holds the bits that the check leaves out, in an inner table too.
        cdef Pair record
        cdef int shift = self.buckets.check_shift
        record.high = load_shared(self.buckets.words + slot)
        record.low = record.high >> 17 << shift | slot >> 1 & (<uint64_t>1 << shift) - 1
        return record

    cdef inline int work_in(self, Pair record) noexcept:
        return record.high >> (12 if self.narrow else 18) & 31

    cdef inline Bounds bounds_in(self, Pair record) noexcept:
        if self.narrow:
            return Bounds(<int>(record.high >> 6 & 63) - 32, 32 - <int>(record.high & 63))
        return Bounds(<int>(record.high >> 9 & 511) - 256, 256 - <int>(record.high & 511))

    cdef inline bint is_new(self, Pair record) noexcept:
        cdef uint64_t odd = 0x9E3779B97F4A7C15ULL
        cdef uint64_t bit = (record.low ^ record.high * odd) * odd >> 64 - SEEN_BITS
        cdef unsigned char* byte = <unsigned char*>self.seen + (bit >> 3)
        cdef bint new = byte[0] >> (bit & 7) & 1 == 0
        byte[0] |= 1 << (bit & 7)
        return new
