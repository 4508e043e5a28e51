# The position as threats see it. A line is open to a side if it holds no opposing stone, and under the
# standard rule if none of the side's own lies just past an end. So filling an open line always wins, and only
# a stone inside it can stop that.
#
# The names are gomoku's, whatever k is: a four is an open line that lacks one stone, and a three lacks two.
# For each side, every cell has a word that sums up the open lines through it:
#
#     | score: 14 | lines that lack three stones: 6 | lack two: 6 | lack one: 6 |
#
# So a stone there wins, makes a four or makes a three if that field is not 0. The score is a weighted count
# of them all, and orders the moves. At most 40 lines cross in a cell, so no field overflows.

cdef enum:
    WINS = 63
    MAKES_FOUR = 63 << 6
    MAKES_FOURS = 62 << 6
    SCORE_SHIFT = 18
    NOWHERE = -1
    FLANKED = 9  # A cell lies past an end of at most eight lines.


cdef struct LineBoard:
    const Shape* shape
    const Lines* lines
    const int16_t* flanked  # by cell: the lines that its owner can no longer win by, and then NOWHERE
    uint32_t codes[TALLY_BASE]  # by stones: what an open line adds to the word of each of its cells
    uint8_t rows[MAX_CELLS]
    uint8_t columns[MAX_CELLS]

    int ply
    Key key
    int landing[MAX_SIDE]  # with gravity, by column: the next cell, or less than 0 if there is no room
    int open_lines[2][TALLY_BASE]  # by side and stones
    uint8_t stones[MAX_LINES][2]  # by line and side
    uint8_t spoilers[MAX_LINES][2]  # the stones that close the line to the side
    uint64_t pairs[2][(MAX_LINES >> 6) + 1]  # by side, a bit for each open line that lacks two stones
    uint32_t vacant[MAX_CELLS]  # all ones or all zeros
    uint32_t words[2][MAX_CELLS]  # by side


cdef void lay_out(LineBoard* board, const Shape* shape, const Lines* lines) noexcept nogil:
    # Makes a zeroed LineBoard the empty board.
    cdef int[4] scores = [120, 100, 60, 18]  # by stones lacking, from 1
    cdef int stones, lacking, score, cell, line, side
    board.shape, board.lines = shape, lines
    for stones in range(shape.k):
        lacking = shape.k - stones
        score = 2 if not stones else scores[lacking - 1] if lacking <= 4 else 2 + 16 * stones // (shape.k - 4)
        board.codes[stones] = score << SCORE_SHIFT | (1 << 6 * (lacking - 1) if lacking <= 3 else 0)
    for cell in range(shape.cells):
        board.rows[cell], board.columns[cell] = cell // shape.width, cell % shape.width
        board.landing[board.columns[cell]] = cell
        board.vacant[cell] = ~0u
        for side in range(2):
            board.words[side][cell] = board.codes[0] * (lines.first[cell + 1] - lines.first[cell])
    board.open_lines[0][0] = board.open_lines[1][0] = lines.count
    for line in range(lines.count):
        for side in range(2):
            flip_pair(board, line, side, shape.k == 2)


cdef inline void play(LineBoard* board, int cell) noexcept nogil:
    # The stone does not complete a line.
    require(0 <= cell < board.shape.cells and board.vacant[cell])
    require(not board.words[board.ply & 1][cell] & WINS)
    shift_stone(board, cell, board.ply & 1, 1)
    board.ply += 1


cdef inline void take_back(LineBoard* board, int cell) noexcept nogil:
    require(not board.vacant[cell])
    board.ply -= 1
    shift_stone(board, cell, board.ply & 1, -1)


cdef inline void shift_stone(LineBoard* board, int cell, int side, int change) noexcept nogil:
    # Adds a stone if the change is 1, and removes it if -1.
    cdef const Lines* lines = board.lines
    cdef const int16_t* flanked = board.flanked + FLANKED * cell
    cdef int index, line, own
    board.key = key_xor(board.key, board.shape.stone_keys[side][cell])
    board.vacant[cell] = ~board.vacant[cell]
    board.landing[board.columns[cell]] -= change * board.shape.width
    for index in range(lines.first[cell], lines.first[cell + 1]):
        line = lines.through[index]
        own = board.stones[line][side] - (change < 0)  # without it
        board.stones[line][side] += change
        if not board.spoilers[line][side]:
            board.open_lines[side][own] -= change
            board.open_lines[side][own + 1] += change
            flip_pair(board, line, side, <unsigned>(board.shape.k - 2 - own) < 2)
            add_along(board, line, side, change * (board.codes[own + 1] - board.codes[own]))
        spoil(board, line, 1 - side, change)
    while flanked[0] != NOWHERE:
        spoil(board, flanked[0], side, change)
        flanked += 1


cdef inline void spoil(LineBoard* board, int line, int side, int change) noexcept nogil:
    cdef int own = board.stones[line][side]
    if board.spoilers[line][side] == (change < 0):
        board.open_lines[side][own] -= change
        flip_pair(board, line, side, own == board.shape.k - 2)
        add_along(board, line, side, -change * board.codes[own])
    board.spoilers[line][side] += change


cdef inline void flip_pair(LineBoard* board, int line, int side, bint flips) noexcept nogil:
    board.pairs[side][line >> 6] ^= <uint64_t>flips << (line & 63)


cdef inline void add_along(LineBoard* board, int line, int side, uint32_t change) noexcept nogil:
    cdef uint32_t* word = &board.words[side][board.lines.line[line].start]
    cdef int stride = board.lines.line[line].stride, k = board.shape.k, _
    if k == 5:  # The usual lengths are written out: a loop so short costs more than its body.
        word[4 * stride] += change
    if k == 4 or k == 5:
        word[0] += change
        word[stride] += change
        word[2 * stride] += change
        word[3 * stride] += change
        return
    for _ in range(k):
        word[0] += change
        word += stride


cdef inline int lines_lacking(const LineBoard* board, int side, int stones) noexcept nogil:
    return board.open_lines[side][board.shape.k - stones]


cdef inline uint32_t word_at(const LineBoard* board, int side, int cell) noexcept nogil:
    return board.words[side][cell] & board.vacant[cell]


cdef inline int cell_for(const LineBoard* board, int move) noexcept nogil:
    # Less than 0 if the move has no room.
    if board.shape.gravity:
        return board.landing[move]
    return move if board.vacant[move] else NOWHERE


cdef inline bint is_safe_drop(const LineBoard* board, int cell) noexcept nogil:
    # Is there room, and would the stone uncover no win for the opponent?
    cdef int above = cell - board.shape.width
    return cell >= 0 and not (above >= 0 and board.words[~board.ply & 1][above] & WINS)


cdef inline int next_marked(const LineBoard* board, int side, uint32_t mark, int cell) noexcept nogil:
    # The first vacant cell from this one on whose word has any of these bits, or NOWHERE.
    cdef const uint32_t* words = board.words[side]
    cdef uint32_t block
    cdef int index
    while cell < board.shape.cells:
        if not cell & 15:  # MAX_CELLS is a multiple of 16, and the compiler makes vector code of this.
            block = 0
            for index in range(16):
                block |= words[cell + index] & board.vacant[cell + index]
            if not block & mark:
                cell += 16
                continue
        if word_at(board, side, cell) & mark:
            return cell
        cell += 1
    return NOWHERE


cdef inline int count_wins(const LineBoard* board, int side, int* cell) noexcept nogil:
    # How many moves would win for this side now: 0, 1, or 2 for more. One of them goes in `cell`.
    cdef int column, count = 0
    if not lines_lacking(board, side, 1):
        return 0
    if not board.shape.gravity:
        cell[0] = next_marked(board, side, WINS, 0)
        if <int>(board.words[side][cell[0]] & WINS) == lines_lacking(board, side, 1):
            return 1
        return 2
    for column in range(board.shape.width):
        if board.landing[column] >= 0 and board.words[side][board.landing[column]] & WINS:
            cell[0] = board.landing[column]
            count += 1
    return min(count, 2)


cdef inline int win_after(const LineBoard* board, int plies) noexcept nogil:
    return WIN - board.ply - plies
