# The prover: depth-first proof-number search (df-pn, Nagai) for a win of one side, the attacker.
#
# The attacker tries only some moves, and the defender every move that is not proven to lose. So a proof is a
# win, and a disproof says only that there is none by those moves. In a search of all threats, sums of numbers
# would count transpositions many times over, so a node takes the largest, plus one for each other open child
# (Ueda's weak proof numbers). guidance.pxi says what changes when the network picks the moves.

cdef enum:
    ANY_PLY = 1000
    WHOLE_WEIGHT = 256
    SHARED_PROOF_NUMBER = 256  # Threads share out the replies of a node whose proof number is at least this.

    # The moves that the attacker tries.
    BY_FOURS = 0  # every four (VCF)
    BY_THREES = 1  # every four and three (VCT)
    BY_NETWORK = 2  # those that the policy favours, threats or not
    BY_VCF_THREATS = 3  # those that threaten a VCF. The network misjudges composed puzzles, which need these.


cdef struct Child:
    Numbers numbers
    int point
    int weight  # of its proof number in its parent's, as guidance.pxi sets it


cdef struct ProverState:
    SearchState engine  # for hints.pxi
    const Network* network
    Evaluator evaluator
    PatternBoard board
    const Shape* shape
    ProofTable* table
    uint64_t* busy  # NULL, unless other threads are searching the same position
    Counters* counters
    uint64_t last_node  # It gives up there.
    int attacker
    int kind
    int last_ply  # The win must come with this stone at the latest.
    uint64_t salt  # what those three add to the board's key
    int passes  # in the line under search
    int budget  # the nodes that a replay of a proof has left
    Child children[MOST_POINTS * (MOST_POINTS + 1) >> 1]  # a stack


cdef Numbers df_pn(
    ProverState* search, Child* children, Pair model, int64_t proof_limit, int64_t disproof_limit
) noexcept nogil:
    # Searches until one of the node's numbers reaches its limit. Nobody has won. `model` is as in models.pxi.
    cdef Numbers numbers
    cdef uint64_t start = search.counters.nodes, work
    tick(search.counters)
    if search.kind == BY_NETWORK:
        if search.board.side == search.attacker:
            numbers = guided_attack(search, children, model, proof_limit)
        else:
            numbers = guided_defence(search, children, model, proof_limit)
        work = work_so_far(search) + search.counters.nodes - start
        if is_open(&numbers):
            numbers.to_win[DEFENDER] = min(<int64_t>work, ENDLESS - 1)
    else:
        numbers = search_threats(search, children, proof_limit, disproof_limit)
        work = search.counters.nodes - start
    store_numbers(search.table, key_of(&search.board), numbers, highest_bit(work))
    return numbers


cdef inline Numbers search_threats(
    ProverState* search, Child* children, int64_t proof_limit, int64_t disproof_limit
) noexcept nogil:
    cdef Numbers numbers
    cdef int role = search.board.side != search.attacker, best, count
    cdef int64_t second
    cdef int64_t[2] limits = [proof_limit, disproof_limit], passed
    cdef bint complete = True
    if role == ATTACKER:
        count = list_attacks(search, children, NO_MODEL, &numbers)
    else:
        count = list_replies(search, children, NO_MODEL, &numbers, &complete)
    while count:
        best = combine(children, count, role, &numbers, &second)
        if numbers.to_win[ATTACKER] == 0 and not complete:
            count, complete = add_other_replies(search, children, count), True
            continue
        if numbers.to_win[0] >= proof_limit or numbers.to_win[1] >= disproof_limit or gave_up(search):
            break
        # The best child goes on until it is well behind the second (Pawlewicz and Lew's 1 + epsilon).
        passed[role] = min(limits[role], second + second // 4 + 1)
        passed[1 - role] = limits[1 - role] - numbers.to_win[1 - role]
        passed[1 - role] += children[best].numbers.to_win[1 - role]
        visit(search, children, count, best, NO_MODEL, passed[ATTACKER], passed[DEFENDER])
    return numbers


cdef inline Numbers guided_attack(
    ProverState* search, Child* children, Pair model, int64_t limit
) noexcept nogil:
    cdef Numbers numbers
    cdef int best, count = list_attacks(search, children, model, &numbers)
    cdef int64_t childs_limit
    cdef Pair childs_model
    cdef uint64_t last_node = search.last_node
    cdef uint64_t first_node = search.counters.nodes - work_so_far(search)  # had all its work been in one go
    cdef uint64_t hint_work = next_hint_work(search, search.counters.nodes - first_node)
    while count:
        combine(children, count, ATTACKER, &numbers, &childs_limit)
        if not is_open(&numbers):
            break
        best = pick_easiest(children, count, limit, &numbers, &childs_limit)
        if numbers.to_win[ATTACKER] >= limit or gave_up(search):
            break
        if count > 1 and search.counters.nodes - first_node >= hint_work:
            ask_engine(search, hint_work // NODES_A_HINT_NODE)
            hint_work = next_hint_work(search, search.counters.nodes - first_node)
            count = list_attacks(search, children, model, &numbers)
            continue
        if count > 1:
            search.last_node = min(last_node, search.counters.nodes + turn_of(&children[best]))
        enter_fork(search.counters, 0, 1)
        childs_model = model_after(search, children[best].point, model)
        visit(search, children, count, best, childs_model, childs_limit, ENDLESS)
        leave_fork(search.counters)
        search.last_node = last_node
    return numbers


cdef inline Numbers guided_defence(
    ProverState* search, Child* children, Pair model, int64_t limit
) noexcept nogil:
    cdef Numbers numbers
    cdef bint complete = True
    cdef int best, favourites = MOST_POINTS
    cdef int count = list_replies(search, children, model, &numbers, &complete)
    cdef int64_t childs_limit
    cdef Pair childs_model
    while count:
        combine(children, count, DEFENDER, &numbers, &childs_limit)
        if numbers.to_win[ATTACKER] == 0 and not complete:
            favourites, count, complete = count, add_other_replies(search, children, count), True
            continue
        if not is_open(&numbers):
            break
        best = pick_hardest(search, children, count, complete, limit, &numbers, &childs_limit)
        if numbers.to_win[ATTACKER] >= limit or gave_up(search):
            break
        childs_model = model_for_reply(search, children, count, favourites, best, model)
        enter_defence(search, children, count, complete)
        visit(search, children, count, best, childs_model, childs_limit, ENDLESS)
        leave_fork(search.counters)
    return numbers


cdef inline bint is_open(const Numbers* numbers) noexcept nogil:
    return numbers.to_win[ATTACKER] != 0 and numbers.to_win[DEFENDER] != 0


cdef inline int64_t work_so_far(const ProverState* search) noexcept nogil:
    # The nodes that the guided search has spent on this position before.
    cdef Numbers known
    if find_numbers(search.table, key_of(&search.board), &known) and is_open(&known):
        return known.to_win[DEFENDER]
    return 0


cdef inline void visit(
    ProverState* search, Child* children, int count, int index, Pair model, int64_t proof_limit,
    int64_t disproof_limit,
) noexcept nogil:
    # With other threads it marks the child as busy, as ABDADA does, and then reads what they have found.
    cdef PatternBoard* board = &search.board
    cdef Child* child = &children[index]
    cdef bint is_shared = search.busy != NULL and child.numbers.to_win[ATTACKER] >= SHARED_PROOF_NUMBER
    cdef uint64_t start = search.counters.nodes
    play(board, child.point)
    if is_shared:
        set_busy(search.busy, board.key[0])
    child.numbers = df_pn(search, children + count, model, proof_limit, disproof_limit)
    if is_shared:
        clear_busy(search.busy, board.key[0])
    take_back(board, child.point)
    if search.busy != NULL and search.counters.nodes > start + 4 * count:
        for index in range(count):
            if children[index].numbers.to_win[ATTACKER] and &children[index] != child:
                find_numbers(search.table, key_with(board, children[index].point), &children[index].numbers)


cdef inline void enter_defence(
    ProverState* search, const Child* children, int count, bint complete
) noexcept nogil:
    # For the estimate of the share done. The replies that are not listed yet count as a few dozen.
    cdef int index, refuted = 0
    if search.counters.forks < PATH_FORKS:
        for index in range(count):
            refuted += children[index].numbers.to_win[ATTACKER] == 0
    enter_fork(search.counters, refuted, count if complete else count + 40)


cdef inline bint is_in_time(const ProverState* search, int plies) noexcept nogil:
    # Is this the length of a win, and would it come soon enough?
    return 0 < plies <= search.last_ply - search.board.ply


cdef inline bint gave_up(const ProverState* search) noexcept nogil:
    return search.counters.aborted or search.counters.nodes > search.last_node


cdef int combine(const Child* children, int count, int role, Numbers* node, int64_t* second) noexcept nogil:
    # Sets the node's numbers, and gives the child that is nearest to a win for the mover.
    cdef int index, best = 0, others = -1, longest = 0
    cdef int64_t number, largest = 0
    second[0] = ENDLESS
    for index in range(count):
        number = children[index].numbers.to_win[role]
        if index and number < children[best].numbers.to_win[role]:
            best, second[0] = index, children[best].numbers.to_win[role]
        elif index:
            second[0] = min(second[0], number)
        number = children[index].numbers.to_win[1 - role]
        largest, others = max(largest, number), others + (number != 0)
        longest = index if children[index].numbers.plies > children[longest].numbers.plies else longest
    node.to_win[role] = children[best].numbers.to_win[role]
    node.to_win[1 - role] = min(largest + others, ENDLESS - 1) if 0 < largest < ENDLESS else largest
    index = best if role == ATTACKER else longest
    node.plies, node.point = children[index].numbers.plies + 1, children[index].point
    return best


cdef inline Pair key_of(const PatternBoard* board) noexcept nogil:
    return Pair(board.key[0], board.key[1])


cdef inline Pair key_after(Pair key, int side, int point) noexcept nogil:
    key.low ^= STONE_KEYS[side][point][0] ^ STONE_KEYS[0][NO_POINT][0]
    key.high ^= STONE_KEYS[side][point][1] ^ STONE_KEYS[0][NO_POINT][1]
    return key


cdef inline Pair key_with(const PatternBoard* board, int point) noexcept nogil:
    return key_after(key_of(board), board.side, point)
