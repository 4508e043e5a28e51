# `forced_win`: a line, by the narrowest kind of threat that has one, and then as short as can be found.

cdef enum:
    FOURS_NODES = 100_000  # where threes are to follow
    GUIDED_NODES = 200_000  # or fewer on a crowded board
    QUIET_NODES = 500_000

cdef uint64_t ANY_NODES = UINT64_MAX >> 1


def forced_win(
    GomokuProver prover not None, Board root not None, bint threes, uint64_t shortening_nodes,
    SearchControl control not None, ruled_out,
):
    """The moves of a win, or None. The caller holds `control`, and the game is not over."""
    cdef const Position* position = root.checked()
    cdef int empty = position.shape.cells - position.ply
    cdef uint64_t[4] nodes  # by kind
    nodes[BY_FOURS], nodes[BY_THREES] = FOURS_NODES if threes else ANY_NODES, ANY_NODES
    nodes[BY_NETWORK], nodes[BY_VCF_THREATS] = min(<int>GUIDED_NODES, empty * empty * empty // 8), QUIET_NODES
    cdef ProverState* search = prover.start(position, &control.counters)
    cdef Numbers numbers
    cdef int kind
    try:
        # Narrower kinds of threat come first, as they are far quicker. Quiet moves have no natural end, so
        # they get a fixed number of nodes, and are never ruled out.
        for kind in range(4 if threes else 1):
            numbers = search_for(search, kind, nodes[kind], 0)
            if numbers.to_win[ATTACKER] == 0 and (line := line_of(search, position)):
                return shortened(search, position, line, numbers.plies, threes, shortening_nodes)
            if control.counters.aborted and (kind < BY_NETWORK or numbers.to_win[ATTACKER] == 0):
                raise Interrupted
            if kind < BY_NETWORK and numbers.to_win[DEFENDER] == 0:
                ruled_out("fours" if kind == BY_FOURS else "fours and threes")
        return None
    finally:
        control.raise_error()


cdef list shortened(
    ProverState* search, const Position* position, list line, int plies, bint threes, uint64_t nodes
):
    # Asks for a win in fewer plies than the last, until there is none or the nodes or the time run out. Quiet
    # moves come last.
    cdef uint64_t last_node = search.counters.nodes + nodes
    cdef int kind = BY_THREES if threes else BY_FOURS
    cdef Numbers numbers
    while plies > 3 and search.counters.nodes < last_node and not search.counters.aborted:
        numbers = search_for(search, kind, last_node - search.counters.nodes, plies - 2)
        if numbers.to_win[ATTACKER] == 0 and numbers.plies < plies and (shorter := line_of(search, position)):
            line, plies = shorter, numbers.plies
        elif kind == BY_THREES:
            kind = BY_NETWORK
        else:
            break
    return line


cdef Numbers search_for(ProverState* search, int kind, uint64_t nodes, int plies) noexcept:
    # In turns, between which the table may grow.
    cdef uint64_t turn_nodes = 4 * FIRST_BUCKETS, last_node = search.counters.nodes + nodes
    cdef Numbers numbers
    with nogil:
        while True:
            turn_nodes = min(2 * turn_nodes, last_node - search.counters.nodes)
            numbers = find_win(search, search.board.side, kind, turn_nodes, plies)
            if not is_open(&numbers) or search.counters.aborted or search.counters.nodes >= last_node:
                break
    return numbers


cdef list line_of(ProverState* search, const Position* position):
    # The whole line of the win that has just been proven, or None.
    cdef int[MOST_POINTS] points
    cdef int index, count
    with nogil:
        count = follow_win(search, points, QUIET_NODES if search.kind >= BY_NETWORK else ANY_NODES)
    cdef bint is_whole = count and threats_at(&search.board, points[count - 1], search.attacker) & FIVES
    set_stones(&search.board, position)
    return [cell_at(&search.board, points[index]) for index in range(count)] if is_whole else None
