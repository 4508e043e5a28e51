# Principal variation search (PVS). Without gravity it has killer moves, and a short VCF at every node.
#
# Its estimates are no minimax value, but its wins and losses are proofs: a node leaves out a move only when
# the move is proven to lose, or when the node's own result is not a loss.

cdef enum:
    DEFENCE_COST = PLY // 2
    VCF_BUDGET = 40  # nodes for a search by fours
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
        return estimate(&search.evaluator, board)
    if not gravity:
        value = forced_win(search)
        if value > max(alpha, 0):
            return value
        fork = find_fork(board, 1 - side)
        value = estimate(&search.evaluator, board)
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
    if gravity:
        value = estimate(&search.evaluator, board)
        if is_foregone(&search.tuned, value, depth, alpha, beta):
            return value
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
    cdef int width = width_at(depth), cost = PLY if fork == NOWHERE else DEFENCE_COST, reduced_by = 0
    cdef bint gravity = board.shape.gravity, listed = gravity, is_pv = beta > alpha + 1
    if gravity:  # Now, while the evaluator still holds this position.
        count = list_drops(&search.evaluator, board, moves)
        width = likely_drops(&search.tuned, moves, count, depth)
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
        if gravity:
            cost = drop_cost(&search.tuned, moves, count, cell)
        if best >= -MAX_ESTIMATE and gravity:
            reduced_by = drop_reduction(&search.tuned, moves[index - 1] >> CELL_BITS, tried, depth, is_pv)
        elif best >= -MAX_ESTIMATE:
            reduced_by = reduction(tried, depth)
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
    cdef int count = 0, index, cell
    if fork != NOWHERE:
        count = list_defences(board, fork, moves)
        for index in range(count):
            moves[index] = ranked(search, moves[index], move_score(board, moves[index]))
    else:
        for cell in range(board.shape.cells):
            moves[count] = ranked(search, cell, move_score(board, cell))
            count += board.vacant[cell] & 1
    partial_sort(moves, moves + min(width, count), moves + count)
    return count


cdef inline int ranked(const SearchState* search, int cell, int score) noexcept nogil:
    return -(score + KILLER_SCORE * (cell == search.killers[search.board.ply])) * (1 << CELL_BITS) + cell


cdef inline bint is_proof(ValueEntry entry) noexcept nogil:
    if entry.value > 0:
        return entry.value > MAX_ESTIMATE and entry.kind & AT_LEAST
    return entry.value < -MAX_ESTIMATE and entry.kind & AT_MOST


cdef inline int forced_win(SearchState* search) noexcept nogil:
    if search.sees_threats and lines_lacking(&search.board, search.board.ply & 1, 2):
        search.budget = VCF_BUDGET
        return vcf_attack(search, NOWHERE, NOWHERE)
    return 0 if find_fork(&search.board, search.board.ply & 1) == NOWHERE else win_after(&search.board, 3)
