# Relevance zones (Thomsen; Wu and Lin): what an answer depends on, so that one proof refutes many moves.
#
# An answer favours one side, the victor. Its zone is a chain of cell sets Z1, Z2, ..., each within the next,
# and promises: give the loser extra stones, the i-th of them outside Zi, and the answer stands. Zi is
# `cells` together with the cells of `lines[i - 1]`; the last level serves for every later stone too.
#
# The levels are there because extra stones add up. To make a line need n stones fewer, the loser must put n
# of them on it. One of those is the n-th or later, so listing the line in Zn rules that out.


cdef inline void clear_zone(Zone* zone) noexcept nogil:
    cdef int level
    zone.cells.clear()
    for level in range(ZONE_LEVELS):
        zone.lines[level].clear()


cdef inline void depend_on_all(LineSets* sets, Node* node) noexcept nogil:
    # Right for any answer, because stones on dead cells change nothing.
    cdef int level
    node.zone.cells.clear()
    for level in range(ZONE_LEVELS):
        node.zone.lines[level] = open_lines(sets, node)


cdef inline void keep_beyond(LineSets* sets, Zone* zone, Node* node, int loser, int stones) noexcept nogil:
    # Extra stones must not bring any of the loser's lines to within `stones` of completion.
    cdef int level
    for level in range(ZONE_LEVELS - 1):
        zone.lines[level] |= within(sets, node, loser, stones + level + 1)
    zone.lines[ZONE_LEVELS - 1] |= node.needing[sets.k][loser]


cdef inline void inherit(Node* node, int cell) noexcept nogil:
    # The child's answer is the node's, for as long as the move that leads there can be played.
    node.zone, node.move = (node + 1).zone, cell
    node.zone.cells.add(cell)


cdef inline void rule_out(LineSets* sets, Zone* zone, Zone* refutation, Cells& moves) noexcept nogil:
    # The loser has tried a move, or a pass, and `refutation` is the zone of what followed. It would have
    # lost even with a second stone outside Z1, so it loses with that stone alone: only moves in Z1 are left.
    # A move so dismissed counts as the first extra stone, which pushes all others up a level.
    cdef int level
    moves &= refutation.cells | cells_on(sets, refutation.lines[0])
    zone.cells |= refutation.cells
    for level in range(ZONE_LEVELS):
        zone.lines[level] |= refutation.lines[min(level + 1, ZONE_LEVELS - 1)]


cdef inline bint is_dominated(LineSets* sets, Node* node, int cell, Cells moves, Zone* zone) noexcept nogil:
    # Is there a cell, no longer among the moves left, on every open line through this one? Then this one
    # fails too. Whatever plan starts here works from there with the two cells swapped: each line that the
    # plan completes still gets its stones, and each opposing line that it blocks is still blocked.
    cdef Cells rivals = node.empty - moves
    cdef Lines lines = open_lines(sets, node) & sets.through[cell]
    cdef int line
    rivals.remove(cell)
    for line in lines:
        rivals &= sets.cells_of[line]
        if not rivals.any():
            return False
    zone.cells.add(rivals.first())
    return True


cdef inline void drop_images(LineSets* sets, Node* node, int cell, Cells& moves, Zone* zone) noexcept nogil:
    # A move's mirror images fail as it did, but only while no extra stone breaks the symmetry.
    cdef int symmetry
    for symmetry in range(1, sets.shape.symmetries):
        if node.symmetries >> symmetry & 1:
            moves.remove(sets.shape.image[symmetry][cell])
    zone.cells |= node.empty
