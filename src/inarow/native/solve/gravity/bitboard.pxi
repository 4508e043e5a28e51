# Bitboards (_board.pxd draws their layout) and the geometry of lines on them.
#
# `bits` is one bitboard, of as many words as this kernel was built for. `lanes` is several side by side:
# the search puts each of a position's moves in a lane, and so plays them all at once.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport MAX_SIDE, Key, Shape


cdef extern from "core/primitives.h" namespace "inarow" nogil:
    ctypedef unsigned long long bits
    ctypedef unsigned long long lanes
    enum:
        WORDS
        LANES

    bint any_bit(bits set)
    int count_bits(bits set)
    int first_bit(bits set)
    bits single_bit(int index)
    bits load_bits(const uint64_t* words)
    unsigned byte_at(bits set, int index)

    lanes load_lanes(const bits* sets)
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
    bits lines  # see Tally
    int column


cdef struct Grid:
    int width, height, k
    bits board
    bits bottom
    bits roof  # the spare bit above each column
    bits claim_rows  # the top row, and every second row below it
    bits left_half  # with the middle column
    bits columns[24]  # whole groups of lanes, so the last few are empty
    Square squares[64 * WORDS]  # by bit


cdef inline int width_of(const Grid* grid) noexcept nogil:
    return FIXED_WIDTH if FIXED_WIDTH else grid.width


cdef inline int height_of(const Grid* grid) noexcept nogil:
    return FIXED_HEIGHT if FIXED_HEIGHT else grid.height


cdef inline int k_of(const Grid* grid) noexcept nogil:
    return FIXED_K if FIXED_K else grid.k


cdef inline int cells_of(const Grid* grid) noexcept nogil:
    return width_of(grid) * height_of(grid)


cdef void lay_out(Grid* grid, const Shape* shape) noexcept nogil:
    cdef int cell, row, column, player
    cdef bits bit
    cdef Square* square
    grid.width, grid.height, grid.k = shape.width, shape.height, shape.k
    for cell in range(shape.cells):
        row, column = cell // shape.width, cell % shape.width
        bit, square = single_bit(shape.bit[cell]), &grid.squares[shape.bit[cell]]
        grid.board |= bit
        if row == 0:
            grid.roof |= bit << 1
        if row == shape.height - 1:
            grid.bottom |= bit
        if row % 2 == 0:
            grid.claim_rows |= bit
        if 2 * column < shape.width:
            grid.left_half |= bit
        square.column = column
        grid.columns[column] |= bit
        for player in range(2):
            square.keys[player] = shape.stone_keys[player][cell]
            square.mirror_keys[player] = shape.stone_keys[player][shape.image[1][cell]]


cdef inline int groups_of(const Grid* grid) noexcept nogil:
    return (width_of(grid) + LANES - 1) // LANES


cdef inline int win_on(const Grid* grid, int stone) noexcept nogil:
    # The score of a win with the game's n-th stone: 0 for the two numbers past the last.
    return (cells_of(grid) + 2 - stone) >> 1


cdef inline bits lowest_cell(bits cells) noexcept nogil:
    return cells & ~(cells - 1)


cdef inline bits playable_cells(const Grid* grid, bits taken) noexcept nogil:
    return (taken << 1 | grid.bottom) & grid.board & ~taken


cdef inline lanes cells_above(const Grid* grid, lanes cells) noexcept nogil:
    # In each column, all that lies above the lowest of the cells. The roof stops the borrow.
    return ((spread(grid.roof) - cells) ^ cells) & spread(grid.board)


cdef inline lanes first_column(const Grid* grid, lanes cells) noexcept nogil:
    # The whole of the first column that has one of the cells.
    cdef lanes roof = spread(grid.roof)
    roof &= ~(roof - (cells & ~(cells - 1)))
    return roof - (roof >> height_of(grid))


cdef inline lanes line_ends(const Grid* grid, lanes stones) noexcept nogil:
    # Not empty where the stones hold k in a row.
    cdef int height = height_of(grid)
    return (
        runs(grid, stones, 1)
        | runs(grid, stones, height)
        | runs(grid, stones, height + 1)
        | runs(grid, stones, height + 2)
    )


cdef inline lanes runs(const Grid* grid, lanes stones, int step) noexcept nogil:
    if FIXED_K == 4:
        stones &= stones >> step
        return stones & stones >> 2 * step
    for _ in range(k_of(grid) - 1):
        stones &= stones >> step
    return stones


cdef inline lanes winning_cells(const Grid* grid, lanes stones) noexcept nogil:
    # Where one more stone would make k in a row. The caller keeps the empty cells: those are the threats.
    cdef int height = height_of(grid)
    return (
        runs_below(grid, stones)
        | gaps(grid, stones, height)
        | gaps(grid, stones, height + 1)
        | gaps(grid, stones, height + 2)
    )


cdef inline lanes runs_below(const Grid* grid, lanes stones) noexcept nogil:
    if FIXED_K == 4:
        return stones << 1 & stones << 2 & stones << 3
    for _ in range(k_of(grid) - 2):
        stones &= stones << 1
    return stones << 1


cdef inline lanes gaps(const Grid* grid, lanes stones, int step) noexcept nogil:
    # Cells with n stones on one side and k - 1 - n on the other.
    cdef lanes before, after, found
    cdef lanes runs_before[MAX_SIDE]
    cdef int n
    if FIXED_K == 4:
        before = stones << step & stones << 2 * step
        after = stones >> step & stones >> 2 * step
        return before & (before << step | stones >> step) | after & (after >> step | stones << step)
    before = after = ~spread(0)
    for n in range(k_of(grid) - 1):
        runs_before[n] = before
        before = (before & stones) << step
    found = before
    for n in range(k_of(grid) - 2, -1, -1):
        after = (after & stones) >> step
        found |= after & runs_before[n]
    return found
