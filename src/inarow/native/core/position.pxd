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


cdef enum:  # In the order of inarow.game.RULES.
    FREESTYLE = 0
    STANDARD = 1
    RENJU = 2
    CARO = 3
    CARO_EXACT = 4


cdef struct Key:
    uint64_t low
    uint64_t high


cdef struct Shape:  # What all positions of one game share.
    int width, height, k
    bint gravity
    int rule
    int cells, move_count
    int key_bits
    int symmetries
    uint16_t image[MAX_SYMMETRIES][MAX_CELLS]  # where each symmetry takes each cell; 1 is the mirror
    uint16_t bit[MAX_CELLS]
    Key stone_keys[2][MAX_CELLS]  # by player - 1 and cell
    Key phase_key


cdef struct Position:
    const Shape* shape
    int ply  # the number of stones
    int winner  # 1, 2, or 0 for nobody
    int phase  # 1 where a stated turn has player 2 moving at even plies, and otherwise 0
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
# Gives the move to this player, and keeps the keys right.
cdef void set_turn(Position* position, int player) noexcept nogil

# These read only `shape` and `cells`, so a search may keep just those up to date.
#
# Would the player's stone on this cell lie in a line that wins, by the game's rule? It may be there already.
cdef bint wins_at(const Position* position, int cell, int player) noexcept nogil
# Is player 1 forbidden this empty cell? Never, outside renju.
cdef bint is_forbidden(const Position* position, int cell) noexcept nogil
# Is player 1 forbidden every empty cell?
cdef bint all_forbidden(const Position* position) noexcept nogil

# `wins_at`, but quicker on small boards. A player who has a line already may get either answer.
cdef bint completes_line(const Position* position, int cell, int player) noexcept nogil


cdef inline int turn(const Position* position) noexcept nogil:
    return 1 + ((position.ply ^ position.phase) & 1)


cdef inline bint needs_exactly_k(int rule, int player) noexcept nogil:
    return rule == STANDARD or rule == CARO_EXACT or (rule == RENJU and player == 1)


cdef inline bint is_caro(int rule) noexcept nogil:
    return rule == CARO or rule == CARO_EXACT


cdef inline bint is_restricted(int rule, int player) noexcept nogil:
    # Does this player have forbidden moves?
    return rule == RENJU and player == 1


cdef inline bint is_over(const Position* position) noexcept nogil:
    if position.winner != 0 or position.ply == position.shape.cells:
        return True
    return is_restricted(position.shape.rule, turn(position)) and all_forbidden(position)


cdef inline int cell_of(const Position* position, int move) noexcept nogil:
    # Where a move in range puts its stone, or -1 if it has no room. With gravity a move's number is also
    # its column's top cell.
    cdef const Shape* shape = position.shape
    if position.cells[move]:
        return -1
    return (shape.height - 1 - position.heights[move]) * shape.width + move if shape.gravity else move


cdef inline int legal_cell(const Position* position, int move) noexcept nogil:
    # The same, but -1 too if the move is forbidden to the side to move.
    cdef int cell = cell_of(position, move)
    if cell >= 0 and is_restricted(position.shape.rule, turn(position)) and is_forbidden(position, cell):
        return -1
    return cell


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
