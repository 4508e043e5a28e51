# Alpha-beta that looks deep along forcing and promising moves, and little or not at all at the rest.
#
# Its estimates are no minimax value, but its wins and losses are proofs: a node leaves out a move only when
# the move is proven to lose, or when the node's own result is not a loss.

cdef enum:
    PLY = 4  # Depth is in quarters of a ply, so that a reply to a threat can cost less than a quiet move.
    DEFENCE_COST = 2
    LEAF_BUDGET = 40  # nodes for a search by fours
    FUTILE_PER_PLY = 70
    KILLER_HEAT = 120


cdef int selective(Thought* thought, int depth, int alpha, int beta) noexcept nogil:
    # Nobody has won. The result is a bound if it is not between alpha and beta.
    cdef Field* field = &thought.field
    cdef int side = field.ply & 1, cell, value, fork = NOWHERE
    cdef bint gravity = field.shape.gravity
    if tick(thought.meter) or field.ply == field.shape.cells:
        return 0
    if count_wins(field, side, &cell):
        return win_after(field, 1)
    value = count_wins(field, 1 - side, &cell)
    if value:  # A forced block costs no depth.
        return -win_after(field, 2) if value > 1 else value_of(thought, cell, depth, alpha, beta)
    if alpha >= win_after(field, 3):  # Nothing here can win sooner.
        return win_after(field, 3)
    if gravity and depth <= 0:
        return estimate(field, &thought.network)
    if not gravity:
        value = forced_win(thought, 0, LEAF_BUDGET)
        if value > max(alpha, 0):
            return value
        fork = find_fork(field, 1 - side)
        value = estimate(field, &thought.network)
        if depth <= (0 if fork == NOWHERE else -PLY) or (fork == NOWHERE and is_futile(value, depth, beta)):
            return value

    cdef Note note = Note(0, 0, NO_CELL, 0)
    thought.meter.table_probes += 1
    if find_note(&thought.table, field.key, &note):
        thought.meter.table_hits += 1
        if is_proof(note) and (note.value > alpha if note.value > 0 else note.value < beta):
            return note.value
        if note.depth >= depth + PLY and settles(note, alpha, beta):
            return note.value
    cell = note.cell
    value = try_moves(thought, depth, alpha, beta, fork, &cell)
    cdef Note found = Note(value, kind_of(value, alpha, beta), cell, depth + PLY)
    if not thought.meter.aborted and (is_proof(found) or not is_proof(note)):
        store_note(&thought.table, field.key, found, thought.age)
    return value


cdef int try_moves(Thought* thought, int depth, int alpha, int beta, int fork, int* best_cell) noexcept nogil:
    # Tries `best_cell` first unless it is NO_CELL, and leaves the best move's cell there.
    cdef Field* field = &thought.field
    cdef int[MAX_CELLS] moves
    cdef int first = best_cell[0], best = -win_after(field, 2), tried = 0, count = 0, index = 0, cell, value
    cdef int width = width_at(field, depth), cost = PLY if fork == NOWHERE else DEFENCE_COST, cut
    cdef bint listed = False
    while True:
        if first != NO_CELL and not tried:
            cell = first
        else:
            if not listed:
                count, listed = list_moves(thought, fork, width, moves), True
            if index == count or (index >= width and best >= -MAX_ESTIMATE):
                return best
            cell = moves[index] & CELL_MASK
            index += 1
            if cell == first:
                continue
        cut = reduction(field, tried, depth) if best >= -MAX_ESTIMATE else 0
        value = scout(thought, cell, depth - cost, cut, max(alpha, best), beta, tried > 0)
        if thought.meter.aborted:
            return 0
        tried += 1
        if value > best or tried == 1:
            best, best_cell[0] = value, cell
        if best >= beta:
            thought.meter.cutoffs += 1
            thought.meter.first_move_cutoffs += tried == 1
            thought.killers[field.ply] = cell
        if best >= beta or best > max(alpha, <int>MAX_ESTIMATE):
            return best


cdef inline int scout(
    Thought* thought, int cell, int depth, int cut, int alpha, int beta, bint doubted
) noexcept nogil:
    # A doubted move must first beat alpha in a null window, with `cut` less depth.
    cdef int value = alpha + 1
    play(&thought.field, cell)
    prefetch(note_bucket(&thought.table, thought.field.key))
    if doubted and (cut or beta > alpha + 1):
        value = -selective(thought, depth - cut, -alpha - 1, -alpha)
    if value > alpha:
        value = -selective(thought, depth, -beta, -alpha)
    take_back(&thought.field, cell)
    return value


cdef inline int value_of(Thought* thought, int cell, int depth, int alpha, int beta) noexcept nogil:
    return scout(thought, cell, depth, 0, alpha, beta, False)


cdef inline int list_moves(const Thought* thought, int fork, int width, int* moves) noexcept nogil:
    # Every move not proven to lose, its cell in the low bits. The first `width` are the hottest, in order.
    cdef const Field* field = &thought.field
    cdef int side = field.ply & 1, count = 0, index, cell, above
    if fork != NOWHERE:
        count = list_defences(field, fork, moves)
        for index in range(count):
            moves[index] = ranked(thought, moves[index], heat_of(field, moves[index]))
    elif field.shape.gravity:
        for index in range(field.shape.width):
            cell = field.landing[index]
            above = cell - field.shape.width
            if cell < 0 or (above >= 0 and field.words[1 - side][above] & WINS):  # It would uncover a win.
                continue
            if above >= 0 and field.words[side][above] & WINS:  # It would spend a threat.
                moves[count] = ranked(thought, cell, 0)
            else:
                moves[count] = ranked(thought, cell, heat_of(field, cell))
            count += 1
    else:
        for cell in range(field.shape.cells):
            moves[count] = ranked(thought, cell, heat_of(field, cell))
            count += field.vacant[cell] & 1
    partial_sort(moves, moves + min(width, count), moves + count)
    return count


cdef inline int heat_of(const Field* field, int cell) noexcept nogil:
    cdef int side = field.ply & 1
    cdef int own = field.words[side][cell] >> HEAT_SHIFT, opposing = field.words[1 - side][cell] >> HEAT_SHIFT
    return own + own // 4 + opposing


cdef inline int ranked(const Thought* thought, int cell, int heat) noexcept nogil:
    return -(heat + KILLER_HEAT * (cell == thought.killers[thought.field.ply])) * (1 << CELL_BITS) + cell


cdef inline int width_at(const Field* field, int depth) noexcept nogil:
    return MAX_SIDE if field.shape.gravity else min(7 + max(depth, 0) // 2, 18)


cdef inline int reduction(const Field* field, int tried, int depth) noexcept nogil:
    # The later a move comes in the order, the less likely it is to be best.
    if depth < 2 * PLY or tried < 2:
        return 0
    return highest_bit(tried) * (3 + depth // (4 * PLY))


cdef inline bint is_futile(int value, int depth, int beta) noexcept nogil:
    # So far ahead, and so near the horizon, that the opponent will hardly catch up.
    return depth <= 3 * PLY and value - FUTILE_PER_PLY * depth // PLY >= beta


cdef inline bint is_proof(Note note) noexcept nogil:
    if note.value > 0:
        return note.value > MAX_ESTIMATE and note.kind & AT_LEAST
    return note.value < -MAX_ESTIMATE and note.kind & AT_MOST


cdef inline int forced_win(Thought* thought, int threes, int budget) noexcept nogil:
    if thought.sees_threats and (threes or lines_lacking(&thought.field, thought.field.ply & 1, 2)):
        thought.budget = budget
        return attack(thought, threes, NOWHERE, NOWHERE)
    return 0 if find_fork(&thought.field, thought.field.ply & 1) == NOWHERE else win_after(&thought.field, 3)


cdef int weigh(Thought* thought, int cell, int plies, int alpha) noexcept nogil:
    # The root's search of one move. Threat searches reach much deeper than alpha-beta, so they ask first
    # whether the move forces a win, and last, if it would be the best so far, whether it allows one.
    cdef Field* field = &thought.field
    cdef bint threats = thought.sees_threats and not field.shape.gravity
    cdef int value, loss, budget = min(100 + thought.meter.nodes // 16, <uint64_t>1 << 30)
    if threats and alpha < MAX_ESTIMATE:
        thought.budget = budget
        value = threaten(thought, cell, plies - 1, cell, NOWHERE)
        if value:
            return value
    value = scout(thought, cell, (plies - 1) * PLY, 0, alpha, WIN, alpha > -WIN)
    if threats and value > alpha and abs(value) <= MAX_ESTIMATE:
        play(field, cell)
        loss = forced_win(thought, plies, 2 * budget)
        take_back(field, cell)
        if loss:
            return -loss
    return value
