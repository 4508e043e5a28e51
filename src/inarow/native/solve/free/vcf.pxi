# Victory by continuous fours (VCF): every move of the attacker threatens to complete a line.


cdef int vcf(SearchState* search, Node* node, int role, int budget, Lines& fresh) noexcept nogil:
    # The length of such a win with the attacker to move, or NEVER if none is found. Each threat must use a
    # fresh line, one through the previous threat, or else unrelated threats would be tried in every order.
    # That misses some wins, which the full search finds, but never a win in two.
    cdef LineSets* sets = search.sets
    cdef Lines ready = node.needing[2][role]
    if budget < 2 or not ready.any():
        return NEVER
    cdef Cells replies, moves = threats_of(sets, node, 1 - role)
    if moves.several():
        return NEVER
    if moves.any():  # The block must itself be a threat.
        moves &= cells_on(sets, ready)
    else:
        moves = cells_on(sets, ready & fresh) & node.empty

    cdef int cell, reply, length
    cdef Node* child
    for cell in moves:
        replies = replies_to(sets, node, role, cell)
        if replies.several():
            child = play(sets, node, role, cell)
            lose_to_double_threat(sets, child, 1 - role, replies)
            inherit(node, cell)
            return 2
    if budget == 2:
        return NEVER
    for cell in moves:
        reply = replies_to(sets, node, role, cell).first()
        if not ((within(sets, node, role, 3) & sets.through[cell]) - sets.through[reply]).any():
            continue
        if must_halt(search):
            break
        child = play(sets, node, role, cell)
        length = vcf(search, play(sets, child, 1 - role, reply), role, budget - 1, sets.through[cell])
        if length != NEVER:
            lose_after_block(sets, child, 1 - role, reply)
            inherit(node, cell)
            return length + 1
    return NEVER


cdef inline Cells replies_to(LineSets* sets, Node* node, int role, int cell) noexcept nogil:
    # The cells on which the attacker would threaten to win after this move.
    cdef Cells replies = cells_on(sets, node.needing[2][role] & sets.through[cell]) & node.empty
    replies.remove(cell)
    return replies


cdef inline void lose_to_double_threat(LineSets* sets, Node* node, int loser, Cells threats) noexcept nogil:
    # One stone cannot block two cells, so only a win of the mover's own would save it.
    clear_zone(&node.zone)
    node.zone.cells, node.move = threats, threats.first()
    keep_beyond(sets, &node.zone, node, loser, 1)


cdef inline void lose_after_block(LineSets* sets, Node* node, int loser, int cell) noexcept nogil:
    # The block stays forced for as long as the mover has no win of its own.
    inherit(node, cell)
    keep_beyond(sets, &node.zone, node, loser, 1)
