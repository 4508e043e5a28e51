# How the network steers the prover. It changes only how long a proof takes.
#
# The better a position is for the attacker, the smaller its proof. So a new node's proof number is 2 to the
# power of a *difficulty*, which the network's value gives and its policy shares out among the moves. The
# attacker tries its easiest move. The defender's moves add up, and the hardest is searched first, since it is
# the likeliest to show that the attack has failed. In place of a disproof number, an open node has
# the nodes that have been spent on it.
#
# A value is noisy, and the least of many noisy numbers is too low. So a move that the policy doubts keeps a
# handicap, its weight, even once it has numbers of its own.
#
# The constants were tuned by SPSA, on openings and on won positions from the engine's own games.

cdef enum:
    BIT = LOGIT  # the unit of a difficulty, which doubles a proof number
    LEAST_DIFFICULTY = 9 * BIT // 2
    MOST_DIFFICULTY = 42 * BIT

    # The policy's favourites fall no further short of its best move.
    QUIET_SHORTFALL = 5 * LOGIT
    THREAT_SHORTFALL = 10 * LOGIT
    REPLY_SHORTFALL = 11 * LOGIT // 2
    FIRST_REPLIES = 16
    UNLISTED_REPLIES = 700  # the proof number of all the replies to a quiet move that are not favourites
    PATIENCE_NODES = 1 << 21
    LARGE_PROOF_NUMBER = 1 << 14
    SHORTEST_TURN_NODES = 1 << 13


cdef int list_attempts(
    ProverState* search, int* points, int count, Child* children, Pair model
) noexcept nogil:
    # The attacker's children: the policy's favourites among the points.
    cdef PatternBoard* board = &search.board
    cdef int index, move, point, made, shortfall, kept = 0
    cdef int difficulty, own = difficulty_of(estimate(&search.evaluator, board))
    score_moves(&search.evaluator, board, points, count)
    for index in range(count):
        point, shortfall = points[index] & POINT_MASK, points[index] >> POINT_BITS
        made = threats_at(board, point, board.side)
        if shortfall <= (THREAT_SHORTFALL if made & (FOURS | THREES) else QUIET_SHORTFALL):
            prefetch(proof_bucket(search.table, key_with(board, point).low))
            points[kept] = points[index]
            kept += 1
    move = -1
    for index in range(kept):
        move = pick_next(points, kept, move)
        point, shortfall = move & POINT_MASK, move >> POINT_BITS
        made = threats_at(board, point, board.side)
        difficulty = own + shortfall + (-2 if made & FOURS else -5 if made & THREES else 8) * BIT // 4
        children[index] = new_child(search, point, difficulty, model)
        children[index].weight = WHOLE_WEIGHT * power_of_two(8 * BIT + min(shortfall // 2, 4 * BIT)) >> 8
    return kept


cdef int list_resistance(
    ProverState* search, int* points, int count, Child* children, Pair model, bint every
) noexcept nogil:
    # The defender's children: `every` one of the points, or for a start only the policy's favourites.
    cdef PatternBoard* board = &search.board
    cdef int own = difficulty_of(-estimate(&search.evaluator, board)) + (-2 * BIT if every else BIT)
    cdef int index, shortfall, move = -1
    score_moves(&search.evaluator, board, points, count)
    for index in range(count):
        move = pick_next(points, count, move)
        shortfall = move >> POINT_BITS
        if not every and (index >= FIRST_REPLIES or shortfall > REPLY_SHORTFALL):
            return index
        children[index] = new_child(search, move & POINT_MASK, own - shortfall // 5, model)
        children[index].weight = WHOLE_WEIGHT * power_of_two(max(8 * BIT - shortfall // 8, 0)) >> 8
    return count


cdef inline int difficulty_of(int value) noexcept nogil:
    # Past a value of 7 logits the network is sure, and says less about the length of the win.
    cdef int lead = value * BIT // VALUE_SCALE - 7 * BIT
    return 8 * BIT - lead * (5 if lead > 0 else 10) // 8


cdef inline Child new_child(const ProverState* search, int point, int difficulty, Pair model) noexcept nogil:
    cdef int64_t proof = power_of_two(max(<int>LEAST_DIFFICULTY, min(difficulty, <int>MOST_DIFFICULTY)))
    return child_at(search, point, modelled(search, point, model, proof), 1)


cdef inline int64_t power_of_two(int exponent) noexcept nogil:
    # Whole powers are joined by straight lines, so that no machine's exp2 can change a count of nodes.
    return <int64_t>(BIT + exponent % BIT) << exponent // BIT >> 6


cdef inline int64_t weighed(const Child* child) noexcept nogil:
    return (child.numbers.to_win[ATTACKER] * child.weight + WHOLE_WEIGHT - 1) // WHOLE_WEIGHT


cdef inline double patience_lost(const Child* child) noexcept nogil:
    # An attack that has taken long will probably take long again, whatever the network says. So its rivals
    # get a share of the work too. This grows as the work to the power of 3/4.
    cdef double root = sqrt(1 + child.numbers.to_win[DEFENDER] / <double>PATIENCE_NODES)
    return root * sqrt(root)


cdef inline uint64_t turn_of(const Child* child) noexcept nogil:
    # The nodes after which an attack is compared with the others again.
    return max(child.numbers.to_win[DEFENDER] // 2, <int64_t>SHORTEST_TURN_NODES)


cdef inline int pick_easiest(
    const Child* children, int count, int64_t limit, Numbers* node, int64_t* childs_limit
) noexcept nogil:
    # Sets the proof number of an attacker's node. The child goes on until another is clearly easier.
    cdef int index, easiest = 0
    cdef double cost, least = INFINITY, second = INFINITY
    for index in range(count):
        if children[index].numbers.to_win[DEFENDER]:
            cost = weighed(&children[index])
            if children[index].numbers.to_win[DEFENDER] > 1 and cost < second:
                cost *= patience_lost(&children[index])
            second = min(second, max(cost, least))
            if cost < least:
                easiest, least = index, cost
    cdef int64_t number = min(weighed(&children[easiest]), ENDLESS - 1)
    node.to_win[ATTACKER], node.point = number, children[easiest].point
    cdef double margin = 2.0 if number >= LARGE_PROOF_NUMBER else 4 / 3.0
    limit = <int64_t>min(<double>limit, number * (second / least) * margin)
    childs_limit[0] = limit_for(&children[easiest], limit - number)
    return easiest


cdef inline int pick_hardest(
    const ProverState* search, const Child* children, int count, bint complete, int64_t limit, Numbers* node,
    int64_t* childs_limit,
) noexcept nogil:
    # Sets the proof number of a defender's node. It passes over a child that another thread is in.
    cdef int index, hardest = 0
    cdef int64_t number, most = 0, total = 0 if complete else UNLISTED_REPLIES
    for index in range(count):
        number = weighed(&children[index])
        total += number
        if number > most and search.busy != NULL:
            number = 1 if is_busy(search.busy, key_with(&search.board, children[index].point).low) else number
        if number > most:
            hardest, most = index, number
    node.to_win[ATTACKER] = min(total, ENDLESS - 1)
    childs_limit[0] = limit_for(&children[hardest], limit - node.to_win[ATTACKER])
    return hardest


cdef inline int64_t limit_for(const Child* child, int64_t slack) noexcept nogil:
    # The child's proof number at which its parent's would have grown by more than this.
    slack = max(slack, <int64_t>0) * WHOLE_WEIGHT // child.weight
    return min(child.numbers.to_win[ATTACKER] + slack + 1, ENDLESS)
