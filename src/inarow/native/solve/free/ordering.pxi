# The order of moves: by the weights of the lines through them. It decides how long a proof takes, and never
# what it proves.

from libc.limits cimport INT_MIN
from libc.string cimport memset


cdef enum:
    COMPLETE = 1 << 20  # The Erdős-Selfridge weight of a full line. Each missing stone halves it.
    FITTED_K = 5
    FEW_CELLS = 81  # empty ones. With more, pairings are out of reach and somebody usually wins.


cdef inline bint is_draw_proof(SearchState* search, Node* node, int budget) noexcept nogil:
    # Do the fitted weights serve? They are for showing that the attacker cannot win at all.
    return (
        search.sets.k == FITTED_K and budget >= 2 * FITTED_K and not search.forcing
        and node.empty.count() <= FEW_CELLS
    )


cdef inline void add_weight(LineSets* sets, Node* node, int role, int need, int weight) noexcept nogil:
    # To the cells of this side's lines that need exactly so many stones.
    cdef int line, i, step, k = sets.k
    cdef int* cell
    cdef Lines lines = node.needing[need][role]
    if need > 1:
        lines -= node.needing[need - 1][role]
    for line in lines:
        cell, step = &node.weights[sets.start[line]], sets.step[line]
        for i in range(k):
            cell[i * step] += weight


cdef inline void weigh_moves(LineSets* sets, Node* node, int budget) noexcept nogil:
    # By the lines that there is time for. The defender's own count for half, since it does not need to win.
    cdef int need
    memset(node.weights, 0, sizeof(node.weights))
    for need in range(1, min(budget, sets.k) + 1):
        add_weight(sets, node, ATTACKER, need, COMPLETE >> need)
        add_weight(sets, node, DEFENDER, need, COMPLETE >> need + 1)


cdef void weigh_lines(LineSets* sets, Node* node, const int* attackers, const int* defenders) noexcept nogil:
    # By each side's weights, if it has any, for lines that need two stones and more.
    cdef int need
    memset(node.weights, 0, sizeof(node.weights))
    for need in range(2, FITTED_K + 1):
        add_weight(sets, node, ATTACKER, need, attackers[need - 2])
        if defenders != NULL:
            add_weight(sets, node, DEFENDER, need, defenders[need - 2])


cdef void weigh_for_pairing(SearchState* search, Node* node) noexcept nogil:
    # A stone that closes a whole group of lines saves the pairing two cells.
    cdef const Weights* weights = search.weights
    cdef Cells live = node.empty, shared
    cdef int index, cell
    weigh_lines(search.sets, node, weights.pairing_attackers, NULL)
    form_groups(search.sets, &search.pairing, node.needing[FITTED_K][ATTACKER], live)
    for index in range(search.pairing.group_count):
        shared = search.pairing.groups[index].shared
        for cell in shared:
            node.weights[cell] += weights.whole_group
    node.weights[countermove(search, node)[0]] += weights.countermove


cdef void weigh_defences(SearchState* search, Node* node, Cells moves) noexcept nogil:
    # Where no move pairs off. Threats count for most, because they leave the attacker few moves to try.
    cdef LineSets* sets = search.sets
    cdef const Weights* weights = search.weights
    cdef Node* child
    cdef int cell
    weigh_lines(sets, node, weights.defence_attackers, weights.defence_defenders)
    for cell in moves:
        node.weights[cell] += weights.nearly_paired * search.nearness[cell]
    moves &= cells_on(sets, node.needing[3][DEFENDER])
    for cell in moves:
        child = play(sets, node, DEFENDER, cell)
        if child.needing[1][DEFENDER].any():
            node.weights[cell] += weights.four
        elif vcf(search, child, DEFENDER, UNLIMITED, child.needing[2][DEFENDER]) != NEVER:
            node.weights[cell] += weights.threatens_vcf


cdef inline void weigh_nearness(SearchState* search, Node* node, Cells moves) noexcept nogil:
    # Without fitted weights, moves that came close to a pairing gain in proportion.
    cdef int cell
    for cell in moves:
        node.weights[cell] += node.weights[cell] // 2 * search.nearness[cell]


cdef inline int16_t* countermove(SearchState* search, Node* node) noexcept nogil:
    # The defender's last good answer to the move that the attacker has just made.
    if node == search.root:
        return &search.countermoves[0]
    return &search.countermoves[(node.attacker_stones - (node - 1).attacker_stones).first()]


cdef inline int heaviest(Node* node, Cells moves) noexcept nogil:
    cdef int cell, best = 0, best_weight = INT_MIN
    for cell in moves:
        if node.weights[cell] > best_weight:
            best, best_weight = cell, node.weights[cell]
    return best
