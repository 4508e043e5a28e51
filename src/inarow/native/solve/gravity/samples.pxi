# Samples of searched nodes, on which fitting/solver_network.py trains the network.

cdef enum:
    LEAST_SAMPLED_HORIZON = 20
    EXPLORED_HORIZON = 17
    EXPLORED_ONE_IN = 20
    ALWAYS_SAMPLED_HORIZON = 27  # Below this, where nodes are more, half as many are kept every two plies.


cdef struct Sample:
    uint64_t own[2]
    uint64_t other[2]
    int guess, score
    uint64_t nodes


cdef struct Samples:
    Sample* next
    Sample* end


cdef inline uint64_t dice(const Node* node, int guess) noexcept nogil:
    return (node.key.low + <uint64_t>guess) * 0x9E3779B97F4A7C15ULL >> 32


cdef void keep_sample(
    const SearchState* search, const Node* node, int guess, int horizon, int score, uint64_t nodes
) noexcept nogil:
    cdef Samples* samples = search.samples
    if horizon < LEAST_SAMPLED_HORIZON or samples.next == samples.end:
        return
    if dice(node, guess) >> 16 & ((1 << max(ALWAYS_SAMPLED_HORIZON - horizon, 0) // 2) - 1):
        return
    write_stones(search.masks, node.own, samples.next.own)
    write_stones(search.masks, node.other, samples.next.other)
    samples.next.guess, samples.next.score, samples.next.nodes = guess, score, nodes
    samples.next += 1


cdef void write_stones(const Masks* masks, bits stones, uint64_t* words) noexcept nogil:
    # With the spare bits, whichever kernel found them.
    cdef int bit
    while any_bit(stones):
        bit = first_bit(stones)
        stones ^= single_bit(bit)
        bit += masks.squares[bit].column if PACKED else 0
        if bit < 128:
            words[bit >> 6] |= <uint64_t>1 << (bit & 63)


cdef void explore(const Node* node, Queue* queue, int guess, int horizon) noexcept nogil:
    # Now and then any move goes first, or the samples would show only the moves that the order likes.
    if horizon >= EXPLORED_HORIZON and dice(node, guess) % EXPLORED_ONE_IN == 0:
        queue.ranks[dice(node, guess) // EXPLORED_ONE_IN % queue.count] += PUT_OFF
