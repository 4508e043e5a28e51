# The order of moves: by the Erdős-Selfridge weights of the lines through them.

from libc.string cimport memset


cdef enum:
    COMPLETE = 1 << 20  # The weight of a full line. Each missing stone halves it.


cdef inline void add_weights(LineSets* sets, Node* node, int role, int reach, int percent) noexcept nogil:
    # Adds the weight of each line within reach to its cells.
    cdef int need, line, i, weight, k = sets.k, step
    cdef int* cell
    cdef Lines lines
    for need in range(1, min(reach, k) + 1):
        lines = node.needing[need][role]
        if need > 1:
            lines -= node.needing[need - 1][role]
        weight = (COMPLETE >> need) * percent // 100
        for line in lines:
            cell, step = &node.weights[sets.start[line]], sets.step[line]
            for i in range(k):
                cell[i * step] += weight


cdef inline void weigh_moves(LineSets* sets, Node* node, int budget) noexcept nogil:
    # By the lines that there is time for. The defender's own count for half, since it does not need to win.
    memset(node.weights, 0, sizeof(node.weights))
    add_weights(sets, node, ATTACKER, budget, 100)
    add_weights(sets, node, DEFENDER, budget, 50)


cdef inline int heaviest(Node* node, Cells moves) noexcept nogil:
    cdef int cell, best = 0, best_weight = -1
    for cell in moves:
        if node.weights[cell] > best_weight:
            best, best_weight = cell, node.weights[cell]
    return best
