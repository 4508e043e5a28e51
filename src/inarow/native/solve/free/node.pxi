# A position as the search sees it: the lines that each side can still complete, and what each one needs.
#
# Every question is "can the attacker win within so many of its own moves?", its budget. The defender
# succeeds by any other outcome. The answer is a count of the attacker's moves: up to the budget it says that
# so many are enough, and above the budget that fewer are not.
#
# Everything rests on one fact: an extra stone never harms its owner, who can play as if it were not there.
# So a pass, or a move on a dead cell (one on no open line), is no better than any other move, and neither
# the stones on closed lines nor the number of dead cells can change an answer.

from inarow.native.core.position cimport MAX_SIDE


cdef enum:
    ATTACKER = 0
    DEFENDER = 1

cdef enum:
    UNLIMITED = 250  # A budget that still covers any line after the longest game.
    NEVER = 255
    ZONE_LEVELS = 4


cdef struct Zone:  # See zones.pxi.
    Cells cells
    Lines lines[ZONE_LEVELS]


cdef struct Node:  # Nodes lie in an array, each followed by its child.
    Cells empty
    Cells attacker_stones
    int ply
    int symmetries  # a bit for each symmetry that is known to leave the position as it is
    int move  # the best one found
    Zone zone  # of the last answer
    int weights[CELL_ROOM]  # how promising each move is
    Lines needing[MAX_SIDE + 1][2]  # [n][role]: the lines that n more stones, or fewer, would complete


cdef inline Lines within(LineSets* sets, Node* node, int role, int stones) noexcept nogil:
    return node.needing[min(stones, sets.k)][role]


cdef inline Lines open_lines(LineSets* sets, Node* node) noexcept nogil:
    return node.needing[sets.k][ATTACKER] | node.needing[sets.k][DEFENDER]


cdef inline Cells threats_of(LineSets* sets, Node* node, int role) noexcept nogil:
    # The cells on which this side would win.
    return cells_on(sets, node.needing[1][role]) & node.empty


cdef inline Node* play(LineSets* sets, Node* node, int role, int cell) noexcept nogil:
    # Makes the child. The move must not complete a line.
    require(node.empty.has(cell) and not (node.needing[1][role] & sets.through[cell]).any())
    cdef Node* child = node + 1
    cdef Lines through = sets.through[cell]
    cdef int need, k = sets.k
    for need in range(1, k):
        child.needing[need][role] = node.needing[need][role] | (node.needing[need + 1][role] & through)
    child.needing[k][role] = node.needing[k][role]
    for need in range(1, k + 1):
        child.needing[need][1 - role] = node.needing[need][1 - role] - through
    child.empty, child.attacker_stones = node.empty, node.attacker_stones
    child.empty.remove(cell)
    if role == ATTACKER:
        child.attacker_stones.add(cell)
    child.ply = node.ply + 1
    child.symmetries = 1 if node.symmetries == 1 else symmetries_fixing(sets, node.symmetries, cell)
    return child


cdef int symmetries_fixing(LineSets* sets, int symmetries, int cell) noexcept nogil:
    cdef int symmetry
    for symmetry in range(sets.shape.symmetries):
        if sets.shape.image[symmetry][cell] != cell:
            symmetries &= ~(1 << symmetry)
    return symmetries
