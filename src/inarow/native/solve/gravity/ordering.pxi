# The order in which moves are tried. It decides how long a proof takes, and never what it proves.

cdef enum:
    # From this horizon up, a wrong first move costs enough to pay for the network. At an all-node the order
    # matters only if the expectation is wrong.
    CUT_NODE_HORIZON = 22
    ALL_NODE_HORIZON = 30
    ZONE_PLIES = 2  # Zones make a search about as cheap as one with so much less of a horizon.
    UNMET_LINES_HORIZON = 14  # Below it, counting them costs more than it saves.
    MERIT_UNIT = 20  # what one point of `move_score` is worth in `merit`
    COUNTERMOVE_SCORE = 150
    PUT_OFF = 1 << 26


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
    SearchState* search, const Node* node, const Children* children, Queue* queue, int guess,
    int horizon
) noexcept nogil:
    cdef const OrderingWeights* ordering = &search.weight_sets[weight_set_for(guess)]
    cdef int place, index
    for place in range(queue.count):
        queue.ranks[place] += 32 * move_score(search, ordering, node, children, queue.ranks[place])
    if reads_votes(search, horizon):
        for place in range(queue.count):
            index = queue.ranks[place] & 31
            queue.ranks[place] += 32 * vote_score(search, children, index, horizon - 1)
            if children.bit[index] == search.countermoves[node.ply & 1][node.last + 2]:
                queue.ranks[place] += 32 * COUNTERMOVE_SCORE
    if FIXED_K != 4 and ordering.weighs_lines and horizon >= UNMET_LINES_HORIZON:
        weigh_unmet_lines(search.masks, ordering, node, children, queue)
    if horizon - ZONE_PLIES * keeps_zones(search) < (CUT_NODE_HORIZON if node.cut_node else ALL_NODE_HORIZON):
        return
    if WORDS <= 2 and search.network != NULL:
        consult_network(search, node, children, queue, guess)


cdef void consult_network(
    SearchState* search, const Node* node, const Children* children, Queue* queue, int guess
) noexcept nogil:
    # The queue is still in column order, as `deal` is.
    cdef const Masks* masks = search.masks
    cdef Accumulator* sums = accumulator(search)
    cdef bits moves = 0
    cdef lanes own
    cdef Planes planes
    cdef int place
    for place in range(queue.count):
        moves |= single_bit(children.bit[queue.ranks[place] & 31])
    for place in range(queue.count):
        if place % LANES == 0:
            own = spread(node.own) | deal(&moves)
            if (cells_of(masks) - node.ply) & 1:
                draw_planes(masks, &planes, spread(node.other), own)
            else:
                draw_planes(masks, &planes, own, spread(node.other))
        show(masks, search.network, sums, &planes, place % LANES)
        queue.ranks[place] += 32 * (merit(masks, search.network, sums, node.ply, guess) // MERIT_UNIT)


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
    cdef bits near = search.masks.columns[search.masks.squares[bit].column] if PACKED else ~(<bits>0)
    return (
        ordering.of_square[bit]
        + ordering.of_stack[
            stack_at(node.own & near, node.other & near, threats & near, node.other_threats & near, bit)
        ]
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


cdef void weigh_unmet_lines(
    const Masks* masks, const OrderingWeights* ordering, const Node* node, const Children* children,
    Queue* queue
) noexcept nogil:
    # For long lines: rates each move by the lines of either side that the other's follow-up would not meet.
    # The queue is still in column order, as `deal` is.
    cdef bits moves = 0
    cdef Sequel after, passed
    cdef UnmetLines theirs, ours
    cdef int place
    for place in range(queue.count):
        moves |= single_bit(children.bit[queue.ranks[place] & 31])
    for place in range(queue.count):
        if place % LANES == 0:
            after = passed = play(masks, node.own, node.own | node.other, deal(&moves))
            passed.own, passed.threats = spread(node.other), spread(node.other_threats) & after.empty
            sort_unmet_lines(masks, &theirs, &after, passed.own, (cells_of(masks) - node.ply) & 1)
            sort_unmet_lines(masks, &ours, &passed, after.own, False)
        queue.ranks[place] += 32 * (
            unmet_score(ordering.their_lines, &theirs, place % LANES)
            + unmet_score(ordering.our_lines, &ours, place % LANES)
        )


cdef struct UnmetLines:
    lanes starts[LINE_KINDS][SLANTS]


cdef inline void sort_unmet_lines(
    const Masks* masks, UnmetLines* kinds, const Sequel* after, lanes leader, bint even
) noexcept nogil:
    # The kinds are in the order of LINE_NAMES in weights.pxi.
    cdef FollowUp plan
    share_cells(masks, &plan, after, even)
    find_unmet(masks, &plan, after)
    cdef lanes unmet, hopeless, direct
    cdef AtLeast held
    cdef int slant, step
    for slant in range(SLANTS):
        step, unmet = step_of(masks, slant), plan.unmet[slant]
        held = stones_along(masks, leader, step)
        hopeless = unmet & runs(masks, ~plan.odd_answers, step)
        direct = unmet & runs(masks, ~plan.answers, step)
        kinds.starts[0][slant], kinds.starts[1][slant] = unmet, unmet & held.one
        kinds.starts[2][slant], kinds.starts[3][slant] = unmet & held.two, unmet & held.three
        kinds.starts[4][slant], kinds.starts[5][slant] = hopeless, hopeless & held.two
        kinds.starts[6][slant], kinds.starts[7][slant] = direct, direct & held.two


cdef inline int unmet_score(const int* weights, const UnmetLines* kinds, int index) noexcept nogil:
    cdef int kind, slant, count, score = 0
    for kind in range(LINE_KINDS):
        count = 0
        for slant in range(SLANTS):
            count += count_bits(lane(&kinds.starts[kind][slant], index))
        score += weights[kind] * count
    return score
