# The pattern board: for every point, the class of each of its four lines, kept up move by move.
#
# Points lie in a grid of 32 by 32, so that no line needs a test for the edge. A point's classes say what a
# stone there would make, or has made. Their sum is its threats: 16 bits for black, and above them white's.
#
#     | fouls: 3 | closed threes: 3 | threes: 3 | fours: 4 | fives: 3 |      An open four counts as two fours.

from inarow.native.core.generator cimport Generator, next_word


cdef extern from "play/gomoku/scans.h" namespace "inarow" nogil:
    uint32_t threats_on(const uint32_t* threats, const uint32_t* vacant, int width, int height)
    uint32_t row_with(const uint32_t* threats, uint32_t wanted, int width)


cdef enum:
    STRIDE = 32
    GRID = 1024
    MARGIN = 6  # rows above the board
    ORIGIN = MARGIN * STRIDE
    MOST_POINTS = 400
    LARGE_BOARD = 300  # cells
    NO_POINT = 0
    INDEX_MASK = 0xFFFFFF

    FIVES = 0x0007
    FOURS = 0x0078
    TWO_FOURS = 0x0070
    THREES = 0x0380
    TWO_THREES = 0x0300
    CLOSED_THREES = 0x1C00
    FOULS = 0xE000


cdef int[4] STEPS = [1, STRIDE, STRIDE + 1, STRIDE - 1]
cdef uint32_t[8] THREAT_OF_CLASS = [0, 0, 0x400, 0x80, 0x8, 0x10, 0x1, 0x2000]
cdef uint32_t[128] THREATS_OF_CLASSES
cdef uint64_t[2][GRID][2] STONE_KEYS  # by colour and point. NO_POINT's stands for white to move.


cdef void fill_constants() noexcept nogil:
    cdef Generator generator = Generator(0)
    cdef int index
    for index in range(128):
        THREATS_OF_CLASSES[index] = THREAT_OF_CLASS[index & 7] | THREAT_OF_CLASS[index >> 4] << 16
    for index in range(4 * GRID):
        STONE_KEYS[index & 1][index >> 2][index >> 1 & 1] = next_word(&generator)


fill_constants()


cdef struct PatternBoard:
    uint32_t threats[GRID]
    uint32_t vacant[GRID]  # all ones for an empty point of the board
    uint32_t lines[GRID][4]  # by direction: the line's index, and in the top byte its classes
    uint32_t stones[2][STRIDE]  # by colour and row of the grid: a bit for each column
    uint64_t key[2]
    const LineClasses* classes
    int width, height, cells
    int ply, side
    bint sees_ends  # does the fifth cell on each side matter?


cdef inline int point_of(const PatternBoard* board, int cell) noexcept nogil:
    return ORIGIN + cell // board.width * STRIDE + cell % board.width


cdef inline int cell_at(const PatternBoard* board, int point) noexcept nogil:
    return ((point >> 5) - MARGIN) * board.width + (point & 31)


cdef void clear_board(PatternBoard* board, const LineClasses* classes, int width, int height) noexcept nogil:
    cdef int cell, point, direction, before, after
    memset(board, 0, sizeof(PatternBoard))
    board.classes, board.width, board.height, board.cells = classes, width, height, width * height
    board.sees_ends = classes.exact or classes.renju or classes.caro
    for cell in range(board.cells):
        board.vacant[point_of(board, cell)] = 0xFFFFFFFFU
    for cell in range(board.cells):
        point = point_of(board, cell)
        for direction in range(4):
            before = empty_half(room_from(board, point, -STEPS[direction], REACH))
            after = empty_half(room_from(board, point, STEPS[direction], REACH))
            shift_line(board, point, direction, HALVES * before + after)


cdef inline int head_of(const PatternBoard* board, int side) noexcept nogil:
    # Which of the network's heads judges this side's moves in this game.
    cdef const LineClasses* rule = board.classes
    cdef int freestyle = 5 if board.cells >= LARGE_BOARD else 0
    return 4 if rule.caro else 2 + side if rule.renju else 1 if rule.exact else freestyle


cdef inline bint is_on_board(const PatternBoard* board, int point) noexcept nogil:
    return (point & 31) < board.width and 0 <= (point >> 5) - MARGIN < board.height


cdef inline int room_from(const PatternBoard* board, int point, int step, int most) noexcept nogil:
    cdef int room = 0
    while room < most and is_on_board(board, point + (room + 1) * step):
        room += 1
    return room


cdef inline void play(PatternBoard* board, int point) noexcept nogil:
    require(board.vacant[point] != 0)
    shift_stone(board, point, board.side, 1)
    pass_turn(board)


cdef inline void take_back(PatternBoard* board, int point) noexcept nogil:
    pass_turn(board)
    shift_stone(board, point, board.side, -1)


cdef inline void pass_turn(PatternBoard* board) noexcept nogil:
    board.side ^= 1
    board.key[0] ^= STONE_KEYS[0][NO_POINT][0]
    board.key[1] ^= STONE_KEYS[0][NO_POINT][1]


cdef void shift_stone(PatternBoard* board, int point, int colour, int sign) noexcept nogil:
    # Puts a stone down if the sign is 1, and lifts it if it is -1.
    cdef int digit = sign * (colour + 1)
    board.ply += sign
    board.vacant[point] = ~board.vacant[point]
    board.stones[colour][point >> 5] ^= 1U << (point & 31)
    board.key[0] ^= STONE_KEYS[colour][point][0]
    board.key[1] ^= STONE_KEYS[colour][point][1]
    shift_ring(board, point, 1, digit)
    shift_ring(board, point, 2, 3 * digit)
    shift_ring(board, point, 3, 9 * digit)
    shift_ring(board, point, 4, 27 * digit)
    if board.sees_ends:
        shift_ring(board, point, 5, 81 * digit)


cdef inline void shift_ring(PatternBoard* board, int point, int steps, int change) noexcept nogil:
    cdef int direction, step
    for direction in range(4):
        step = steps * (1 if direction == 0 else STRIDE + (direction == 2) - (direction == 3))  # as STEPS
        shift_line(board, point - step, direction, change)
        shift_line(board, point + step, direction, HALVES * change)


cdef inline void shift_line(PatternBoard* board, int point, int direction, int change) noexcept nogil:
    cdef uint32_t old = board.lines[point][direction], index = (old & INDEX_MASK) + change
    cdef uint32_t both = board.classes.of[index]
    board.lines[point][direction] = both << 24 | index
    board.threats[point] += THREATS_OF_CLASSES[both] - THREATS_OF_CLASSES[old >> 24]


cdef inline int line_class(const PatternBoard* board, int point, int direction, int colour) noexcept nogil:
    return board.lines[point][direction] >> 24 + 4 * colour & 15


cdef inline int class_if(
    const PatternBoard* board, int point, int direction, int colour, int steps, int added
) noexcept nogil:
    # The line's class with one more stone, of the colour `added`, on an empty point `steps` along it.
    cdef int index = board.lines[point][direction] & INDEX_MASK
    return class_at(board.classes, index + stone_index(steps, added), colour)


cdef inline int threats_at(const PatternBoard* board, int point, int colour) noexcept nogil:
    return board.threats[point] >> 16 * colour & 0xFFFF


cdef inline uint32_t all_threats(const PatternBoard* board) noexcept nogil:
    # The OR over the empty points, with the mover's threats in the low 16 bits.
    cdef uint32_t found = threats_on(&board.threats[ORIGIN], &board.vacant[ORIGIN], board.width, board.height)
    return found << 16 | found >> 16 if board.side else found


cdef inline uint32_t empty_row(const PatternBoard* board, int row) noexcept nogil:
    return (1U << board.width) - 1 & ~(board.stones[BLACK][row] | board.stones[WHITE][row])


cdef inline uint32_t row_making(const PatternBoard* board, int row, int colour, int threats) noexcept nogil:
    cdef uint32_t wanted = <uint32_t>threats << 16 * colour
    return row_with(&board.threats[STRIDE * row], wanted, board.width) & empty_row(board, row)


cdef inline int append_row(int* points, int count, int row, uint32_t columns) noexcept nogil:
    while columns:
        points[count] = STRIDE * row + lowest_bit(columns)
        columns &= columns - 1
        count += 1
    return count


cdef int list_points(const PatternBoard* board, int colour, uint32_t threats, int* points) noexcept nogil:
    # The empty points on which this colour would make one of these threats.
    cdef int row, count = 0
    for row in range(MARGIN, MARGIN + board.height):
        count = append_row(points, count, row, row_making(board, row, colour, threats))
    return count
