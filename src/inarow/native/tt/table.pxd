# The transposition table: memory of a fixed size, and the two forms in which solvers keep bounds there.
#
# A bucket is two entries. The first keeps whichever position cost the most work, and the second takes the
# rest. Threads share the table without locks. Bounds are stored so that a zeroed entry says nothing.
#
# A narrow entry is one word, so it cannot tear. It serves only where the bucket's index and the check
# together cover the whole key, so a hit is certain.
#
#     | check: the key's top 47 bits | work: 5 | 32 + lower: 6 | 32 - upper: 6 |
#
# A wide entry is two words, moved by one atomic instruction, so it cannot tear either. A hit is certain for
# keys of up to 105 bits. Longer keys in one bucket already agree in the b bits of its index, and it has two
# entries, so a probe hits falsely with odds of 2**(b - 104): 2**-83 in a table of 64 MB.
#
#     | bits 0 to 63 of the key                                                   |
#     | bits 64 to 104 of the key: 41 | work: 5 | 256 + lower: 9 | 256 - upper: 9 |

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Key
from inarow.native.core.primitives cimport (
    Pair, highest_bit, load_pair, load_shared, require, store_pair, store_shared
)


cdef enum:
    NARROW_BUCKET_WORDS = 2
    WIDE_BUCKET_WORDS = 4
    NARROW_CHECK_BITS = 47
    MOST_ANNEX_BYTES = 1 << 22


cdef struct Buckets:
    uint64_t* words
    uint64_t mask  # the number of buckets, less 1
    int check_shift  # narrow entries: how many of the key's low bits the check leaves to the index


cdef struct Bounds:
    int lower
    int upper


cdef class Table:
    cdef uint64_t* words
    cdef readonly size_t used_bytes  # of the buckets
    cdef readonly size_t mapped_bytes  # of all the parts, and of any annex after them
    cdef size_t annex_bytes
    cdef readonly size_t size  # in bytes, a power of two
    cdef readonly object owner  # the token of whoever claimed it last

    # Empties the table, and lays it out for a new owner and keys of this width. Earlier Buckets go stale.
    # An annex is for what only steers a search, and is emptied with the buckets.
    # With two parts, the buckets get only the first half, and the second is the owner's to lay out.
    cdef Buckets claim(
        self, object owner, int bucket_words, int key_bits, bint has_annex=*, int parts=*
    ) except *


cdef inline int work_of(uint64_t nodes) noexcept nogil:
    return min(highest_bit(nodes | 1), 31)


cdef inline uint64_t* narrow_bucket(const Buckets* table, uint64_t key) noexcept nogil:
    return table.words + (key & table.mask) * NARROW_BUCKET_WORDS


cdef inline bint narrow_probe(const Buckets* table, uint64_t key, Bounds* bounds) noexcept nogil:
    # Sets the bounds whether or not the key is found.
    cdef uint64_t* bucket = narrow_bucket(table, key)
    cdef uint64_t check = key >> table.check_shift
    cdef uint64_t first = load_shared(bucket), second = load_shared(bucket + 1)
    # Masks, not branches: whether a probe hits is too hard to predict.
    cdef uint64_t entry = first & -<uint64_t>(first >> 17 == check)
    entry |= second & -<uint64_t>((second >> 17 == check) & (entry == 0))
    bounds.lower, bounds.upper = <int>(entry >> 6 & 63) - 32, 32 - <int>(entry & 63)
    return entry != 0


cdef inline void narrow_store(const Buckets* table, uint64_t key, Bounds bounds, int work) noexcept nogil:
    require(-32 <= bounds.lower < 32 and -32 < bounds.upper <= 32 and 0 <= work < 32)
    require(key >> table.check_shift >> NARROW_CHECK_BITS == 0)
    require(table.mask + 1 >> table.check_shift != 0)
    cdef uint64_t* bucket = narrow_bucket(table, key)
    cdef uint64_t check = key >> table.check_shift, first = load_shared(bucket)
    cdef int first_work = first >> 12 & 31
    cdef bint same = first >> 17 == check
    cdef uint64_t entry = check << 17 | <uint64_t>((32 + bounds.lower) << 6 | (32 - bounds.upper))
    if same:
        store_shared(bucket, entry | <uint64_t>max(work, first_work) << 12)
    elif work >= first_work:
        store_shared(bucket, entry | <uint64_t>work << 12)
        store_shared(bucket + 1, first)
    else:
        store_shared(bucket + 1, entry | <uint64_t>work << 12)


cdef inline uint64_t* wide_bucket(const Buckets* table, Key key) noexcept nogil:
    return table.words + (key.low & table.mask) * WIDE_BUCKET_WORDS


cdef inline bint wide_matches(Pair entry, Key key) noexcept nogil:
    return (entry.low ^ key.low) | (entry.high ^ key.high << 23) >> 23 == 0


cdef inline bint wide_probe(const Buckets* table, Key key, Bounds* bounds) noexcept nogil:
    # Sets the bounds whether or not the key is found.
    cdef uint64_t* bucket = wide_bucket(table, key)
    cdef Pair first = load_pair(bucket), second = load_pair(bucket + 2)
    cdef uint64_t word = first.high & -<uint64_t>wide_matches(first, key)
    word |= second.high & -<uint64_t>(wide_matches(second, key) & (word == 0))
    bounds.lower, bounds.upper = <int>(word >> 9 & 511) - 256, 256 - <int>(word & 511)
    return word != 0


cdef inline void wide_store(const Buckets* table, Key key, Bounds bounds, int work) noexcept nogil:
    require(-256 <= bounds.lower < 256 and -256 < bounds.upper <= 256 and 0 <= work < 32)
    cdef uint64_t* slot = wide_bucket(table, key)
    cdef Pair entry = load_pair(slot)
    cdef int first_work = entry.high >> 18 & 31
    if wide_matches(entry, key):
        work = max(work, first_work)
    elif work >= first_work:
        store_pair(slot + 2, entry)
    else:
        slot += 2
    entry.low = key.low
    entry.high = key.high << 23 | <uint64_t>(work << 18 | (256 + bounds.lower) << 9 | (256 - bounds.upper))
    store_pair(slot, entry)


cdef inline Buckets inner_table(Buckets table, int bucket_words, uint64_t words, int place) noexcept nogil:
    # A small table inside the large one: another for each place, while there is room. Its start is a
    # multiple of its size, and its index still covers the bits that the check leaves out. So wherever any
    # of the tables puts an entry, the bucket and the check still spell its key, and they can overlap safely.
    cdef uint64_t count = words // bucket_words
    if bucket_words == NARROW_BUCKET_WORDS:
        count = max(count, <uint64_t>1 << table.check_shift)
    table.words += (place * count & table.mask) * bucket_words
    table.mask &= count - 1
    return table
