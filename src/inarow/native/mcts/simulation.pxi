# One simulation: down to a leaf, and its value back up.
#
# Below the root a network's search chooses by PUCT (Silver and others, 2018), and one with playouts by UCT
# (Kocsis and Szepesvari, 2006). Proofs go up as in MCTS-Solver (Winands and others, 2008).

cdef float PUCT_WEIGHT = 1.1, UCT_WEIGHT = 1.0, FIRST_PLAY_LOSS = 0.2
cdef float LEAST_LOGIT = -60  # below the highest. Even such a move is tried, once the others are lost.


cdef void simulate(Tree* tree, int edge) noexcept nogil:
    # Along this edge of the root. It leaves the tree at the root again, or else asking about a leaf.
    cdef Node* node
    tree.simulations += 1
    if tree.children[edge]:
        step_down(tree, tree.children[edge])
    else:
        add_child(tree, tree.edges[edge])
        tree.children[edge] = tree.current
    while True:
        node = &tree.nodes[tree.current]
        if node.proof != OPEN:
            back_up(tree, outcome(node.proof))
            return
        # A forced parry is played without an evaluation.
        if not (node.visits or node.count == 1) or not descend(tree, node):
            evaluate(tree)
            return


cdef inline void evaluate(Tree* tree) noexcept nogil:
    cdef int winner
    if not tree.settings.playouts:
        tree.state = ASKING
        return
    winner = playout(&tree.position, &tree.generator)
    back_up(tree, 0 if not winner else -1 if winner == turn(&tree.position) else 1)


cdef void take_answer(Tree* tree, const float* logits, float value) noexcept nogil:
    # The value is for the side to move.
    cdef Node* node = &tree.nodes[tree.current]
    tree.state = RUNNING
    if not node.tried:
        if not node.count and has_room(tree):
            list_moves(tree, node)
        weigh_edges(tree, node, logits)
    back_up(tree, -value)


cdef void weigh_edges(Tree* tree, Node* node, const float* logits) noexcept nogil:
    cdef Edge* edges = edges_of(tree, node)
    cdef float highest = -FLT_MAX, total = 0, logit
    cdef int index
    for index in range(node.count):
        highest = max(highest, logits[edges[index].move])
    for index in range(node.count):
        logit = max(logits[edges[index].move], -FLT_MAX) - highest
        edges[index].prior = expf(max(logit, LEAST_LOGIT))
        total += edges[index].prior
    total = 1 / total
    for index in range(node.count):
        edges[index].prior *= total
    promote_likeliest(node, edges)


cdef inline bint descend(Tree* tree, Node* node) noexcept nogil:
    # Steps down by a move without a proof. False if that needs a new node, and the tree is full.
    cdef bint playouts = tree.settings.playouts
    if not node.count and playouts and has_room(tree):
        list_moves(tree, node)  # Most leaves are never visited again, so it has waited.
    cdef Edge* edges = edges_of(tree, node)
    cdef bint can_grow = node.tried < node.count and has_room(tree)
    if can_grow and playouts:
        promote(node, edges, node.tried + below(&tree.generator, node.count - node.tried))
        add_child(tree, edges[node.tried])
        return True

    cdef float visits = max(node.visits, 1), score, highest = -FLT_MAX
    cdef float weight = UCT_WEIGHT * sqrtf(logf(visits)) if playouts else PUCT_WEIGHT * sqrtf(visits)
    cdef const Node* child
    cdef int index = node.first_child, best = NO_NODE
    while index:
        child = &tree.nodes[index]
        score = child.mean + weight * child.doubt if child.proof == OPEN else -FLT_MAX
        best = index if score > highest else best
        highest, index = max(score, highest), child.sibling
    if can_grow and -node.mean - FIRST_PLAY_LOSS + weight * node.next_prior > highest:
        add_child(tree, edges[node.tried])
        promote_likeliest(node, edges)
    elif best:
        step_down(tree, best)
    else:
        return False
    return True


cdef inline void promote_likeliest(Node* node, Edge* edges) noexcept nogil:
    cdef int index, best = node.tried
    cdef float highest = 0
    for index in range(node.tried, node.count):
        best = index if edges[index].prior > highest else best
        highest = max(edges[index].prior, highest)
    if best < node.count:
        promote(node, edges, best)


cdef inline void promote(Node* node, Edge* edges, int index) noexcept nogil:
    # Makes this the next edge to be tried.
    node.next_prior = edges[index].prior
    edges[node.tried], edges[index] = edges[index], edges[node.tried]


cdef void back_up(Tree* tree, float value) noexcept nogil:
    # The value is for the player who moved to the current node.
    cdef Node* node = &tree.nodes[tree.current]
    cdef const Node* child
    cdef bint proven
    if not tree.current:
        tree.root_value = -value
    while True:
        proven = node.proof != OPEN
        node.visits += 1
        node.mean = outcome(node.proof) if proven else node.mean + (value - node.mean) / node.visits
        if tree.settings.playouts:
            node.doubt = 1 / sqrtf(node.visits)
        else:  # It began as the prior, and is now that over 1 + visits.
            node.doubt *= node.visits / <float>(1 + node.visits)
        if not tree.current:
            return
        step_up(tree)
        child, node, value = node, &tree.nodes[tree.current], -value
        if proven:
            node.proof = proof_of(tree, node)
            node.can_draw |= child.proof == 0
        if node.proof != OPEN:
            value = outcome(node.proof)
        elif node.can_draw and child.mean < 0:  # The move was searched for a proof, and would not be played.
            value = 0


cdef int proof_of(const Tree* tree, const Node* node) noexcept nogil:
    # One winning move proves a win. A draw or a loss needs a proof for every move.
    cdef int index = node.first_child, best = OPEN
    cdef bint complete = node.tried == node.count
    while index:
        best = max(best, tree.nodes[index].proof)
        complete &= tree.nodes[index].proof != OPEN
        index = tree.nodes[index].sibling
    return -best if complete or best > 0 else OPEN


cdef inline bint is_loss(int proof) noexcept nogil:
    return OPEN < proof < 0


cdef inline int outcome(int proof) noexcept nogil:
    return (proof > 0) - (proof < 0)
