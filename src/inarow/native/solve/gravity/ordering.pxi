# The order in which moves are tried. It decides how long a proof takes, and never what it proves.

from inarow.native.core.primitives cimport popcount

cdef enum:
    # From this horizon up, a wrong first move costs enough to pay for looking a ply further.
    FORESIGHT_HORIZON = 18
    PUT_OFF = 1 << 20


cdef struct Queue:  # The moves yet to be tried.
    int ranks[MAX_SIDE]  # 32 * promise + the move's index among the children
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
    Search* search, const Node* node, Children* children, Queue* queue, int guess, int horizon
) noexcept nogil:
    # In a race, moves that another thread is in go to the back, and one that it has proven good to the front.
    cdef int place, index
    for place in range(queue.count):
        index = queue.ranks[place] & 31
        recall(search, children.keys[index], node.ply + 1, horizon - 1, &children.known[index])
        if -children.known[index].upper > guess:
            queue.ranks[place] = PUT_OFF + index
        elif is_marked(search.marks, children.keys[index].low):
            queue.ranks[place] -= PUT_OFF


cdef inline void rank_moves(
    const Search* search, const Node* node, const Children* children, Queue* queue, int guess, int horizon
) noexcept nogil:
    cdef const Taste* taste = &search.tastes[taste_for(guess)]
    cdef int place
    for place in range(queue.count):
        queue.ranks[place] += 32 * promise(search, taste, node, children, queue.ranks[place])
    if horizon >= FORESIGHT_HORIZON:
        for place in range(queue.count):
            queue.ranks[place] += 32 * foresight(search.grid, taste, node, children, queue.ranks[place] & 31)


cdef inline bits good_rows(const Grid* grid, const Node* node) noexcept nogil:
    # The rows that fall to the mover if the columns fill up in pairs.
    return grid.claim_rows if (cells_of(grid) - node.ply) & 1 else ~grid.claim_rows


cdef inline int promise(
    const Search* search, const Taste* taste, const Node* node, const Children* children, int index
) noexcept nogil:
    cdef int bit = children.bit[index]
    cdef bits lines = search.grid.squares[bit].lines
    cdef bits ours = lines & ~node.other_tally.some, theirs = lines & ~node.own_tally.some
    cdef bits threats = lane(children.threats, index), replies = lane(children.replies, index)
    return (
        taste.of_square[bit]
        + taste.of_stack[stack_at(node.own, node.other, threats, node.other_threats, bit)]
        + taste.weights.threats * count_bits(threats)
        + taste.weights.good_threats * count_bits(threats & good_rows(search.grid, node) & ~replies)
        + taste.weights.forcing_threats * count_bits(threats & replies)
        + taste.weights.stacked_threats * count_bits(threats & threats >> 1)
        + taste.weights.replies * count_bits(replies)
        + taste.weights.open_lines * count_bits(ours)
        + taste.weights.pairs * count_bits(ours & node.own_tally.some)
        + taste.weights.triples * count_bits(ours & node.own_tally.more)
        + taste.weights.blocked_singles * count_bits(theirs & node.other_tally.some)
        + taste.weights.blocked_pairs * count_bits(theirs & node.other_tally.more)
        + taste.weights.in_table * (children.known[index].upper < nothing_known().upper)
        + taste.weights.on_last_move * (bit == node.last + 1)
        + taste.weights.killer * (bit == search.killers[node.ply])
    )


cdef int foresight(
    const Grid* grid, const Taste* taste, const Node* node, const Children* children, int index
) noexcept nogil:
    # What each side could do next after the move: the mover, once any forced block has been made.
    cdef bits move = single_bit(children.bit[index]), rows = good_rows(grid, node)
    cdef bits taken = node.own | node.other | move
    cdef bits threats = lane(children.threats, index), replies = lane(children.replies, index)
    cdef const Weights* weights = &taste.weights
    cdef int theirs = outlook(grid, &weights.theirs, node.other, taken, node.other_threats, replies, ~rows)
    taken |= replies & threats
    cdef bits safe = safe_cells(grid, taken, node.other_threats)
    return theirs + outlook(grid, &weights.ours, node.own | move, taken, threats, safe, rows)


cdef int outlook(
    const Grid* grid, const Outlook* weights, bits own, bits taken, bits threats, bits safe, bits rows
) noexcept nogil:
    # Weighs the threats that a player's safe moves would make.
    cdef lanes moves, distant
    cdef Sequel after
    cdef bits fresh = 0
    cdef unsigned forks = 0
    cdef int group, index, most = 0, forcing = 0
    for group in range(groups_of(grid)):
        moves = spread(safe) & load_lanes(&grid.columns[group * LANES])
        after = play(grid, own, taken, moves)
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
