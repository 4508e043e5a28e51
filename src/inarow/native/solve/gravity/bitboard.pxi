# Bitboards (core/position.pxd draws their layout) and the geometry of lines on them.
#
# `bits` is one bitboard, of as many words as this kernel was built for. `lanes` is several side by side:
# the search puts each of a position's moves in a lane, and so plays them all at once.
#
# A PACKED kernel leaves out the spare bits. Masks then stop a shift from carrying a line off the board.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport MAX_SIDE, Key, Position, Shape, win_score


cdef extern from "solve/gravity/lanes.h" namespace "inarow" nogil:
    ctypedef unsigned long long bits
    ctypedef unsigned long long lanes
    ctypedef unsigned long long line_set
    enum:
        WORDS
        LANES
        PACKED
        NARROW  # Do keys have one word, and the table narrow entries?

    bint any_bit(bits set)
    int count_bits(bits set)
    int first_bit(bits set)
    bint has_bit(bits set, int index)
    bits single_bit(int index)
    bits load_bits(const uint64_t* words)
    unsigned byte_at(bits set, int index)
    uint64_t first_word(bits set)

    line_set no_lines()
    line_set first_lines(uint64_t word)
    line_set single_line(int number)
    uint64_t word_of(line_set lines, int index)

    lanes spread(bits set)
    bits lane(const lanes* groups, int index)
    lanes deal(bits* set)
    lanes where_empty(lanes group)
    unsigned empty_lanes(lanes group)


cdef extern from *:
    enum:  # 0 unless the kernel is built for one value
        FIXED_K "INAROW_K"
        FIXED_WIDTH "INAROW_WIDTH"
        FIXED_HEIGHT "INAROW_HEIGHT"
    enum:  # how many `lanes` hold all the moves of the widest board
        GROUPS "(19 / inarow::LANES + 1)"


cdef enum:
    UPRIGHT = 1  # the step from one bit of such a line to the next
    SLANTS = 3  # The other lines fall, run level or rise.


cdef struct Edges:  # for the lines of one step
    bits entered, left, starts  # the cells that have a cell before them, one after, and k - 1 after


cdef struct Square:
    Key keys[2]  # of the first player's stone here, and of the second's
    Key mirror_keys[2]
    bits lines  # see LinesHeld
    int column, row_from_top


cdef struct Masks:
    int width, height, k
    bits board
    bits bottom
    bits roof  # the last bit of each column, which is spare unless the board is packed
    bits claim_rows  # the top row, and every second row below it
    bits left_half  # with the middle column
    bits columns[24]
    Edges edges[24]  # by step, if the board is packed
    Square squares[64 * WORDS]  # by bit


cdef inline int width_of(const Masks* masks) noexcept nogil:
    return FIXED_WIDTH if FIXED_WIDTH else masks.width


cdef inline int height_of(const Masks* masks) noexcept nogil:
    return FIXED_HEIGHT if FIXED_HEIGHT else masks.height


cdef inline int k_of(const Masks* masks) noexcept nogil:
    return FIXED_K if FIXED_K else masks.k


cdef inline int cells_of(const Masks* masks) noexcept nogil:
    return width_of(masks) * height_of(masks)


cdef inline int stride_of(const Masks* masks) noexcept nogil:
    # The bits of a column.
    return height_of(masks) + (not PACKED)


cdef inline int step_of(const Masks* masks, int slant) noexcept nogil:
    return stride_of(masks) - 1 + slant


cdef inline int bit_of(const Masks* masks, int cell) noexcept nogil:
    return cell % masks.width * stride_of(masks) + masks.height - 1 - cell // masks.width


cdef void lay_out(Masks* masks, const Shape* shape) noexcept nogil:
    cdef int cell, row, column, player
    cdef bits bit
    cdef Square* square
    masks.width, masks.height, masks.k = shape.width, shape.height, shape.k
    for cell in range(shape.cells):
        row, column = cell // shape.width, cell % shape.width
        bit, square = single_bit(bit_of(masks, cell)), &masks.squares[bit_of(masks, cell)]
        masks.board |= bit
        if row == 0:
            masks.roof |= bit if PACKED else bit << 1
        if row == shape.height - 1:
            masks.bottom |= bit
        if row % 2 == 0:
            masks.claim_rows |= bit
        if 2 * column < shape.width:
            masks.left_half |= bit
        square.column, square.row_from_top = column, row
        masks.columns[column] |= bit
        for player in range(2):
            square.keys[player] = shape.stone_keys[player][cell]
            square.mirror_keys[player] = shape.stone_keys[player][shape.image[1][cell]]
    if PACKED:
        find_edges(masks, UPRIGHT, masks.bottom, masks.roof)
        find_edges(masks, step_of(masks, 0), masks.roof, masks.bottom)
        find_edges(masks, step_of(masks, 1), 0, 0)
        find_edges(masks, step_of(masks, 2), masks.bottom, masks.roof)


cdef void find_edges(Masks* masks, int step, bits first_row, bits last_row) noexcept nogil:
    cdef Edges* edges = &masks.edges[step]
    edges.entered, edges.left, edges.starts = ~first_row, ~last_row, masks.board
    for _ in range(masks.k - 1):
        edges.starts = edges.starts >> step & edges.left


cdef inline lanes forward(const Masks* masks, lanes cells, int step) noexcept nogil:
    return cells << step & spread(masks.edges[step].entered) if PACKED else cells << step


cdef inline lanes backward(const Masks* masks, lanes cells, int step) noexcept nogil:
    return cells >> step & spread(masks.edges[step].left) if PACKED else cells >> step


cdef inline bits cells_under(const Masks* masks, bits cells) noexcept nogil:
    return cells >> 1 & ~masks.roof if PACKED else cells >> 1


cdef bits stones_of(const Masks* masks, const Position* position, int player) noexcept nogil:
    if not PACKED:
        return load_bits(position.stones[player - 1])
    cdef bits stones = 0
    cdef int cell
    for cell in range(cells_of(masks)):
        if position.cells[cell] == player:
            stones |= single_bit(bit_of(masks, cell))
    return stones


cdef inline int groups_of(const Masks* masks) noexcept nogil:
    return (width_of(masks) + LANES - 1) // LANES


cdef inline int win_on(const Masks* masks, int stone) noexcept nogil:
    return win_score(cells_of(masks), stone)


cdef inline int horizon_of(const Masks* masks, int ply, int guess) noexcept nogil:
    # The number of plies after which the guess is settled, whatever is played.
    return cells_of(masks) - 2 * max(guess, -1 - guess) - ply


cdef inline bits lowest_cell(bits cells) noexcept nogil:
    return cells & ~(cells - 1)


cdef inline bits playable_cells(const Masks* masks, bits taken) noexcept nogil:
    return (taken << 1 | masks.bottom) & masks.board & ~taken


cdef inline lanes cells_above(const Masks* masks, lanes cells) noexcept nogil:
    # In each column, all that lies above the lowest of the cells. The roof stops the borrow.
    cdef lanes roof = spread(masks.roof)
    if PACKED:
        return (roof - (cells & ~roof)) ^ (cells | roof)
    return ((roof - cells) ^ cells) & spread(masks.board)


cdef inline lanes first_column(const Masks* masks, lanes cells) noexcept nogil:
    # The whole of the first column that has one of the cells.
    cdef lanes roof = spread(masks.roof)
    roof &= ~(roof - (cells & ~(cells - 1)))
    return (roof << 1 if PACKED else roof) - (roof >> stride_of(masks) - 1)


cdef inline lanes line_ends(const Masks* masks, lanes stones) noexcept nogil:
    # Not empty where the stones hold k in a row.
    return (
        runs(masks, stones, UPRIGHT)
        | runs(masks, stones, step_of(masks, 0))
        | runs(masks, stones, step_of(masks, 1))
        | runs(masks, stones, step_of(masks, 2))
    )


cdef inline lanes runs(const Masks* masks, lanes stones, int step) noexcept nogil:
    cdef lanes pairs = stones & stones >> step
    if FIXED_K == 4:
        pairs &= pairs >> 2 * step
        return pairs & spread(masks.edges[step].starts) if PACKED else pairs
    if FIXED_K == 5:
        return pairs & (pairs & pairs >> step) >> 2 * step
    for _ in range(k_of(masks) - 1):
        stones &= stones >> step
    return stones


cdef inline lanes winning_cells(const Masks* masks, lanes stones) noexcept nogil:
    # Where one more stone would make k in a row. The caller keeps the empty cells: those are the threats.
    return (
        runs_below(masks, stones)
        | gaps(masks, stones, step_of(masks, 0))
        | gaps(masks, stones, step_of(masks, 1))
        | gaps(masks, stones, step_of(masks, 2))
    )


cdef inline lanes runs_below(const Masks* masks, lanes stones) noexcept nogil:
    if FIXED_K == 4:
        stones = forward(masks, stones, UPRIGHT)
        return stones & stones << 1 & stones << 2
    for _ in range(k_of(masks) - 2):
        stones &= stones << 1
    return stones << 1


cdef inline lanes gaps(const Masks* masks, lanes stones, int step) noexcept nogil:
    # Cells with n stones on one side and k - 1 - n on the other.
    cdef lanes behind = forward(masks, stones, step), ahead = backward(masks, stones, step)
    cdef lanes before, after, found
    cdef lanes runs_before[MAX_SIDE]
    cdef int n
    if FIXED_K == 4:
        before, after = behind & behind << step, ahead & ahead >> step
        return before & (before << step | ahead) | after & (after >> step | behind)
    if FIXED_K == 5:
        before, after, found = behind & behind << step, ahead & ahead >> step, behind & ahead
        return (
            before & (after | before << step & found | before << 2 * step)
            | after & (after >> step & found | after >> 2 * step)
        )
    before = after = ~spread(0)
    for n in range(k_of(masks) - 1):
        runs_before[n] = before
        before = (before & stones) << step
    found = before
    for n in range(k_of(masks) - 2, -1, -1):
        after = (after & stones) >> step
        found |= after & runs_before[n]
    return found


cdef struct AtLeast:  # The first cells of the lines that hold so many stones.
    lanes one, two, three


cdef inline AtLeast stones_along(const Masks* masks, lanes stones, int step) noexcept nogil:
    cdef AtLeast held
    held.one, held.two, held.three = stones, spread(0), spread(0)
    for _ in range(k_of(masks) - 1):
        stones = stones >> step
        held.three |= held.two & stones
        held.two |= held.one & stones
        held.one |= stones
    return held


cdef inline lanes cells_along(const Masks* masks, lanes starts, int step) noexcept nogil:
    if FIXED_K == 4:
        starts |= starts << step
        return starts | starts << 2 * step
    for _ in range(k_of(masks) - 1):
        starts |= starts << step
    return starts


cdef inline lanes cells_in_slants(const Masks* masks, lanes room) noexcept nogil:
    # The cells of the lines that lie within the room, and are not upright.
    cdef lanes cells = spread(0)
    cdef int slant
    for slant in range(SLANTS):
        cells |= cells_along(masks, runs(masks, room, step_of(masks, slant)), step_of(masks, slant))
    return cells


cdef inline lanes cells_in_lines(const Masks* masks, lanes room) noexcept nogil:
    return cells_in_slants(masks, room) | cells_along(masks, runs(masks, room, UPRIGHT), UPRIGHT)


cdef inline lanes lines_lacking_two(const Masks* masks, lanes stones, lanes room, int step) noexcept nogil:
    # The cells of the lines that lie within the room and lack at most two of the stones.
    cdef lanes both, either, starts
    if FIXED_K == 4:
        both, either = stones & stones >> step, stones | stones >> step
        starts = both | both >> 2 * step | either & either >> 2 * step
    else:
        starts = ~stones_along(masks, ~stones, step).three
    return cells_along(masks, starts & runs(masks, room, step), step)
