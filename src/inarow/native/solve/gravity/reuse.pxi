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


cdef inline uint64_t* votes_at(const SearchState* search, Key key, int horizon) noexcept nogil:
    cdef uint64_t part = search.vote_words // ANNEX_PARTS
    return search.votes + ((horizon & ANNEX_PARTS - 1) * part | key.low & part - 1)


cdef inline int count_in(uint64_t entry, Key key) noexcept nogil:
    return entry & 255 if entry >> 8 == key.low >> 8 else 0


cdef void cast_votes(const SearchState* search, const Node* node, int horizon) noexcept nogil:
    # Every move of the node has failed.
    cdef const Masks* masks = search.masks
    cdef bits taken = node.own | node.other, moves = node.other & ~cells_under(masks, taken), replies
    cdef const Square* move
    cdef const Square* reply
    cdef int mover = node.ply & 1
    cdef uint64_t* slot
    cdef Key before, mirrored, key
    while any_bit(moves):
        move = &masks.squares[first_bit(moves)]
        before = with_stone(node.key, move.keys[1 - mover])
        mirrored = with_stone(node.mirror_key, move.mirror_keys[1 - mover])
        replies = node.own & ~cells_under(masks, taken ^ lowest_cell(moves))
        while any_bit(replies):
            reply = &masks.squares[first_bit(replies)]
            key = least(with_stone(before, reply.keys[mover]), with_stone(mirrored, reply.mirror_keys[mover]))
            slot = votes_at(search, key, horizon + 2)
            store_shared(slot, key.low >> 8 << 8 | min(count_in(load_shared(slot), key) + 1, <int>MAX_SIDE))
            replies &= replies - 1
        moves &= moves - 1


cdef inline int vote_score(
    const SearchState* search, const Children* children, int index, int horizon
) noexcept nogil:
    # The horizon is the child's.
    cdef Key key = children.keys[index]
    cdef int replies = max(count_bits(lane(children.replies, index)), <int>FEWEST_REPLIES)
    return VOTE_SCORE * min(count_in(load_shared(votes_at(search, key, horizon)), key), replies) // replies
