# Bitboards (core/position.pxd draws their layout) and the geometry of lines on them.
#
# `bits` is one bitboard, of as many words as this kernel was built for. `lanes` is several side by side:
# the search puts each of a position's moves in a lane, and so plays them all at once.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport MAX_SIDE, Key, Shape, win_score


cdef extern from "solve/gravity/lanes.h" namespace "inarow" nogil:
    ctypedef unsigned long long bits
    ctypedef unsigned long long lanes
    enum:
        WORDS
        LANES

    bint any_bit(bits set)
    int count_bits(bits set)
    int first_bit(bits set)
    bint has_bit(bits set, int index)
    bits single_bit(int index)
    bits load_bits(const uint64_t* words)
    unsigned byte_at(bits set, int index)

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


cdef struct Square:
    Key keys[2]  # of the first player's stone here, and of the second's
    Key mirror_keys[2]
    bits lines  # see LinesHeld
    int column, row_from_top


cdef struct Masks:
    int width, height, k
    bits board
    bits bottom
    bits roof  # the spare bit above each column
    bits claim_rows  # the top row, and every second row below it
    bits left_half  # with the middle column
    bits columns[24]
    Square squares[64 * WORDS]  # by bit


cdef inline int width_of(const Masks* masks) noexcept nogil:
    return FIXED_WIDTH if FIXED_WIDTH else masks.width


cdef inline int height_of(const Masks* masks) noexcept nogil:
    return FIXED_HEIGHT if FIXED_HEIGHT else masks.height


cdef inline int k_of(const Masks* masks) noexcept nogil:
    return FIXED_K if FIXED_K else masks.k


cdef inline int cells_of(const Masks* masks) noexcept nogil:
    return width_of(masks) * height_of(masks)


cdef void lay_out(Masks* masks, const Shape* shape) noexcept nogil:
    cdef int cell, row, column, player
    cdef bits bit
    cdef Square* square
    masks.width, masks.height, masks.k = shape.width, shape.height, shape.k
    for cell in range(shape.cells):
        row, column = cell // shape.width, cell % shape.width
        bit, square = single_bit(shape.bit[cell]), &masks.squares[shape.bit[cell]]
        masks.board |= bit
        if row == 0:
            masks.roof |= bit << 1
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
    return ((spread(masks.roof) - cells) ^ cells) & spread(masks.board)


cdef inline lanes first_column(const Masks* masks, lanes cells) noexcept nogil:
    # The whole of the first column that has one of the cells.
    cdef lanes roof = spread(masks.roof)
    roof &= ~(roof - (cells & ~(cells - 1)))
    return roof - (roof >> height_of(masks))


cdef inline lanes line_ends(const Masks* masks, lanes stones) noexcept nogil:
    # Not empty where the stones hold k in a row.
    cdef int height = height_of(masks)
    return (
        runs(masks, stones, 1)
        | runs(masks, stones, height)
        | runs(masks, stones, height + 1)
        | runs(masks, stones, height + 2)
    )


cdef inline lanes runs(const Masks* masks, lanes stones, int step) noexcept nogil:
    cdef lanes pairs = stones & stones >> step
    if FIXED_K == 4:
        return pairs & pairs >> 2 * step
    if FIXED_K == 5:
        return pairs & (pairs & pairs >> step) >> 2 * step
    for _ in range(k_of(masks) - 1):
        stones &= stones >> step
    return stones


cdef inline lanes winning_cells(const Masks* masks, lanes stones) noexcept nogil:
    # Where one more stone would make k in a row. The caller keeps the empty cells: those are the threats.
    cdef int height = height_of(masks)
    return (
        runs_below(masks, stones)
        | gaps(masks, stones, height)
        | gaps(masks, stones, height + 1)
        | gaps(masks, stones, height + 2)
    )


cdef inline lanes runs_below(const Masks* masks, lanes stones) noexcept nogil:
    if FIXED_K == 4:
        return stones << 1 & stones << 2 & stones << 3
    for _ in range(k_of(masks) - 2):
        stones &= stones << 1
    return stones << 1


cdef inline lanes gaps(const Masks* masks, lanes stones, int step) noexcept nogil:
    # Cells with n stones on one side and k - 1 - n on the other.
    cdef lanes before, after, found
    cdef lanes runs_before[MAX_SIDE]
    cdef int n
    if FIXED_K == 4:
        before = stones << step & stones << 2 * step
        after = stones >> step & stones >> 2 * step
        return before & (before << step | stones >> step) | after & (after >> step | stones << step)
    if FIXED_K == 5:
        before, after = stones << step, stones >> step
        found = before & after
        before, after = before & before << step, after & after >> step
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


cdef inline lanes lines_lacking_two(const Masks* masks, lanes stones, lanes room, int step) noexcept nogil:
    # The cells of the lines that lie within the room and lack at most two of the stones.
    cdef lanes both, either, starts, gap, one, two, three
    if FIXED_K == 4:
        both, either = stones & stones >> step, stones | stones >> step
        starts = (both | both >> 2 * step | either & either >> 2 * step) & runs(masks, room, step)
        starts |= starts << step
        return starts | starts << 2 * step
    gap = one = ~stones
    two = three = spread(0)
    for _ in range(k_of(masks) - 1):
        gap = gap >> step
        three, two, one = three | two & gap, two | one & gap, one | gap
    starts = runs(masks, room, step) & ~three
    for _ in range(k_of(masks) - 1):
        starts |= starts << step
    return starts
