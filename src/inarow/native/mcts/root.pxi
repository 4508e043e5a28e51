# The root, by Gumbel MCTS (Danihelka and others, 2022).
#
# A move's rating is its logit plus a multiple of its value. Each round shares simulations among the moves
# with the best ratings, half as many as in the round before, and the policy is the softmax of the ratings.
# Unlike in the paper, a move that was dropped comes back if the others fall below it.

cdef float VALUE_SCALE = 0.22, VISITS_OFFSET = 50
cdef float UNWANTED = 1e-20  # A prior under this earns no place in a round that has other moves.
cdef float UNPROVEN = 0.9999  # the limit of a value without a proof


cdef bint run(Tree* tree, int most) noexcept nogil:
    # Makes up to so many simulations, and says if the tree has then finished or has a question.
    cdef Node* root = &tree.nodes[0]
    while tree.state == RUNNING and most:
        most -= 1
        if root.proof != OPEN or tree.simulations == tree.settings.simulations:
            tree.state = FINISHED
        elif root.visits:
            simulate(tree, next_contender(tree))
        else:
            evaluate(tree)
    return tree.state != RUNNING


cdef inline int next_contender(Tree* tree) noexcept nogil:
    cdef Round* round = &tree.round
    cdef int edge
    while True:
        if round.taken == round.length:
            begin_round(tree)
        edge = round.contenders[round.taken % round.count]
        round.taken += 1
        if proof_after(tree, edge) == OPEN:
            return edge


cdef void begin_round(Tree* tree) noexcept nogil:
    cdef Round* round = &tree.round
    cdef float[MAX_CELLS] ratings
    cdef int index, count = tree.nodes[0].count, left = tree.settings.simulations - tree.simulations
    if round.width:
        round.width = max(min((round.width + 1) // 2, left - 2), 2)  # Two simulations are kept for a final.
    else:
        round.width = min(tree.settings.width, count)
        for index in range(count):
            tree.noise[index] = -tree.settings.noise * logf(-logf(min(uniform(&tree.generator), 1 - 1e-7)))
    rate_moves(tree, ratings)
    for index in range(count):
        ratings[index] += tree.noise[index] if proof_after(tree, index) == OPEN else -INFINITY
    round.count = round.taken = 0
    while round.count < round.width:
        index = highest_of(ratings, count)
        if ratings[index] == -INFINITY or (round.count and tree.edges[index].prior < UNWANTED):
            break
        round.contenders[round.count], ratings[index] = index, -INFINITY
        round.count += 1
    require(round.count > 0)
    # The final comes in several parts, so that a move can come back.
    cdef int rounds = highest_bit(round.width - 1) + 1 if round.width > 2 else 4
    round.length = round.count * max(left // (rounds * round.count), 1)


cdef void rate_moves(const Tree* tree, float* ratings) noexcept nogil:
    # A move without visits gets a mix of the root's first value and those of the others.
    cdef const Node* root = &tree.nodes[0]
    cdef const Node* child
    cdef float weight = FLT_MIN, total = 0
    cdef int index, most = 0
    for index in range(root.count):
        child = &tree.nodes[tree.children[index]]
        if child != root:
            weight += tree.edges[index].prior
            total += tree.edges[index].prior * child.mean
            most = max(most, child.visits)
    cdef float mixed = (tree.root_value + tree.simulations * total / weight) / (1 + tree.simulations)
    cdef float scale = VALUE_SCALE * (VISITS_OFFSET + most)
    for index in range(root.count):
        child = &tree.nodes[tree.children[index]]
        ratings[index] = logf(tree.edges[index].prior) + scale * (mixed if child == root else child.mean)
        if is_loss(child.proof):
            ratings[index] = -INFINITY


cdef int conclude(Tree* tree, float* policy, float* value) noexcept nogil:
    # Fills in a policy of zeros and the value. Returns the move to play, or -1 if the game is over.
    cdef const Node* root = &tree.nodes[0]
    cdef float[MAX_CELLS] ratings
    cdef int index, proof
    if root.proof == OPEN:
        rate_moves(tree, ratings)
        spread_policy(tree, ratings, policy)
        value[0] = searched_value(tree, policy)
        for index in range(root.count):
            ratings[index] += tree.noise[index]
    else:
        value[0] = outcome(-root.proof)
        if not root.count:
            return -1
        for index in range(root.count):  # The soonest wins found, or the draws, or the latest losses.
            proof = proof_after(tree, index)
            ratings[index] = 0 if proof == -root.proof or not tree.simulations else -INFINITY
        spread_policy(tree, ratings, policy)
        for index in range(root.count):
            ratings[index] += uniform(&tree.generator)
    return tree.edges[highest_of(ratings, root.count)].move


cdef void spread_policy(const Tree* tree, const float* ratings, float* policy) noexcept nogil:
    cdef int index, count = tree.nodes[0].count
    cdef float highest = ratings[highest_of(ratings, count)]
    cdef double total = 0
    for index in range(count):
        policy[tree.edges[index].move] = expf(ratings[index] - highest)
        total += policy[tree.edges[index].move]
    for index in range(count):
        policy[tree.edges[index].move] /= total


cdef float searched_value(const Tree* tree, const float* policy) noexcept nogil:
    # The mean by the policy over the moves that have visits, or the first value if it has no weight on them.
    cdef double weight = 1e-30, total = weight * tree.root_value
    cdef int index
    for index in range(tree.nodes[0].count):
        if tree.children[index]:
            weight += policy[tree.edges[index].move]
            total += policy[tree.edges[index].move] * tree.nodes[tree.children[index]].mean
    return min(max(total / weight, 0 if tree.nodes[0].can_draw else -UNPROVEN), UNPROVEN)


cdef inline int proof_after(const Tree* tree, int edge) noexcept nogil:
    return tree.nodes[tree.children[edge]].proof if tree.children[edge] else OPEN


cdef inline int highest_of(const float* ratings, int count) noexcept nogil:
    cdef int index, best = 0
    cdef float highest = -INFINITY
    for index in range(count):
        if ratings[index] > highest:
            best, highest = index, ratings[index]
    return best
