# The top of a proof that is too large to find in play: positions in which the side to move loses.
#
# The file is their canonical keys in ascending order, each cut to its last 12 bytes, most significant first.
# With 200,000 of them, another position is taken for one with odds of 2**-78.

cdef enum:
    BOOK_KEY_BYTES = 12


cdef struct LostPositions:
    const unsigned char* keys
    size_t count


cdef Verdict look_up(
    const LostPositions* book, const PatternBoard* board, const Shape* shape, const Position* given,
    Verdict otherwise,
) noexcept nogil:
    # The book does not say how long a win takes, so it is only sure to come by the end of the game.
    if not book.count:
        return otherwise
    cdef Position position = given[0]
    cdef int move, empty = shape.cells - position.ply
    position.shape = shape
    if is_lost(book, &position):
        return Verdict(empty % 2 - empty, nearest_to_centre(board, &position), False)
    for move in range(shape.cells):
        if legal_cell(&position, move) >= 0:
            place(&position, move, turn(&position))
            if is_lost(book, &position):
                return Verdict(empty - 1 + empty % 2, move, False)
            lift(&position, move)
    return otherwise


cdef bint is_lost(const LostPositions* book, const Position* position) noexcept nogil:
    cdef Key key = canonical_key(position)
    cdef unsigned char[BOOK_KEY_BYTES] wanted
    cdef size_t middle, low = 0, high = book.count
    cdef int index, order
    for index in range(BOOK_KEY_BYTES):
        wanted[BOOK_KEY_BYTES - 1 - index] = (key.low if index < 8 else key.high) >> 8 * (index % 8) & 255
    while low < high:
        middle = (low + high) // 2
        order = memcmp(book.keys + middle * BOOK_KEY_BYTES, wanted, BOOK_KEY_BYTES)
        if order == 0:
            return True
        low, high = (middle + 1, high) if order < 0 else (low, middle)
    return False


cdef int nearest_to_centre(const PatternBoard* board, const Position* position) noexcept nogil:
    cdef int move, distance, best = NO_MOVE, least = MOST_POINTS
    for move in range(board.cells):
        distance = half_steps_to_centre(board, move)
        if distance < least and legal_cell(position, move) >= 0:
            best, least = move, distance
    return best
