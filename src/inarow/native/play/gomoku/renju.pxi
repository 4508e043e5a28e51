# Black's forbidden moves, from the pattern board's classes.

cdef enum:
    SUSPECT = FOULS | TWO_FOURS | TWO_THREES  # A point with none of these is legal.
    SPARE_POINTS = 43  # more than one stone's 40 neighbours, itself and one more


cdef inline bint is_legal(PatternBoard* board, int point) noexcept nogil:
    # For the side to move, on an empty point.
    return board.side == WHITE or not board.classes.renju or not is_forbidden(board, point)


cdef inline bint is_forbidden(PatternBoard* board, int point) noexcept nogil:
    return board.threats[point] & SUSPECT and not board.threats[point] & FIVES and makes_foul(board, point)


cdef bint makes_foul(PatternBoard* board, int point) noexcept nogil:
    cdef int direction, threes = 0
    if makes_plain_foul(board, point):
        return True
    if not board.threats[point] & TWO_THREES:
        return False
    shift_stone(board, point, BLACK, 1)
    for direction in range(4):
        if threes < 2 and line_class(board, point, direction, BLACK) == THREE:
            threes += is_true_three(board, point, direction)
    shift_stone(board, point, BLACK, -1)
    return threes == 2


cdef inline bint makes_plain_foul(const PatternBoard* board, int point) noexcept nogil:
    # An overline, or two fours.
    cdef int direction, fours = 0
    for direction in range(4):
        fours += FOUR <= line_class(board, point, direction, BLACK) <= OPEN_FOUR
    return fours > 1 or board.threats[point] & FOULS != 0


cdef bint is_true_three(PatternBoard* board, int stone, int direction) noexcept nogil:
    # Does a legal move make it a straight four, and no five?
    cdef int steps, point
    for steps in range(-3, 4):
        point = stone + steps * STEPS[direction]
        if board.vacant[point] and class_if(board, stone, direction, BLACK, steps, BLACK) == OPEN_FOUR:
            if not board.threats[point] & FIVES and not is_forbidden(board, point):
                return True
    return False


cdef bint has_legal_move(PatternBoard* board) noexcept nogil:
    cdef int cell, point
    if board.side == WHITE or not board.classes.renju:
        return board.ply < board.cells
    for cell in range(board.cells):
        point = point_of(board, cell)
        if board.vacant[point] and not is_forbidden(board, point):
            return True
    return False


cdef inline bint surely_wins_in_three(const PatternBoard* board, int point, int colour) noexcept nogil:
    # The point has two fours. Do they win even after any stone of the opponent that leaves them whole?
    if not board.classes.renju:
        return True
    if colour == BLACK:  # Whether two threes are a foul may turn on a stone anywhere.
        return not board.threats[point] & TWO_THREES and not makes_plain_foul(board, point)
    return has_spare_moves(board)


cdef bint has_spare_moves(const PatternBoard* board) noexcept nogil:
    # Will black still have a legal move after a stone of each side? With none it would draw.
    cdef int row, spare = 0
    for row in range(MARGIN, MARGIN + board.height):
        spare += popcount(empty_row(board, row) & ~row_making(board, row, BLACK, SUSPECT))
        if spare >= SPARE_POINTS:
            return True
    return False
