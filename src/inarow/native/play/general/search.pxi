# Principal variation search (PVS), with late-move reductions, move-count and futility pruning, killer moves,
# and VCF at the leaves.
#
# Its estimates are no minimax value, but its wins and losses are proofs: a node leaves out a move only when
# the move is proven to lose, or when the node's own result is not a loss.

cdef enum:
    PLY = 4  # Depth is in quarters of a ply, so that a reply to a threat can cost less than a quiet move.
    DEFENCE_COST = 2
    LEAF_BUDGET = 40  # nodes for a search by fours
    FUTILE_PER_PLY = 70
    KILLER_SCORE = 120


cdef int selective(SearchState* search, int depth, int alpha, int beta) noexcept nogil:
    # Nobody has won. The result is a bound if it is not between alpha and beta.
    cdef LineBoard* board = &search.board
    cdef int side = board.ply & 1, cell, value, fork = NOWHERE
    cdef bint gravity = board.shape.gravity
    if tick(search.counters) or board.ply == board.shape.cells:
        return 0
    if count_wins(board, side, &cell):
        return win_after(board, 1)
    value = count_wins(board, 1 - side, &cell)
    if value:  # A forced block costs no depth.
        return -win_after(board, 2) if value > 1 else value_of(search, cell, depth, alpha, beta)
    if alpha >= win_after(board, 3):  # Nothing here can win sooner.
        return win_after(board, 3)
    if gravity and depth <= 0:
        return estimate(board, &search.network)
    if not gravity:
        value = forced_win(search)
        if value > max(alpha, 0):
            return value
        fork = find_fork(board, 1 - side)
        value = estimate(board, &search.network)
        if depth <= (0 if fork == NOWHERE else -PLY) or (fork == NOWHERE and is_futile(value, depth, beta)):
            return value

    cdef ValueEntry entry = ValueEntry(0, 0, NO_CELL, 0)
    search.counters.table_probes += 1
    if probe_value(search.table, board.key, &entry):
        search.counters.table_hits += 1
        if is_proof(entry) and (entry.value > alpha if entry.value > 0 else entry.value < beta):
            return entry.value
        if entry.depth >= depth + PLY and settles(entry, alpha, beta):
            return entry.value
    cell = entry.cell
    value = try_moves(search, depth, alpha, beta, fork, &cell)
    cdef ValueEntry found = ValueEntry(value, kind_of(value, alpha, beta), cell, depth + PLY)
    if not search.counters.aborted and (is_proof(found) or not is_proof(entry)):
        store_value(search.table, board.key, found, search.age)
    return value


cdef int try_moves(
    SearchState* search, int depth, int alpha, int beta, int fork, int* best_cell
) noexcept nogil:
    # Tries `best_cell` first unless it is NO_CELL, and leaves the best move's cell there.
    cdef LineBoard* board = &search.board
    cdef int[MAX_CELLS] moves
    cdef int first = best_cell[0], best = -win_after(board, 2), tried = 0, count = 0, index = 0, cell, value
    cdef int width = width_at(board, depth), cost = PLY if fork == NOWHERE else DEFENCE_COST, reduced_by
    cdef bint listed = False
    while True:
        if first != NO_CELL and not tried:
            cell = first
        else:
            if not listed:
                count, listed = list_moves(search, fork, width, moves), True
            if index == count or (index >= width and best >= -MAX_ESTIMATE):
                return best
            cell = moves[index] & CELL_MASK
            index += 1
            if cell == first:
                continue
        reduced_by = reduction(board, tried, depth) if best >= -MAX_ESTIMATE else 0
        value = pvs(search, cell, depth - cost, reduced_by, max(alpha, best), beta, tried > 0)
        if search.counters.aborted:
            return 0
        tried += 1
        if value > best or tried == 1:
            best, best_cell[0] = value, cell
        if best >= beta:
            search.counters.cutoffs += 1
            search.counters.first_move_cutoffs += tried == 1
            search.killers[board.ply] = cell
        if best >= beta or best > max(alpha, <int>MAX_ESTIMATE):
            return best


cdef inline int pvs(
    SearchState* search, int cell, int depth, int reduced_by, int alpha, int beta, bint null_window
) noexcept nogil:
    # With `null_window`, the move must first beat alpha in a null window, with `reduced_by` less depth.
    cdef int value = alpha + 1
    play(&search.board, cell)
    prefetch(value_bucket(search.table, search.board.key))
    if null_window and (reduced_by or beta > alpha + 1):
        value = -selective(search, depth - reduced_by, -alpha - 1, -alpha)
    if value > alpha:
        value = -selective(search, depth, -beta, -alpha)
    take_back(&search.board, cell)
    return value


cdef inline int value_of(SearchState* search, int cell, int depth, int alpha, int beta) noexcept nogil:
    return pvs(search, cell, depth, 0, alpha, beta, False)


cdef inline int list_moves(const SearchState* search, int fork, int width, int* moves) noexcept nogil:
    # Every move not proven to lose, its cell in the low bits. The first `width` are the best by score, in
    # order.
    cdef const LineBoard* board = &search.board
    cdef int side = board.ply & 1, count = 0, index, cell, above
    if fork != NOWHERE:
        count = list_defences(board, fork, moves)
        for index in range(count):
            moves[index] = ranked(search, moves[index], move_score(board, moves[index]))
    elif board.shape.gravity:
        for index in range(board.shape.width):
            cell = board.landing[index]
            above = cell - board.shape.width
            if cell < 0 or (above >= 0 and board.words[1 - side][above] & WINS):  # It would uncover a win.
                continue
            if above >= 0 and board.words[side][above] & WINS:  # It would spend a threat.
                moves[count] = ranked(search, cell, 0)
            else:
                moves[count] = ranked(search, cell, move_score(board, cell))
            count += 1
    else:
        for cell in range(board.shape.cells):
            moves[count] = ranked(search, cell, move_score(board, cell))
            count += board.vacant[cell] & 1
    partial_sort(moves, moves + min(width, count), moves + count)
    return count


cdef inline int move_score(const LineBoard* board, int cell) noexcept nogil:
    cdef int side = board.ply & 1
    cdef int own = board.words[side][cell] >> SCORE_SHIFT
    cdef int opposing = board.words[1 - side][cell] >> SCORE_SHIFT
    return own + own // 4 + opposing


cdef inline int ranked(const SearchState* search, int cell, int score) noexcept nogil:
    return -(score + KILLER_SCORE * (cell == search.killers[search.board.ply])) * (1 << CELL_BITS) + cell


cdef inline int width_at(const LineBoard* board, int depth) noexcept nogil:
    return MAX_SIDE if board.shape.gravity else min(7 + max(depth, 0) // 2, 18)


cdef inline int reduction(const LineBoard* board, int tried, int depth) noexcept nogil:
    # The later a move comes in the order, the less likely it is to be best.
    if depth < 2 * PLY or tried < 2:
        return 0
    return highest_bit(tried) * (3 + depth // (4 * PLY))


cdef inline bint is_futile(int value, int depth, int beta) noexcept nogil:
    # So far ahead, and so near the horizon, that the opponent will hardly catch up.
    return depth <= 3 * PLY and value - FUTILE_PER_PLY * depth // PLY >= beta


cdef inline bint is_proof(ValueEntry entry) noexcept nogil:
    if entry.value > 0:
        return entry.value > MAX_ESTIMATE and entry.kind & AT_LEAST
    return entry.value < -MAX_ESTIMATE and entry.kind & AT_MOST


cdef inline int forced_win(SearchState* search) noexcept nogil:
    if search.sees_threats and lines_lacking(&search.board, search.board.ply & 1, 2):
        search.budget = LEAF_BUDGET
        return vcf_attack(search, NOWHERE, NOWHERE)
    return 0 if find_fork(&search.board, search.board.ply & 1) == NOWHERE else win_after(&search.board, 3)
