# A position of any game, in the one form that the Python Board and every search start from.
#
# Cells are numbered as in arrays. Bitboards run up each column, with a spare bit above it so that no shift
# carries a line from one column into the next. On a 4x3 board:
#
#       cells            bits
#                      3  7 11 15   (spare)
#     0  1  2  3       2  6 10 14
#     4  5  6  7       1  5  9 13
#     8  9 10 11       0  4  8 12

from libc.stdint cimport uint8_t, uint16_t, uint64_t


cdef enum:
    MAX_SIDE = 20
    MAX_CELLS = 400
    MAX_WORDS = 7
    MAX_SYMMETRIES = 8


cdef struct Key:
    uint64_t low
    uint64_t high


cdef struct Shape:  # What all positions of one game share.
    int width, height, k
    bint gravity
    int cells, move_count
    int key_bits
    int symmetries
    uint16_t image[MAX_SYMMETRIES][MAX_CELLS]  # where each symmetry takes each cell; 1 is the mirror
    uint16_t bit[MAX_CELLS]
    Key stone_keys[2][MAX_CELLS]  # by player - 1 and cell


cdef struct Position:
    const Shape* shape
    int ply
    int winner  # 1, 2, or 0 for nobody
    uint64_t stones[2][MAX_WORDS]  # by player - 1
    Key keys[MAX_SYMMETRIES]  # the Zobrist key of each image of the position
    uint8_t heights[MAX_SIDE]  # the number of stones in each column
    uint8_t cells[MAX_CELLS]


cdef class Rules:  # Owns a Shape. Hold it for as long as a Position points there.
    cdef Shape shape
    cdef readonly object game


cdef class Board:
    cdef Rules rules
    cdef Position position
    cdef int played_count
    cdef uint16_t played[MAX_CELLS]  # cells

    cdef const Position* checked(self) except NULL


cpdef Rules rules_of(game)
cdef void empty_position(Position* position, const Shape* shape) noexcept nogil
# Puts a stone on an empty cell, and notes a win. `lift` undoes the last `place`.
cdef void place(Position* position, int cell, int player) noexcept nogil
cdef void lift(Position* position, int cell) noexcept nogil
# Would the player's stone on this cell make k in a row? A player who has a line already may get either
# answer.
cdef bint completes_line(const Position* position, int cell, int player) noexcept nogil


cdef inline int turn(const Position* position) noexcept nogil:
    return 1 + (position.ply & 1)


cdef inline bint is_over(const Position* position) noexcept nogil:
    return position.winner != 0 or position.ply == position.shape.cells


cdef inline int cell_of(const Position* position, int move) noexcept nogil:
    # Where a move in range puts its stone, or -1 if it has no room. With gravity a move's number is also
    # its column's top cell.
    cdef const Shape* shape = position.shape
    if position.cells[move]:
        return -1
    return (shape.height - 1 - position.heights[move]) * shape.width + move if shape.gravity else move


cdef inline int win_score(int cells, int stone) noexcept nogil:
    # The winner's exact score when the game's n-th stone completes the line: 0 for the two numbers past the
    # last. Game.win_score is its twin for the reference.
    return (cells + 2 - stone) >> 1


cdef inline bint key_before(Key a, Key b) noexcept nogil:
    return a.high < b.high or (a.high == b.high and a.low < b.low)


cdef inline Key key_xor(Key a, Key b) noexcept nogil:
    return Key(a.low ^ b.low, a.high ^ b.high)


cdef inline Key canonical_key(const Position* position) noexcept nogil:
    cdef Key least = position.keys[0]
    cdef int symmetry
    for symmetry in range(1, position.shape.symmetries):
        if key_before(position.keys[symmetry], least):
            least = position.keys[symmetry]
    return least
