# The prover's part, at five in a row: it proves the wins that the selective search only estimates.

cdef enum:
    CLEAR_LEAD = 500  # An estimate from which a proof may be near. `rank` shows it as 96% of the points.


cdef void recall_wins(Root root) noexcept nogil:
    # What the book or an earlier call has proven.
    learn(root, NULL, root.prover.recall(&root.list.position, root.counters))


cdef void prove_wins(Root root) noexcept nogil:
    # Until it is interrupted, or nothing more looks within reach. The position itself comes first, since its
    # proof settles the best move or all of them. After that the shown moves take turns.
    cdef MoveList* list = &root.list
    cdef RootMove* move
    cdef Position position
    cdef int index
    root.counters.next_poll = 0
    if looks_decided(root):
        learn(root, NULL, root.prover.decide(&list.position, MAX_NODES, root.counters))
    for _ in range(list.count):
        index = next_for_prover(root)
        if root.counters.aborted or index < 0:
            return
        root.question, move = index, list.order[index]
        position = after(&list.position, move.move)
        if not is_over(&position):
            learn(root, move, root.prover.decide(&position, MAX_NODES, root.counters))


cdef inline bint looks_decided(Root root) noexcept nogil:
    # A player gains only by proving its own win. A ranking wants to know of every proof.
    cdef const MoveList* list = &root.list
    if list.floor > 0 or root.proven_ceiling < 0 or not is_clear(list.order[0]):
        return False
    return root.options.scores or list.order[0].value > 0


cdef int next_for_prover(Root root) noexcept nogil:
    # The place of the next shown move whose proof looks within reach, or -1.
    cdef const MoveList* list = &root.list
    cdef int step, place
    for step in range(list.count if root.options.scores else 0):
        place = (root.question + 1 + step) % list.count
        if is_shown(list, place) and is_clear(list.order[place]):
            return place
    return -1


cdef inline bint is_clear(const RootMove* move) noexcept nogil:
    return is_open(move) and move.depth and abs(move.value) >= CLEAR_LEAD


cdef void learn(Root root, RootMove* move, Verdict verdict) noexcept nogil:
    # Of the position after the move, or with NULL of the root's own.
    cdef MoveList* list = &root.list
    cdef Position position = list.position
    if move:
        position = after(&position, move.move)
    cdef int score = score_of(&position, verdict)
    if move and score:
        restrict(move, -score if score < 0 else -WIN, WIN if score < 0 else -score)
    elif score > 0 and list.twin[verdict.move]:
        move = list.twin[verdict.move]
        restrict(move, score, WIN)
    elif score < 0:
        root.proven_ceiling = score
    else:
        return
    if move and root.keeps_lines:
        position = after(&list.position, move.move)
        move.length = 1
        if not is_over(&position):
            move.length += root.prover.follow(&position, &list.lines[move.move][1], root.counters)
    reorder(list)
    announce(root, True)
