# Principal variation search (PVS), steered by the network's policy.
#
# Its estimates are no minimax value, but its wins and losses are proofs. A node leaves a move out only if the
# move is proven to lose, or if the node's own result is then no worse than UNPROVEN_LOSS. A win by the game's
# n-th stone is worth WIN - n, and may come sooner than that says.

cdef enum:
    UNPROVEN_LOSS = -BEST_ESTIMATE - 1000  # Every move that was tried loses.
    NO_ESTIMATE = -32768


cdef struct SearchState:  # One for each thread.
    Evaluator evaluator
    Favourites favourites[FAVOURITE_SLOTS]
    PatternBoard board
    Parameters tuned
    const Buckets* table
    Counters* counters
    int age
    bint sees_threats
    int history[2][GRID]  # by side and point: how often a move there has cut
    int estimates[MOST_POINTS + 2]  # of the line's positions, by ply plus 2
    int moves[MOST_POINTS][MOST_POINTS]  # by ply


cdef struct Node:
    int depth, alpha, beta
    bint cut  # is it expected to fail high?
    int estimate
    int lead  # of the estimate over a null window
    int best, point, tried
    bint improving  # Is the estimate above the one before the last two plies?
    bint threatened
    int extension  # for the first move


cdef int pvs(SearchState* search, int depth, int alpha, int beta, bint cut) noexcept nogil:
    # Nobody has won. A result at or below alpha is an upper bound, and one at or above beta a lower bound.
    cdef PatternBoard* board = &search.board
    if tick(search.counters) or board.ply == board.cells:
        return 0
    cdef uint32_t threats = all_threats(board)
    if threats & FIVES:
        return win_in(board, 1)
    if alpha >= win_in(board, 3):  # Nothing here can win sooner.
        return win_in(board, 3)
    if threats >> 16 & FIVES:
        return search_blocks(search, depth, alpha, beta, cut)

    cdef Entry entry = Entry(0, 0, 0, NO_POINT, Estimate(NO_ESTIMATE, 0, 0))
    cdef bint is_pv = beta > alpha + 1
    cdef int point, plies = 0
    search.counters.table_probes += 1
    if probe(search.table, board, &entry):
        search.counters.table_hits += 1
        if settles(&entry, depth, alpha, beta):
            return entry.value
    if entry.estimate.value == NO_ESTIMATE or alpha > MAX_ESTIMATE:
        plies = quick_vcf(board, threats if search.sees_threats or threats & TWO_FOURS else 0, &point)
        if plies and win_in(board, plies) > alpha:
            return win_in(board, plies)
    if entry.estimate.value == NO_ESTIMATE:
        entry.estimate = assess(&search.evaluator, board)
        if not plies:
            store(search.table, board, entry, search.age)

    cdef Node node = Node(
        depth, alpha, beta, cut, refined(&entry), 0, -win_in(board, 4), entry.point, 0,
        entry.estimate.value > search.estimates[board.ply], threats >> 16 & TWO_FOURS != 0, 0,
    )
    search.estimates[board.ply + 2] = entry.estimate.value
    if depth <= horizon_of(&search.tuned, &node, entry.estimate):
        return node.estimate
    node.lead = lead_of(&search.tuned, &node, entry.estimate)
    if not is_pv and (is_futile(&search.tuned, &node) or is_hopeless(&search.tuned, &node)):
        return node.estimate - max(node.estimate - beta, 0) * search.tuned.futile_doubt // 64
    node.depth -= node_reduction(&search.tuned, &node)
    search_moves(search, &node, &entry)
    if search.counters.aborted:
        return 0
    cdef Entry found = Entry(node.best, kind_of(node.best, alpha, beta), depth, node.point, entry.estimate)
    if supersedes(&search.tuned, &found, &entry):
        store(search.table, board, found, search.age)
    return node.best


cdef void search_moves(SearchState* search, Node* node, const Entry* entry) noexcept nogil:
    # Tries `node.point` first, and leaves the best move there.
    cdef PatternBoard* board = &search.board
    cdef int move, first = node.point
    cdef MovePicker picker
    start_picking(search, &picker)
    node.threatened = picker.known.threatened
    node.extension = extension(search, node, &picker, entry)
    if first != NO_POINT and try_move(search, node, first, 0):
        return
    while (move := next_move(search, &picker)) != NO_MORE_MOVES:
        if move & POINT_MASK == first:
            continue
        if is_unlikely(&search.tuned, node, move >> POINT_BITS):
            node.best = max(node.best, <int>UNPROVEN_LOSS)
            return
        if try_move(search, node, move & POINT_MASK, move >> POINT_BITS):
            return
    if node.best < -MAX_ESTIMATE and not node.threatened:
        try_far_moves(search, node)
    if not node.tried and not has_legal_move(board):
        node.best = 0


cdef void try_far_moves(SearchState* search, Node* node) noexcept nogil:
    # They hardly ever help, but a proof of a loss must have them.
    cdef int* moves = search.moves[search.board.ply]
    cdef int index
    if node.tried and node.alpha >= UNPROVEN_LOSS:
        node.best = UNPROVEN_LOSS
        return
    for index in range(list_near(&search.board, False, moves)):
        if try_move(search, node, moves[index], 16 * LOGIT) or node.best >= -MAX_ESTIMATE:
            return


cdef inline bint try_move(SearchState* search, Node* node, int point, int shortfall) noexcept nogil:
    # True if the node is finished. `shortfall` is the move's, in the policy.
    cdef int alpha = max(node.alpha, node.best) if node.tried else node.alpha
    cdef int depth = node.depth - cost(search, node, point), value = alpha + 1
    cdef int reduced_by = reduction(search, node, point, shortfall), horizon = -search.tuned.threat_horizon
    cdef bint is_pv = node.beta > node.alpha + 1
    play(&search.board, point)
    prefetch(bucket_of(search.table, &search.board))
    if reduced_by > 0:
        value = -pvs(search, depth - reduced_by, -alpha - 1, -alpha, True)
    if value > alpha and (node.tried or not is_pv) and (reduced_by <= 0 or depth > horizon):
        value = -pvs(search, depth, -alpha - 1, -alpha, not node.cut)
    if value > alpha and is_pv and (not node.tried or value < node.beta):
        value = -pvs(search, depth, -node.beta, -alpha, False)
    take_back(&search.board, point)
    if search.counters.aborted:
        return True
    node.tried += 1
    if value > alpha or (value > node.best and node.best < UNPROVEN_LOSS + 1):
        node.point = point
    node.best = max(node.best, value)
    add_history(search, point, node.depth if value >= node.beta else -node.depth // 4 * node.cut)
    if value >= node.beta:
        search.counters.cutoffs += 1
        search.counters.first_move_cutoffs += node.tried == 1
    return value >= node.beta or value > max(alpha, <int>MAX_ESTIMATE)


cdef int search_blocks(SearchState* search, int depth, int alpha, int beta, bint cut) noexcept nogil:
    # The reply to a four costs no depth.
    cdef PatternBoard* board = &search.board
    cdef int* moves = search.moves[board.ply]
    cdef int index, best = -win_in(board, 2), count = list_blocks(board, moves)
    search.estimates[board.ply + 2] = search.estimates[board.ply]
    for index in range(count):
        play(board, moves[index])
        prefetch(bucket_of(search.table, board))
        best = max(best, -pvs(search, depth, -beta, -max(alpha, best), beta == alpha + 1 and not cut))
        take_back(board, moves[index])
        if best >= beta:
            break
    return best if count or has_legal_move(board) else 0


cdef inline int win_in(const PatternBoard* board, int plies) noexcept nogil:
    return WIN - board.ply - plies


cdef inline bint settles(const Entry* entry, int depth, int alpha, int beta) noexcept nogil:
    if is_proof(entry.value, entry.kind):
        return entry.value > alpha if entry.value > 0 else entry.value < beta
    if beta > alpha + 1 or entry.depth < depth:
        return False
    return entry.kind & (AT_LEAST if entry.value >= beta else AT_MOST) != 0


cdef inline bint supersedes(const Parameters* tuned, const Entry* found, const Entry* kept) noexcept nogil:
    if is_proof(found.value, found.kind) or is_proof(kept.value, kept.kind):
        return is_proof(found.value, found.kind)
    return found.depth + tuned.overwrite_depth >= kept.depth or found.kind == AT_LEAST | AT_MOST


cdef inline int refined(const Entry* entry) noexcept nogil:
    # A shallower search knows better than the network.
    cdef int needed = AT_LEAST if entry.value > entry.estimate.value else AT_MOST
    return entry.value if abs(entry.value) <= BEST_ESTIMATE and entry.kind & needed else entry.estimate.value


cdef int search_root_move(
    SearchState* search, int point, int plies, int alpha, int shortfall, int guess
) noexcept nogil:
    # As `Searcher.value_move`. With no alpha, an aspiration window starts around the guess.
    cdef int place = 1 + shortfall // LOGIT
    cdef Node root = Node(plies * PLY, alpha, WIN, False, 0, 0, 0, point, place, False, False, 0)
    cdef int depth = root.depth - PLY, value = alpha + 1
    cdef int reduced_by = reduction(search, &root, point, shortfall) * search.tuned.root_reduction // 64
    play(&search.board, point)
    if alpha > -WIN and reduced_by > 0:
        value = -pvs(search, depth - reduced_by, -alpha - 1, -alpha, True)
    if alpha > -WIN and value > alpha:
        guess = value = -pvs(search, depth, -alpha - 1, -alpha, True)
    if value > alpha and not search.counters.aborted:
        value = -aspire(search, depth, -guess)
        # The move has shown that it is better, so keep that, unless the bound would pass for a proven loss.
        if search.counters.aborted and alpha > -WIN and guess >= -MAX_ESTIMATE:
            value, search.counters.aborted = guess, False
    take_back(&search.board, point)
    return value


cdef int aspire(SearchState* search, int depth, int guess) noexcept nogil:
    cdef int value, margin = search.tuned.window + abs(guess) // 16, alpha = -WIN, beta = WIN
    if depth >= 3 * PLY and abs(guess) < BEST_ESTIMATE:
        alpha, beta = guess - margin, guess + margin
    while True:
        value = pvs(search, depth, alpha, beta, False)
        if alpha < value < beta or search.counters.aborted:
            return value
        margin *= 2
        if value <= alpha:
            alpha = value - margin if value - margin > -BEST_ESTIMATE else -WIN
        else:
            beta = value + margin if value + margin < BEST_ESTIMATE else WIN
