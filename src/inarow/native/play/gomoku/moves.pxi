# Lists of moves. Those for a side under threat are complete: every move that they leave out loses.

cdef enum:
    NO_THREAT = -1
    MOST_BLOCKS = 2 * REACH + 2


cdef int list_blocks(PatternBoard* board, int* points) noexcept nogil:
    # The opponent threatens five, and the mover does not. These legal moves stop one of its fives.
    cdef int[MOST_POINTS] fives
    cdef int direction, other = 1 - board.side, count = list_points(board, other, FIVES, fives)
    points[0] = fives[0]
    if not board.classes.caro:
        return count == 1 and is_legal(board, points[0])
    direction = 0  # In caro a line of exactly five can also be stopped by closing its second end.
    while line_class(board, points[0], direction, other) != FIVE:
        direction += 1
    return 1 + list_spoilers(board, points[0], direction, points + 1)


cdef int list_spoilers(const PatternBoard* board, int point, int direction, int* points) noexcept nogil:
    # Where the mover's stone would lower the opponent's class in this line.
    cdef int steps, count = 0, other = 1 - board.side, held = line_class(board, point, direction, other)
    for steps in range(-REACH, REACH + 1):
        points[count] = point + steps * STEPS[direction]
        if steps and board.vacant[points[count]]:
            count += class_if(board, point, direction, other, steps, board.side) < held
    return count


cdef int list_defences(PatternBoard* board, int* points) noexcept nogil:
    # Nobody threatens five. If the opponent threatens two fours at once, the legal moves that make a four or
    # spoil every such threat; after any other it wins in three plies. Otherwise NO_THREAT.
    cdef uint32_t[STRIDE] rows
    cdef int index, row, other = 1 - board.side, threats = 0
    cdef int count = list_points(board, other, TWO_FOURS, points)
    memset(rows, 255, sizeof(rows))
    for index in range(count):
        if surely_wins_in_three(board, points[index], other):
            keep_spoilers(board, points[index], rows)
            threats += 1
    if not threats:
        return NO_THREAT
    for row in range(MARGIN, MARGIN + board.height):
        rows[row] |= row_making(board, row, board.side, FOURS)
    return list_legal(board, rows, points)


cdef inline void keep_spoilers(const PatternBoard* board, int threat, uint32_t* rows) noexcept nogil:
    cdef uint32_t[STRIDE] kept
    cdef int[2 * REACH + 1] points
    cdef int direction, index
    memset(kept, 0, sizeof(kept))
    kept[threat >> 5] = 1U << (threat & 31)
    for direction in range(4):
        if line_class(board, threat, direction, 1 - board.side) >= FOUR:
            for index in range(list_spoilers(board, threat, direction, points)):
                kept[points[index] >> 5] |= 1U << (points[index] & 31)
    for index in range(STRIDE):
        rows[index] &= kept[index]


cdef int list_near(PatternBoard* board, bint near, int* points) noexcept nogil:
    # The legal moves within two cells of a stone, or three along a line. Without `near`, all the others.
    cdef uint32_t[STRIDE] rows, stones, band, corners
    cdef int row
    for row in range(STRIDE):
        stones[row] = board.stones[BLACK][row] | board.stones[WHITE][row]
        band[row] = stones[row] | stones[row] << 1 | stones[row] >> 1 | stones[row] << 2 | stones[row] >> 2
        corners[row] = stones[row] | stones[row] << 3 | stones[row] >> 3
    for row in range(MARGIN, MARGIN + board.height):
        rows[row] = band[row - 2] | band[row - 1] | band[row] | band[row + 1] | band[row + 2]
        rows[row] |= corners[row - 3] | corners[row] | corners[row + 3]
        rows[row] = rows[row] if near else ~rows[row]
    return list_legal(board, rows, points)


cdef inline int list_all(PatternBoard* board, int* points) noexcept nogil:
    cdef int near = list_near(board, True, points)
    return near + list_near(board, False, points + near)


cdef int list_legal(PatternBoard* board, const uint32_t* rows, int* points) noexcept nogil:
    cdef int row, index, count = 0, legal = 0
    for row in range(MARGIN, MARGIN + board.height):
        count = append_row(points, count, row, rows[row] & empty_row(board, row))
    if board.side == WHITE or not board.classes.renju:
        return count
    for index in range(count):
        points[legal] = points[index]
        legal += not is_forbidden(board, points[index])
    return legal
