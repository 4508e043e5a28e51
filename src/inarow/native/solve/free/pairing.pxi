# Hales-Jewett pairings. If each of the attacker's lines holds both cells of a pair, and no two pairs share a
# cell, the defender answers a stone on a pair with its partner, and the attacker never completes a line.
#
# One pair can serve a group of overlapping lines. The groups start as large as they can be, and bipartite
# matching finds two cells for each. Where cells run short, a group splits, to reach cells further out:
#
#     . . a a . . .     three lines of five with one pair, in the crowded middle
#     . a a . . b b     the same lines with two pairs, and one middle cell fewer

from libc.stdint cimport int16_t


cdef struct Group:
    Cells shared  # the empty cells common to its lines
    int start, end  # its lines, in Pairing.lines
    int wanted  # how many cells it still lacks


cdef struct Step:  # of a search for a cell
    Cells reached  # the cells, not seen before, that the owner of `cell` could take in its place
    int cell


cdef struct Pairing:
    Cells paired
    Cells seen  # by the last search that found no cell
    int group_count
    int16_t owner[CELL_ROOM]  # the group of each paired cell
    int16_t listed[LINE_ROOM + 1]  # room for a list of lines or of groups
    Step steps[CELL_ROOM + 1]
    Cells lines[LINE_ROOM]  # the empty cells of each line
    Group groups[LINE_ROOM]


cdef int shortfall(LineSets* sets, Pairing* pairing, Lines lines, Cells empty, int limit) noexcept nogil:
    # How many cells a pairing of the lines was short of, up to the limit. At 0, `paired` holds its cells.
    cdef int index = 0, split, missing = 0
    form_groups(sets, pairing, lines, empty)
    if 2 * pairing.group_count - empty.count() >= limit:
        return limit
    while index < pairing.group_count:
        if not pairing.groups[index].wanted:
            index += 1
            continue
        if not find_cell(pairing, index):
            split = split_group(pairing)
            if split >= 0:
                index = min(index, split)
                continue
            missing += 1
            if missing == limit:
                break
        pairing.groups[index].wanted -= 1
    return missing


cdef inline void form_groups(LineSets* sets, Pairing* pairing, Lines lines, Cells& empty) noexcept nogil:
    # Also narrows `empty` to the cells on the lines.
    cdef int16_t* starts = pairing.listed
    cdef Cells cells, live, shared
    cdef int line, index, count = 0, groups = 0
    cdef bint apart
    live.clear()
    shared.clear()
    for line in lines:  # Here and below, lists grow by arithmetic, since a branch would be a guess.
        cells = sets.cells_of[line] & empty
        pairing.lines[count] = cells
        live |= cells
        shared &= cells
        apart = not shared.several()
        shared = cells if apart else shared
        starts[groups] = count
        groups += apart
        count += 1
    starts[groups] = count
    for index in range(groups):
        set_group(pairing, index, starts[index], starts[index + 1])
    pairing.paired.clear()
    pairing.group_count = groups
    empty &= live


cdef inline void set_group(Pairing* pairing, int index, int start, int end) noexcept nogil:
    pairing.groups[index] = Group(common_cells(pairing, start, end), start, end, 2)


cdef inline bint find_cell(Pairing* pairing, int index) noexcept nogil:
    # Gives the group one more cell: a spare one, or one whose owner can find another. The search for such an
    # augmenting path is breadth-first.
    cdef Cells frontier = pairing.groups[index].shared, seen = frontier, reached, earlier
    cdef Step* step = pairing.steps
    cdef int cell
    while not (frontier - pairing.paired).any():
        if not frontier.any():
            pairing.seen = seen
            return False
        earlier = seen
        for cell in frontier:
            reached = pairing.groups[pairing.owner[cell]].shared - seen
            step[0] = Step(reached, cell)
            step += <int>reached.any()
            seen |= reached
        frontier = seen - earlier
    cell = (frontier - pairing.paired).first()
    pairing.paired.add(cell)
    while step != pairing.steps:  # The last owner that a cell is given here is from the step that reached it.
        step -= 1
        pairing.owner[cell] = pairing.owner[step.cell]
        cell = step.cell if step.reached.has(cell) else cell
    pairing.owner[cell] = index
    return True


cdef inline int split_group(Pairing* pairing) noexcept nogil:
    # The groups within the cells seen want more than those. Splits one so that at least three of the four
    # cells that its halves want can lie elsewhere, and returns it. Without such a group, returns -1.
    cdef int index, place, middle, room, best_room = -1, best = -1, best_middle = 0, count = 0
    cdef Group* group
    cdef Cells left, right
    for index in range(pairing.group_count):
        group = &pairing.groups[index]
        pairing.listed[count] = index
        count += (
            (group.end - group.start > 1)
            & (not (group.shared - pairing.seen).any())
            & (((pairing.lines[group.start] | pairing.lines[group.end - 1]) - pairing.seen).count() >= 3)
        )
    for place in range(count):
        group = &pairing.groups[pairing.listed[place]]
        for middle in range(group.start + 1, group.end):
            left = common_cells(pairing, group.start, middle) - pairing.seen
            right = common_cells(pairing, middle, group.end) - pairing.seen
            if up_to_two(left) + up_to_two(right) >= 3:
                room = up_to_two(left - pairing.paired) + up_to_two(right - pairing.paired)
                if room > best_room:
                    best_room, best, best_middle = room, pairing.listed[place], middle
    if best >= 0:
        divide(pairing, best, best_middle)
    return best


cdef inline void divide(Pairing* pairing, int index, int middle) noexcept nogil:
    cdef Group* group = &pairing.groups[index]
    cdef Cells taken = group.shared & pairing.paired
    cdef int cell
    for cell in taken:
        if pairing.owner[cell] == index:
            pairing.paired.remove(cell)
    set_group(pairing, pairing.group_count, middle, group.end)
    set_group(pairing, index, group.start, middle)
    pairing.group_count += 1


cdef inline Cells common_cells(Pairing* pairing, int start, int end) noexcept nogil:
    # A group's lines lie in order along one row, so what the first and the last share, they all do.
    return pairing.lines[start] & pairing.lines[end - 1]


cdef inline int up_to_two(Cells cells) noexcept nogil:
    return <int>cells.any() + <int>cells.several()
