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


cdef struct Pairing:
    Cells paired
    Cells seen  # by the last search for a cell
    int group_count, visit_count
    int16_t owner[CELL_ROOM]  # the group of each paired cell
    int16_t visited[CELL_ROOM + 1]  # the groups that the last search for a cell came through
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
        pairing.seen.clear()
        pairing.visit_count = 0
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
    cdef Group* group = NULL
    cdef Cells cells, live
    cdef int line, count = 0, groups = 0
    live.clear()
    for line in lines:
        cells = sets.cells_of[line] & empty
        pairing.lines[count] = cells
        live |= cells
        if groups and (group.shared & cells).several():
            group.shared &= cells
        else:
            group = &pairing.groups[groups]
            group.shared, group.start, group.wanted = cells, count, 2
            groups += 1
        count += 1
        group.end = count
    pairing.paired.clear()
    pairing.group_count = groups
    empty &= live


cdef bint find_cell(Pairing* pairing, int index) noexcept nogil:
    # Gives the group one more cell: a spare one, or one whose owner can find another.
    cdef Cells choices = pairing.groups[index].shared - pairing.seen
    cdef Cells spare = choices - pairing.paired
    cdef int cell
    if spare.any():
        cell = spare.first()
        pairing.paired.add(cell)
        pairing.owner[cell] = index
        return True
    pairing.seen |= choices
    pairing.visited[pairing.visit_count] = index
    pairing.visit_count += 1
    for cell in choices:
        if pairing.owner[cell] != index and find_cell(pairing, pairing.owner[cell]):
            pairing.owner[cell] = index
            return True
    return False


cdef int split_group(Pairing* pairing) noexcept nogil:
    # The visited groups want more than the cells seen. Splits one so that at least three of the four cells
    # that its halves want can lie elsewhere, and returns it. Without such a group, returns -1.
    cdef int visit, middle, room, best_room = -1, best = -1, best_middle = 0
    cdef Group* group
    cdef Cells left, right
    for visit in range(pairing.visit_count):
        group = &pairing.groups[pairing.visited[visit]]
        for middle in range(group.start + 1, group.end):
            left = common_cells(pairing, group.start, middle) - pairing.seen
            right = common_cells(pairing, middle, group.end) - pairing.seen
            if up_to_two(left) + up_to_two(right) >= 3:
                room = up_to_two(left - pairing.paired) + up_to_two(right - pairing.paired)
                if room > best_room:
                    best_room, best, best_middle = room, pairing.visited[visit], middle
    if best >= 0:
        divide(pairing, best, best_middle)
    return best


cdef inline void divide(Pairing* pairing, int index, int middle) noexcept nogil:
    cdef Group* group = &pairing.groups[index]
    cdef Group* half = &pairing.groups[pairing.group_count]
    cdef Cells taken = group.shared & pairing.paired
    cdef int cell
    for cell in taken:
        if pairing.owner[cell] == index:
            pairing.paired.remove(cell)
    pairing.group_count += 1
    half.start, half.end, half.wanted = middle, group.end, 2
    half.shared = common_cells(pairing, middle, group.end)
    group.end, group.wanted = middle, 2
    group.shared = common_cells(pairing, group.start, middle)


cdef inline Cells common_cells(Pairing* pairing, int start, int end) noexcept nogil:
    cdef Cells cells = pairing.lines[start]
    cdef int index
    for index in range(start + 1, end):
        cells &= pairing.lines[index]
    return cells


cdef inline int up_to_two(Cells cells) noexcept nogil:
    return <int>cells.any() + <int>cells.several()
