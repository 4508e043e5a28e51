# The multi-PV loop: iterative deepening of the selective search, over the root's moves.

cdef enum:
    WIDTH = 24  # So many moves that do not lose are searched for the last place among the top.


cdef struct Leaders:  # The best results of the iteration under way, in descending order.
    int count
    int keys[MAX_CELLS]  # worth, and in the low bits the tie-break


cdef bint deepen(Root root) noexcept nogil:
    # Searches one ply deeper, and returns False if it is interrupted. The new estimates replace the old as
    # soon as the shown moves all have one, and from then on a better move counts as soon as it is found.
    cdef MoveList* list = &root.list
    cdef RootMove* queue[MAX_CELLS]
    cdef Leaders leaders
    cdef int depth = root.depth + 1, width = list.top + WIDTH - 1
    cdef int index, alpha, value, count = fill_queue(list, queue, &leaders)
    cdef bint behind = True
    cdef uint64_t start = root.counters.nodes, first_nodes = 0
    for index in range(count):
        move = queue[index]
        alpha = value_to_beat(&leaders, list.top, move)
        value = search_move(root, move, depth, alpha)
        if root.counters.aborted:
            return False
        first_nodes = first_nodes or root.counters.nodes - start
        if worth(list, move, value) > alpha:
            move.fresh, behind = value, True
            add_leader(&leaders, worth(list, move, value + move.luck), move)
        if behind and last_leader(&leaders, list.top) >= -MAX_ESTIMATE:
            adopt(root, &leaders, depth)
            behind = False
        width -= value >= -MAX_ESTIMATE
        if not width:
            break
    adopt(root, &leaders, depth)
    root.depth, root.clock.best_share = depth, first_nodes / (root.counters.nodes - start + 1.0)
    return True


cdef int fill_queue(MoveList* list, RootMove** queue, Leaders* leaders) noexcept nogil:
    # The moves to search, in order. The others' worth is known already.
    cdef bint has_open = first_open(list, False) != NULL
    cdef int place, count = 0
    leaders.count = 0
    for place in range(list.count):
        move = list.order[place]
        move.fresh = NO_VALUE
        if not is_searched(list, place, has_open):
            add_leader(leaders, worth(list, move, -WIN), move)
            continue
        queue[count] = move
        count += 1
    return count


cdef inline bint is_searched(const MoveList* list, int place, bint has_open) noexcept nogil:
    # A decided move can still be shown to win or lose sooner, which matters once no shown move is open.
    cdef const RootMove* move = list.order[place]
    return move.lower < move.upper and (is_open(move) or not has_open) and not is_beaten(list, place)


cdef bint can_deepen(Root root) noexcept nogil:
    cdef const MoveList* list = &root.list
    cdef int place, empty = list.position.shape.cells - list.position.ply
    if root.depth < (1 if is_first_of_long_game(&list.position) else min(root.options.depth, empty)):
        for place in range(list.count):
            if is_searched(list, place, False):
                return True
    return False


cdef inline bint is_first_of_long_game(const Position* position) noexcept nogil:
    # On such an empty board, a search past one ply only adds noise to the pull of the centre.
    return not position.ply and not position.shape.gravity and position.shape.k >= 5


cdef int search_move(Root root, RootMove* move, int depth, int alpha) noexcept nogil:
    # Keeps the line, and whatever the value proves.
    cdef MoveList* list = &root.list
    cdef bint was_open = is_open(move)
    root.counters.next_poll = 0
    cdef int value = root.searcher.value_move(move.move, depth, alpha)
    if root.counters.aborted:
        return 0
    cdef bint loses = value < -MAX_ESTIMATE, wins = value > max(<int>MAX_ESTIMATE, alpha)
    if root.keeps_lines and (loses or wins or (value > alpha and was_open)):
        move.length = root.searcher.line(move.move, list.lines[move.move])
    if loses:
        restrict(move, -WIN, -score_of_win(&list.position, WIN + value))
    elif wins:
        restrict(move, score_of_win(&list.position, WIN - value), WIN)
    if loses or wins:
        reorder(list)
        announce(root, was_open)
    return value


cdef inline int value_to_beat(const Leaders* leaders, int top, const RootMove* move) noexcept nogil:
    # A move that would win the tie-break need only match the last of the top.
    if leaders.count < top:
        return -WIN
    cdef int alpha = (leaders.keys[top - 1] - move.tiebreak) >> TIE_BITS
    return alpha - move.luck if abs(alpha) <= MAX_ESTIMATE else alpha


cdef inline int last_leader(const Leaders* leaders, int top) noexcept nogil:
    return leaders.keys[top - 1] >> TIE_BITS if leaders.count >= top else -WIN


cdef inline void add_leader(Leaders* leaders, int value, const RootMove* move) noexcept nogil:
    cdef int place = leaders.count, key = value * (1 << TIE_BITS) + move.tiebreak
    while place and leaders.keys[place - 1] < key:
        leaders.keys[place] = leaders.keys[place - 1]
        place -= 1
    leaders.keys[place] = key
    leaders.count += 1


cdef void adopt(Root root, const Leaders* leaders, int depth) noexcept nogil:
    cdef MoveList* list = &root.list
    list.bar = max(-MAX_ESTIMATE, min(last_leader(leaders, list.top), <int>MAX_ESTIMATE))
    for move in list.order[: list.count]:
        move.value, move.depth = move.fresh, depth * (move.fresh != NO_VALUE)
        if worth(list, move, move.value + move.luck) < list.bar:
            move.depth = 0
    root.shown_depth = depth
    reorder(list)


cdef void glance(Root root) noexcept nogil:
    # Gives an estimate to any move that a late refutation of another has brought into the top.
    cdef MoveList* list = &root.list
    cdef RootMove* move = first_open(list, True)
    cdef int value
    while move:
        value = search_move(root, move, 1, -WIN)
        if root.counters.aborted:
            return
        if is_open(move):
            move.value = min(value, list.bar - 1)
            move.depth, list.bar = 1, move.value + move.luck
            reorder(list)
        move = first_open(list, True)
