# What the network sees of a position with k = 4. fitting/gradient.pyx reads this file too.
#
# The two sides go by role: role 1 would place the last stone of a full board. Rows count from the top. In
# these terms, who gets which cell is the same on every board, so one set of weights serves all sizes.
#
# A position is sixteen bitboards, in five groups. A cell's bits in one group spell a state, and each state
# but 0 is a feature. Its weights add to the units of the cell's column, or of the four that a line crosses.
#
#     groups 0 to 2   the line that starts here and falls, runs level or rises to the right
#     group 3         the upright line through a playable cell
#                     their states: 0 closed, 1 to 3 role 0's stones, 4 empty, 5 to 7 role 1's
#     group 4         by role: does a stone on this empty cell make three in an open line? Does it win?

cdef enum:
    UNITS = 128  # for each column
    HIDDEN = 32
    PLANES = 16
    GROUP_COUNT = 5
    ROW_CLASSES = 10  # Lower rows share the last two, by parity.
    MARGINS = 12  # of a guess from a draw. Wider ones share the last.
    HORIZON_CLASSES = 16
    # Where the features start, in rows of UNITS weights.
    UPRIGHT_ROWS = 3 * ROW_CLASSES * 8 * 4
    CELL_ROWS = UPRIGHT_ROWS + ROW_CLASSES * 8
    QUESTION_ROWS = CELL_ROWS + ROW_CLASSES * 16
    FEATURE_ROWS = QUESTION_ROWS + 4 * MARGINS


cdef struct Planes:
    lanes plane[PLANES]


cdef inline void draw_planes(const Masks* masks, Planes* planes, lanes first, lanes second) noexcept nogil:
    # `first` and `second` are the stones of roles 0 and 1.
    cdef lanes empty = spread(masks.board) & ~(first | second)
    cdef lanes* cells = &planes.plane[12]
    cdef int slant
    cells[0] = cells[1] = spread(0)
    for slant in range(SLANTS):
        draw_lines(masks, &planes.plane[3 * slant], cells, first, second, step_of(masks, slant))
    draw_upright_lines(masks, &planes.plane[9], first, second)
    cells[0], cells[1] = cells[0] & empty, cells[1] & empty
    cells[2], cells[3] = winning_cells(masks, first) & empty, winning_cells(masks, second) & empty


cdef inline void draw_lines(
    const Masks* masks, lanes* group, lanes* cells, lanes first, lanes second, int step
) noexcept nogil:
    cdef lanes first_open = runs(masks, spread(masks.board) & ~second, step)
    cdef lanes second_open = runs(masks, spread(masks.board) & ~first, step)
    cdef AtLeast held = stones_along(masks, first | second, step)
    group[0] = (held.one ^ held.two ^ held.three) & (first_open | second_open)
    group[1] = held.two & (first_open | second_open)
    group[2] = second_open
    cells[0] |= cells_along(masks, held.two & first_open, step)
    cells[1] |= cells_along(masks, held.two & second_open, step)


cdef inline void draw_upright_lines(
    const Masks* masks, lanes* group, lanes first, lanes second
) noexcept nogil:
    cdef lanes on_first = forward(masks, first, UPRIGHT), on_second = forward(masks, second, UPRIGHT)
    cdef lanes room = spread(masks.board), on_either = on_first | on_second
    cdef lanes playable = (on_either | spread(masks.bottom)) & room & ~(first | second)
    cdef lanes two = (on_first & on_first << 1 | on_second & on_second << 1) & playable
    cdef lanes three = two & (on_first & on_first << 2 | on_second & on_second << 2)
    cdef lanes one = playable & on_either & ~two
    room &= backward(masks, room, UPRIGHT)
    one, two = one & room & room >> 1, two & ~three & room
    group[0], group[1], group[2] = one | three, two | three, playable & ~((one | two | three) & on_first)


cdef inline int planes_in(int group) noexcept nogil:
    return 4 if group == 4 else 3


cdef inline int columns_of(int group) noexcept nogil:
    return 4 if group < 3 else 1


cdef inline int feature_row(const Masks* masks, const bits* planes, int group, int bit) noexcept nogil:
    cdef int index, state = 0, row = masks.squares[bit].row_from_top
    for index in range(planes_in(group)):
        state |= has_bit(planes[3 * group + index], bit) << index
    row = min(row, ROW_CLASSES - 2 + (row & 1))
    if group < 3:
        return ((group * ROW_CLASSES + row) * 8 + state) * 4
    return UPRIGHT_ROWS + row * 8 + state if group == 3 else CELL_ROWS + row * 16 + state


cdef inline int question_row(int role, int guess) noexcept nogil:
    # It adds to every column. The role is the mover's.
    return QUESTION_ROWS + (2 * role + (guess >= 0)) * MARGINS + min(max(guess, -1 - guess), MARGINS - 1)


cdef inline int horizon_class(int horizon) noexcept nogil:
    return max(0, min(horizon // 2 - 6, HORIZON_CLASSES - 1))
