# The engine's table, which threads share without locks. A bucket is four entries in one cache line, and an
# entry is two words that move as one. The bucket comes from one word of the key and the check is the other,
# so a probe hits falsely with odds of 2**-62.
#
#     | the key's second word                                                                           |
#     | age: 4 | depth: 11 | point: 10 | kind: 2 | fall: 4 | rise: 4 | the estimate: 13 | the value: 16 |

cdef enum:
    BUCKET_WORDS = 8
    DEEPEST = 2047
    PROOF_WORTH = 4 * PLY  # the depth that a proof counts as having beyond its own


cdef struct Entry:
    int value, kind, depth
    int point  # of the best move, or NO_POINT
    Estimate estimate  # the network's


cdef inline uint64_t* bucket_of(const Buckets* table, const PatternBoard* board) noexcept nogil:
    return table.words + (board.key[0] & table.mask) * BUCKET_WORDS


cdef inline bint probe(const Buckets* table, const PatternBoard* board, Entry* entry) noexcept nogil:
    cdef uint64_t* bucket = bucket_of(table, board)
    cdef Pair slot
    cdef int index
    for index in range(4):
        slot = load_pair(bucket + 2 * index)
        if slot.low == board.key[1] and slot.high:
            entry.value, entry.kind, entry.point = <int16_t>slot.high, kind_in(slot), slot.high >> 39 & 1023
            entry.estimate.value = (slot.high >> 16 & 8191) - 4096
            entry.estimate.fall, entry.estimate.rise = slot.high >> 33 & 15, slot.high >> 29 & 15
            entry.depth = depth_in(slot)
            return True
    return False


cdef inline void store(const Buckets* table, const PatternBoard* board, Entry entry, int age) noexcept nogil:
    # Replaces the position's own entry, or else the shallowest, counting each earlier call as two plies.
    cdef uint64_t* bucket = bucket_of(table, board)
    cdef Pair slot
    cdef int index, worth, victim = 0, least = DEEPEST + 1
    for index in range(4):
        slot = load_pair(bucket + 2 * index)
        worth = depth_in(slot) - 2 * PLY * (age - <int>(slot.high >> 60) & 15) - (not slot.high) * DEEPEST
        worth += PROOF_WORTH * is_proof(<int16_t>slot.high, kind_in(slot))
        if slot.low == board.key[1]:
            victim = index
            break
        if worth < least:
            victim, least = index, worth
    cdef uint64_t fields = ((age & 15) << 11 | min(max(entry.depth, 0), <int>DEEPEST)) << 10 | entry.point
    fields = ((fields << 2 | entry.kind) << 4 | entry.estimate.fall) << 4 | entry.estimate.rise
    fields = (fields << 13 | entry.estimate.value + 4096) << 16 | <uint16_t>entry.value
    store_pair(bucket + 2 * victim, Pair(board.key[1], fields))


cdef inline int depth_in(Pair slot) noexcept nogil:
    return slot.high >> 49 & DEEPEST


cdef inline int kind_in(Pair slot) noexcept nogil:
    return slot.high >> 37 & 3


cdef inline bint is_proof(int value, int kind) noexcept nogil:
    return (value > MAX_ESTIMATE and kind & AT_LEAST) or (value < -MAX_ESTIMATE and kind & AT_MOST)
