# The prover's table, which threads share without locks. A bucket is four entries. Each is the key's second
# word, and
#
#     | work: 5 | point: 10 | plies: 9 | disproof number: 20 | proof number: 20 |
#
# A number has 15 bits, and 5 that say how far to shift them. The work is the logarithm of the nodes spent.

cdef extern from *:
    const int64_t ENDLESS "(int64_t(1) << 45)"

cdef enum:
    ATTACKER = 0
    DEFENDER = 1
    FIRST_BUCKETS = 1 << 12
    NO_LOG = 32


cdef struct Numbers:
    int64_t to_win[2]  # by role: the proof number and the disproof number
    int plies  # of a proof: the most that the win takes
    int point  # the attacker's best move, or the defender's longest


cdef struct ProofTable:
    uint64_t* words
    uint64_t mask, most_mask  # It starts small, since most questions are, and fresh memory is slow.
    uint64_t filled  # about so many entries
    uint64_t logged_work  # An entry with this much work is copied to the log too, for a resume file.
    void* log  # a bytearray of Logged entries
    Buckets hints  # the engine's own table, for hints.pxi
    uint64_t has_hints


cdef struct Logged:
    uint64_t first_word
    Pair entry


cdef inline uint64_t* proof_bucket(const ProofTable* table, uint64_t first_word) noexcept nogil:
    return table.words + (first_word & load_shared(&table.mask)) * BUCKET_WORDS


cdef inline bint find_numbers(const ProofTable* table, Pair key, Numbers* numbers) noexcept nogil:
    cdef uint64_t* bucket = proof_bucket(table, key.low)
    cdef Pair entry
    cdef int slot
    for slot in range(4):
        entry = load_pair(bucket + 2 * slot)
        if entry.low == key.high and entry.high:
            numbers.to_win = [unpacked(entry.high), unpacked(entry.high >> 20)]
            numbers.plies, numbers.point = entry.high >> 40 & 511, entry.high >> 49 & POINT_MASK
            return True
    return False


cdef inline bint find_proof(const ProofTable* table, Pair key, Numbers* numbers) noexcept nogil:
    return find_numbers(table, key, numbers) and numbers.to_win[ATTACKER] == 0


cdef inline void store_numbers(ProofTable* table, Pair key, Numbers numbers, uint64_t work) noexcept nogil:
    cdef uint64_t fields = (min(work, <uint64_t>31) << 10 | numbers.point) << 9 | numbers.plies & 511
    fields = (fields << 20 | packed(numbers.to_win[DEFENDER])) << 20 | packed(numbers.to_win[ATTACKER])
    cdef Logged record = Logged(key.low, Pair(key.high, fields))
    store_record(table, &record)
    if record.entry.high >> 59 >= load_shared(&table.logged_work):
        with gil:
            (<bytearray>table.log).extend((<char*>&record)[: sizeof(Logged)])


cdef inline void store_record(ProofTable* table, Logged* record) noexcept nogil:
    # In place of the position's own entry, or else of the one that took the least work.
    cdef uint64_t* bucket = proof_bucket(table, record.first_word)
    cdef uint64_t earlier, least = UINT64_MAX, work = record.entry.high >> 59
    cdef Pair entry
    cdef int slot, victim = 0
    for slot in range(4):
        entry = load_pair(bucket + 2 * slot)
        if entry.low == record.entry.low:
            if unpacked(entry.high) == 0:  # A proof stays as it is, since others rest on its plies.
                return
            victim, earlier = slot, entry.high >> 59
            record.entry.high += max(work, earlier) - work << 59
            break
        if entry.high < least:
            victim, least = slot, entry.high
    store_pair(bucket + 2 * victim, record.entry)


cdef void grow(ProofTable* table, Counters* counters) noexcept nogil:
    # Doubles the table while it is over half full. An entry lacks the bits that would say in which half it
    # now belongs, so it is put in both.
    cdef uint64_t index, words, mask = load_shared(&table.mask)
    while mask < table.most_mask and load_shared(&table.filled) > 2 * mask:
        words = (mask + 1) * BUCKET_WORDS
        for index in range(0, words, 2):
            store_pair(table.words + words + index, load_pair(table.words + index))
            if index % 4096 == 0:
                poll(counters)
                if counters.aborted:
                    return
        mask = 2 * mask + 1
        store_shared(&table.mask, max(mask, load_shared(&table.mask)))


cdef inline int packed(int64_t number) noexcept nogil:
    cdef int shift = max(highest_bit(number | 1) - 14, 0)
    return shift << 15 | number >> shift


cdef inline int64_t unpacked(uint64_t bits) noexcept nogil:
    return (bits & 32767) << (bits >> 15 & 31)
