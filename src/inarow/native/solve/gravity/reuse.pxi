# Steers the search towards proofs that it has partly done already. It proves nothing.
#
# Stones in different columns can be played in any order. So a node at which every move fails also answers
# one reply in each position that could have come two plies before it. Such positions get a vote, and a move
# to one with votes is tried early: it is likely to cut, and much of its proof will be in the table.
#
# Votes are kept in the table's annex. Each horizon has a part of it, so the many votes of small proofs do not
# push out those of large ones. An entry is a word: the key, with the count for its lowest byte.

cdef enum:
    VOTING_HORIZON = 16
    ANNEX_PARTS = 16
    VOTE_SCORE = 2000  # as in `move_score`, if every reply has a vote
    FEWEST_REPLIES = 5  # A vote may be for a reply that is not safe, so a few never count as all.


cdef inline uint64_t* votes_at(const SearchState* search, uint64_t key, int horizon) noexcept nogil:
    cdef uint64_t part = search.vote_words // ANNEX_PARTS
    return search.votes + ((horizon & ANNEX_PARTS - 1) * part | key & part - 1)


cdef inline int count_in(const uint64_t* slot, uint64_t key) noexcept nogil:
    cdef uint64_t entry = load_shared(slot)
    return entry & 255 if entry >> 8 == key >> 8 else 0


cdef inline bint reads_votes(const SearchState* search, int horizon) noexcept nogil:
    # Can this node's children have any?
    return horizon >= VOTING_HORIZON + 3 and search.votes != NULL


cdef inline void count_ballots(SearchState* search) noexcept nogil:
    cdef uint64_t key
    cdef uint64_t* slot
    for key in search.ballots.keys[: search.ballots.count]:
        slot = votes_at(search, key, search.ballots.horizon)
        store_shared(slot, key >> 8 << 8 | min(count_in(slot, key) + 1, <int>MAX_SIDE))


cdef void cast_votes(SearchState* search, const Node* node, int horizon) noexcept nogil:
    # Every move of the node has failed. Its votes are counted when the next node casts its own.
    count_ballots(search)
    cdef const Masks* masks = search.masks
    cdef bits taken = node.own | node.other, moves = node.other & ~cells_under(masks, taken), replies
    cdef const Square* move
    cdef const Square* reply
    cdef int mover = node.ply & 1, count = 0
    cdef Key before, mirrored, key
    while any_bit(moves):
        move = &masks.squares[first_bit(moves)]
        before = with_stone(node.key, move.keys[1 - mover])
        mirrored = with_stone(node.mirror_key, move.mirror_keys[1 - mover])
        replies = node.own & ~cells_under(masks, taken ^ lowest_cell(moves))
        while any_bit(replies):
            reply = &masks.squares[first_bit(replies)]
            key = least(with_stone(before, reply.keys[mover]), with_stone(mirrored, reply.mirror_keys[mover]))
            prefetch(votes_at(search, key.low, horizon + 2))
            search.ballots.keys[count] = key.low
            count += 1
            replies &= replies - 1
        moves &= moves - 1
    search.ballots.count, search.ballots.horizon = count, horizon + 2


cdef inline int vote_score(
    const SearchState* search, const Children* children, int index, int horizon
) noexcept nogil:
    # The horizon is the child's.
    cdef uint64_t key = children.keys[index].low
    cdef int replies = max(count_bits(lane(children.replies, index)), <int>FEWEST_REPLIES)
    return VOTE_SCORE * min(count_in(votes_at(search, key, horizon), key), replies) // replies
