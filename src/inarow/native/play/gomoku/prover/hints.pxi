# The network's value of one position misleads where a long sequence of threats decides.
# So at an attacker's node that has cost much, the prover asks the engine's own search, and asks again as
# the cost doubles. Its best move is then favoured, and a win that it reports is a proof.

cdef enum:
    FIRST_HINT_WORK = 1 << 13
    LAST_HINT_WORK = 1 << 18
    NODES_A_HINT_NODE = 4
    LEAST_HINT_DEPTH = 4 * PLY
    LEAST_HINT_VALUE = 3 * VALUE_SCALE  # Below this, many moves have about the same value.
    HINT_HANDICAP = 8


cdef inline uint64_t next_hint_work(const ProverState* search, uint64_t work) noexcept nogil:
    if search.passes or work >= LAST_HINT_WORK:
        return UINT64_MAX
    return max(<uint64_t>2 << highest_bit(work | 1), <uint64_t>FIRST_HINT_WORK)


cdef void ask_engine(ProverState* search, uint64_t nodes) noexcept nogil:
    # Deepens until it has spent so many nodes, or has a proof. The last iteration may take as many again.
    cdef SearchState* engine = &search.engine
    cdef Counters* counters = search.counters
    cdef uint64_t last_node = counters.nodes + nodes, limit = counters.node_limit
    cdef int depth = PLY, value = 0
    if not engine.table:
        engine.table, engine.sees_threats, engine.tuned = &search.table.hints, True, SHIPPED_PARAMETERS
        reset_evaluator(&engine.evaluator, search.network, &search.board)
    engine.board, engine.counters = search.board, counters
    engine.board.key[1] ^= search.salt
    store_shared(&search.table.has_hints, True)
    limit_nodes(counters, min(limit, last_node + nodes))
    while counters.nodes < last_node and not counters.aborted and depth < DEEPEST:
        value, depth = aspire(engine, depth, value), depth + PLY
        if abs(value) > MAX_ESTIMATE:
            break
    limit_nodes(counters, limit)
    tick(counters)


cdef inline bint find_hint(ProverState* search, Entry* hint) noexcept nogil:
    # A pass is proven without hints, since its zone comes from the prover's own table.
    if search.passes or not load_shared(&search.table.has_hints):
        return False
    search.board.key[1] ^= search.salt
    cdef bint found = probe(&search.table.hints, &search.board, hint)
    search.board.key[1] ^= search.salt
    return found and hint.point != NO_POINT and hint.kind & AT_LEAST


cdef int follow_hint(ProverState* search, Child* children, int count, int point) noexcept nogil:
    # Handicaps the other children, and gives the new number of children.
    cdef int index, hinted = count
    for index in range(count):
        children[index].weight *= HINT_HANDICAP
        hinted = index if children[index].point == point else hinted
    if hinted == count:
        children[hinted] = child_at(search, point, 1, 1)
    children[hinted].weight = WHOLE_WEIGHT
    return max(count, hinted + 1)
