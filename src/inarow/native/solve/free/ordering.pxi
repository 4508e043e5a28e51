# The weights of moves, which order them and also bound what the attacker can do.

from libc.stdint cimport int64_t
from libc.string cimport memset


cdef enum:
    COMPLETE = 1 << 20  # The weight of a full line. Each missing stone halves it.


cdef inline int64_t add_weights(Grid* grid, Node* node, int role, int reach, int percent) noexcept nogil:
    # Adds the weight of each line within reach to its cells, and returns the sum over the lines.
    cdef int need, line, i, weight, k = grid.k, step
    cdef int64_t total = 0
    cdef int* cell
    cdef Lines lines
    for need in range(1, min(reach, k) + 1):
        lines = node.needing[need][role]
        if need > 1:
            lines -= node.needing[need - 1][role]
        weight = (COMPLETE >> need) * percent // 100
        for line in lines:
            total += weight
            cell, step = &node.weights[grid.start[line]], grid.step[line]
            for i in range(k):
                cell[i * step] += weight
    return total


cdef inline int64_t weigh_attack(Grid* grid, Node* node, int budget) noexcept nogil:
    # Starts the weights afresh, from the lines that the attacker has time for. Returns their potential.
    memset(node.weights, 0, sizeof(node.weights))
    return add_weights(grid, node, ATTACKER, budget, 100)


cdef inline void weigh_defence(Grid* grid, Node* node, int budget) noexcept nogil:
    # The defender's own lines count for half, since it does not need to win.
    add_weights(grid, node, DEFENDER, budget, 50)


cdef inline int heaviest(Node* node, Cells moves) noexcept nogil:
    cdef int cell, best = 0, best_weight = -1
    for cell in moves:
        if node.weights[cell] > best_weight:
            best, best_weight = cell, node.weights[cell]
    return best


cdef inline bint lacks_potential(Search* search, Node* node, int64_t potential, Cells moves) noexcept nogil:
    # Erdős and Selfridge, with the attacker to move. A stone of the attacker adds its cell's weight to the
    # potential, and one of the defender takes it away. A defender that always takes the heaviest cell
    # removes at least what the next move adds, so the potential peaks after the attacker's first move.
    # If that is less than one full line weighs, no line is ever completed.
    if potential >= COMPLETE or not search.techniques & POTENTIAL:
        return False
    return potential + node.weights[heaviest(node, moves)] < COMPLETE
