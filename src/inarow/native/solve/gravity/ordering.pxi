# The order in which moves are tried. It decides how long a proof takes, and never what it proves.

from inarow.native.core.primitives cimport popcount

cdef enum:
    # From this horizon up, a wrong first move costs enough to pay for looking a ply further.
    FORESIGHT_HORIZON = 18
    PUT_OFF = 1 << 20


cdef struct Queue:  # The moves yet to be tried.
    int ranks[MAX_SIDE]  # 32 * move_score + the move's index among the children
    int count


cdef inline int take_best(Queue* queue) noexcept nogil:
    cdef int index, place = 0, rank = queue.ranks[0]
    for index in range(1, queue.count):
        if queue.ranks[index] > rank:
            place, rank = index, queue.ranks[index]
    queue.count -= 1
    queue.ranks[place] = queue.ranks[queue.count]
    return rank & 31


cdef void regroup(
    SearchState* search, const Node* node, Children* children, Queue* queue, int guess, int horizon
) noexcept nogil:
    # In ABDADA, moves that another thread is in go to the back, and one that it has proven good to the front.
    cdef int place, index
    for place in range(queue.count):
        index = queue.ranks[place] & 31
        probe(search, children.keys[index], node.ply + 1, horizon - 1, &children.known[index])
        if -children.known[index].upper > guess:
            queue.ranks[place] = PUT_OFF + index
        elif is_busy(search.busy, children.keys[index].low):
            queue.ranks[place] -= PUT_OFF


cdef inline void rank_moves(
    const SearchState* search, const Node* node, const Children* children, Queue* queue, int guess,
    int horizon
) noexcept nogil:
    cdef const OrderingWeights* ordering = &search.weight_sets[weight_set_for(guess)]
    cdef int place, index
    for place in range(queue.count):
        queue.ranks[place] += 32 * move_score(search, ordering, node, children, queue.ranks[place])
    if horizon >= FORESIGHT_HORIZON:
        for place in range(queue.count):
            index = queue.ranks[place] & 31
            queue.ranks[place] += 32 * foresight(search.masks, ordering, node, children, index)


cdef inline bits good_rows(const Masks* masks, const Node* node) noexcept nogil:
    # The rows that fall to the mover if the columns fill up in pairs.
    return masks.claim_rows if (cells_of(masks) - node.ply) & 1 else ~masks.claim_rows


cdef inline int move_score(
    const SearchState* search, const OrderingWeights* ordering, const Node* node, const Children* children,
    int index
) noexcept nogil:
    cdef int bit = children.bit[index]
    cdef bits lines = search.masks.squares[bit].lines
    cdef bits ours = lines & ~node.other_lines.some, theirs = lines & ~node.own_lines.some
    cdef bits threats = lane(children.threats, index), replies = lane(children.replies, index)
    return (
        ordering.of_square[bit]
        + ordering.of_stack[stack_at(node.own, node.other, threats, node.other_threats, bit)]
        + ordering.weights.threats * count_bits(threats)
        + ordering.weights.good_threats * count_bits(threats & good_rows(search.masks, node) & ~replies)
        + ordering.weights.forcing_threats * count_bits(threats & replies)
        + ordering.weights.stacked_threats * count_bits(threats & threats >> 1)
        + ordering.weights.replies * count_bits(replies)
        + ordering.weights.open_lines * count_bits(ours)
        + ordering.weights.pairs * count_bits(ours & node.own_lines.some)
        + ordering.weights.triples * count_bits(ours & node.own_lines.more)
        + ordering.weights.blocked_singles * count_bits(theirs & node.other_lines.some)
        + ordering.weights.blocked_pairs * count_bits(theirs & node.other_lines.more)
        + ordering.weights.in_table * (children.known[index].upper < nothing_known().upper)
        + ordering.weights.on_last_move * (bit == node.last + 1)
        + ordering.weights.killer * (bit == search.killers[node.ply])
    )


cdef int foresight(
    const Masks* masks, const OrderingWeights* ordering, const Node* node, const Children* children, int index
) noexcept nogil:
    # What each side could do next after the move: the mover, once any forced block has been made.
    cdef bits move = single_bit(children.bit[index]), rows = good_rows(masks, node)
    cdef bits taken = node.own | node.other | move
    cdef bits threats = lane(children.threats, index), replies = lane(children.replies, index)
    cdef const Weights* weights = &ordering.weights
    cdef int theirs = outlook(masks, &weights.theirs, node.other, taken, node.other_threats, replies, ~rows)
    taken |= replies & threats
    cdef bits safe = safe_cells(masks, taken, node.other_threats)
    return theirs + outlook(masks, &weights.ours, node.own | move, taken, threats, safe, rows)


cdef int outlook(
    const Masks* masks, const Outlook* weights, bits own, bits taken, bits threats, bits safe, bits rows
) noexcept nogil:
    # Weighs the threats that a player's safe moves would make.
    cdef lanes moves, distant
    cdef Sequel after
    cdef bits fresh = 0
    cdef unsigned forks = 0
    cdef int group, index, most = 0, forcing = 0
    for group in range(groups_of(masks)):
        moves = spread(safe) & load_lanes(&masks.columns[group * LANES])
        after = play(masks, own, taken, moves)
        after.threats &= ~where_empty(moves)
        forks |= empty_lanes(after.replies) & ~empty_lanes(moves)
        forcing += LANES - popcount(empty_lanes(after.threats & after.playable))
        distant = after.threats & ~after.playable & ~spread(threats)
        for index in range(LANES):
            most = max(most, count_bits(lane(&distant, index)))
            fresh |= lane(&distant, index)
    return (
        weights.fork * (forks != 0)
        + weights.forcing_moves * forcing
        + weights.most_threats * most
        + weights.good_threats * count_bits(fresh & rows)
        + weights.poor_threats * count_bits(fresh & ~rows)
        + weights.any_good_threat * any_bit(fresh & rows)
        + weights.any_stacked_threat * any_bit(fresh & (threats << 1 | threats >> 1))
    )
