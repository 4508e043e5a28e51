# The form in which depth-limited searches keep values in a Table. Only one thread uses such a table.
#
# A bucket is two entries of two words. The first keeps the deepest search of the current call, and the second
# takes the rest. A hit is certain for keys of up to 86 bits; longer ones hit falsely with odds of
# 2**(b - 85) where the index has b bits: 2**-66 in a table of 16 MB.
#
#     | bits 0 to 63 of the key                                                       |
#     | bits 64 to 85: 22 | age: 6 | depth: 9 | cell: 9 | kind: 2 | 32768 + value: 16 |

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Key, Shape
from inarow.native.core.primitives cimport require
from inarow.native.tt.table cimport Buckets, Table


cdef enum:
    VALUE_BUCKET_WORDS = 4
    NO_CELL = 511
    # The kinds of entry. An exact value is both.
    AT_LEAST = 1
    AT_MOST = 2


cdef struct ValueEntry:
    int value
    int kind
    int cell  # of the best move, or NO_CELL
    int depth


cdef inline Buckets claim_values(Table table, object owner, const Shape* shape) except *:
    # Searches of a small game meet far fewer positions than it has keys, and a small table stays in cache.
    return table.claim(owner, VALUE_BUCKET_WORDS, shape.cells + 2)


cdef inline uint64_t* value_bucket(const Buckets* table, Key key) noexcept nogil:
    return table.words + (key.low & table.mask) * VALUE_BUCKET_WORDS


cdef inline bint value_matches(const uint64_t* slot, Key key) noexcept nogil:
    return slot[0] == key.low and (slot[1] ^ key.high << 42) >> 42 == 0 and slot[1] != 0


cdef inline bint probe_value(const Buckets* table, Key key, ValueEntry* entry) noexcept nogil:
    cdef const uint64_t* slot = value_bucket(table, key)
    if not value_matches(slot, key):
        slot += 2
        if not value_matches(slot, key):
            return False
    cdef uint64_t word = slot[1]
    entry[0] = ValueEntry(<int>(word & 65535) - 32768, word >> 16 & 3, word >> 18 & 511, word >> 27 & 511)
    return True


cdef inline void store_value(const Buckets* table, Key key, ValueEntry entry, unsigned age) noexcept nogil:
    require(-32768 <= entry.value < 32768 and 0 <= entry.depth < 512 and 0 <= entry.cell <= NO_CELL)
    cdef uint64_t* slot = value_bucket(table, key)
    cdef uint64_t fields = ((age & 63) << 9 | entry.depth) << 11 | entry.cell << 2 | entry.kind
    if not value_matches(slot, key):
        if (slot[1] >> 36 & 63) == (age & 63) and <int>(slot[1] >> 27 & 511) > entry.depth:
            slot += 2
        else:
            slot[2], slot[3] = slot[0], slot[1]
    slot[0], slot[1] = key.low, key.high << 42 | fields << 16 | <uint64_t>(32768 + entry.value)


cdef inline int kind_of(int value, int alpha, int beta) noexcept nogil:
    return (AT_LEAST if value > alpha else 0) | (AT_MOST if value < beta else 0)


cdef inline bint settles(ValueEntry entry, int alpha, int beta) noexcept nogil:
    # Does the entry put the value outside the window? One inside it is searched again, to find its line.
    return (entry.kind & AT_LEAST and entry.value >= beta) or (entry.kind & AT_MOST and entry.value <= alpha)
