# The evaluation: open lines weighted by how little they lack, and with gravity, threat parity.

cdef enum:
    ANY_THREAT = 12
    TIMELY_THREAT = 50
    RULING_THREAT = 90
    STACKED_THREATS = 150
    TIMELY_THREE = 3


cdef inline int estimate(const Field* field) noexcept nogil:
    # For the side to move, in a position where nothing is forced.
    cdef int[4] falling = [0, 8, 3, 1]  # by stones lacking, from 1
    cdef int[4] moving = [0, 44, 16, 3]  # Without gravity the mover's lines are a move nearer to use.
    cdef int[4] waiting = [0, 30, 11, 3]
    cdef int side = field.ply & 1, k = field.shape.k, total = 0, stones, own, opposing
    for stones in range(1, k):
        own, opposing = field.open_lines[side][stones], field.open_lines[1 - side][stones]
        if k - stones > 4:
            total += own - opposing
        elif field.shape.gravity:
            total += (own - opposing) * falling[k - stones - 1]
        else:
            total += own * moving[k - stones - 1] - opposing * waiting[k - stones - 1]
    if field.shape.gravity:
        total += -threat_parity(field) if side else threat_parity(field)
    return max(-MAX_ESTIMATE // 2, min(MAX_ESTIMATE // 2, total))


cdef inline int threat_parity(const Field* field) noexcept nogil:
    # For the first player. If the other columns fill up, parity says who gets each cell of the last one,
    # and a threat on a side's own cell is timely: the opponent must in the end play beneath it.
    # It also keeps the cells from there up out of play. If they are odd in number, that turns the parity of
    # every other column, so it overrules a timely threat elsewhere.
    cdef const Shape* shape = field.shape
    cdef int[2] totals = [0, 0]
    cdef int column, cell, owner, above, threats, beneath
    for column in range(shape.width):
        cell, beneath = field.landing[column], 0
        while cell >= 0:
            above = field.rows[cell]
            owner = (shape.cells - 1 - above) & 1
            totals[owner] += TIMELY_THREE * (field.words[owner][cell] >> 6 & 63)
            threats = ((field.words[0][cell] & WINS) != 0) | ((field.words[1][cell] & WINS) != 0) << 1
            if beneath == 3:  # Whoever gets that cell wins, so play never comes this high.
                break
            if beneath:
                if threats & beneath:
                    totals[beneath >> 1] += STACKED_THREATS
                    break
                threats = 0  # The opponent's threat beneath it comes first.
            if threats >> owner & 1:
                totals[owner] += RULING_THREAT if above & 1 else TIMELY_THREAT
                break
            if threats:
                totals[1 - owner] += ANY_THREAT
            cell, beneath = cell - shape.width, threats
    return totals[0] - totals[1]
