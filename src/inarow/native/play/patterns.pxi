# The position as threats see it. A line is open to a side if it holds no opposing stone.
#
# The names are gomoku's, whatever k is: a four is an open line that lacks one stone, and a three lacks two.
# For each side, every cell has a word that sums up the open lines through it:
#
#     | heat: 14 | lines that lack three stones: 6 | lack two: 6 | lack one: 6 |
#
# So a stone there wins, makes a four or makes a three if that field is not 0. Heat is a weighted count of
# them all, and orders the moves. At most 40 lines cross in a cell, so no field overflows.

cdef enum:
    WINS = 63
    MAKES_FOUR = 63 << 6
    MAKES_FOURS = 62 << 6
    MAKES_THREE = 63 << 12
    HEAT_SHIFT = 18
    NOWHERE = -1


cdef struct Field:
    const Shape* shape
    const Lines* lines
    uint32_t codes[TALLY_BASE]  # by stones: what an open line adds to the word of each of its cells
    uint8_t rows[MAX_CELLS]
    uint8_t columns[MAX_CELLS]

    int ply
    Key key
    int landing[MAX_SIDE]  # with gravity, by column: the next cell, or less than 0 if there is no room
    int open_lines[2][TALLY_BASE]  # by side and stones
    uint8_t stones[MAX_LINES][2]  # by line and side
    uint32_t vacant[MAX_CELLS]  # all ones or all zeros
    uint32_t words[2][MAX_CELLS]  # by side


cdef void lay_out(Field* field, const Shape* shape, const Lines* lines) noexcept nogil:
    # Makes a zeroed Field the empty board.
    cdef int[4] heats = [120, 100, 60, 18]  # by stones lacking, from 1
    cdef int stones, lacking, heat, cell, side
    field.shape, field.lines = shape, lines
    for stones in range(shape.k):
        lacking = shape.k - stones
        heat = 2 if not stones else heats[lacking - 1] if lacking <= 4 else 2 + 16 * stones // (shape.k - 4)
        field.codes[stones] = heat << HEAT_SHIFT | (1 << 6 * (lacking - 1) if lacking <= 3 else 0)
    for cell in range(shape.cells):
        field.rows[cell], field.columns[cell] = cell // shape.width, cell % shape.width
        field.landing[field.columns[cell]] = cell
        field.vacant[cell] = ~0u
        for side in range(2):
            field.words[side][cell] = field.codes[0] * (lines.first[cell + 1] - lines.first[cell])
    field.open_lines[0][0] = field.open_lines[1][0] = lines.count


cdef inline void play(Field* field, int cell) noexcept nogil:
    # The stone does not complete a line.
    shift_stone(field, cell, field.ply & 1, 1)
    field.ply += 1


cdef inline void take_back(Field* field, int cell) noexcept nogil:
    field.ply -= 1
    shift_stone(field, cell, field.ply & 1, -1)


cdef inline void shift_stone(Field* field, int cell, int side, int change) noexcept nogil:
    # Adds a stone if the change is 1, and removes it if -1.
    cdef const Lines* lines = field.lines
    cdef int index, line, own, opposing
    field.key = key_xor(field.key, field.shape.stone_keys[side][cell])
    field.vacant[cell] = ~field.vacant[cell]
    field.landing[field.columns[cell]] -= change * field.shape.width
    for index in range(lines.first[cell], lines.first[cell + 1]):
        line = lines.through[index]
        own, opposing = field.stones[line][side] - (change < 0), field.stones[line][1 - side]  # without it
        field.stones[line][side] += change
        if not opposing:
            field.open_lines[side][own] -= change
            field.open_lines[side][own + 1] += change
            add_along(field, line, side, change * (field.codes[own + 1] - field.codes[own]))
        if not own:
            field.open_lines[1 - side][opposing] -= change
            add_along(field, line, 1 - side, -change * field.codes[opposing])


cdef inline void add_along(Field* field, int line, int side, uint32_t change) noexcept nogil:
    cdef uint32_t* word = &field.words[side][field.lines.line[line].start]
    cdef int stride = field.lines.line[line].stride, k = field.shape.k, _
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


cdef inline int lines_lacking(const Field* field, int side, int stones) noexcept nogil:
    return field.open_lines[side][field.shape.k - stones]


cdef inline uint32_t word_at(const Field* field, int side, int cell) noexcept nogil:
    return field.words[side][cell] & field.vacant[cell]


cdef inline int cell_for(const Field* field, int move) noexcept nogil:
    # Less than 0 if the move has no room.
    if field.shape.gravity:
        return field.landing[move]
    return move if field.vacant[move] else NOWHERE


cdef inline int next_marked(const Field* field, int side, uint32_t mark, int cell) noexcept nogil:
    # The first vacant cell from this one on whose word has any of these bits, or NOWHERE.
    cdef const uint32_t* words = field.words[side]
    cdef uint32_t block
    cdef int index
    while cell < field.shape.cells:
        if not cell & 15:  # MAX_CELLS is a multiple of 16, and the compiler makes vector code of this.
            block = 0
            for index in range(16):
                block |= words[cell + index] & field.vacant[cell + index]
            if not block & mark:
                cell += 16
                continue
        if word_at(field, side, cell) & mark:
            return cell
        cell += 1
    return NOWHERE


cdef inline int count_wins(const Field* field, int side, int* cell) noexcept nogil:
    # How many moves would win for this side now: 0, 1, or 2 for more. One of them goes in `cell`.
    cdef int column, count = 0
    if not lines_lacking(field, side, 1):
        return 0
    if not field.shape.gravity:
        cell[0] = next_marked(field, side, WINS, 0)
        if <int>(field.words[side][cell[0]] & WINS) == lines_lacking(field, side, 1):
            return 1
        return 2
    for column in range(field.shape.width):
        if field.landing[column] >= 0 and field.words[side][field.landing[column]] & WINS:
            cell[0] = field.landing[column]
            count += 1
    return min(count, 2)


cdef inline int win_after(const Field* field, int plies) noexcept nogil:
    return WIN - field.ply - plies
