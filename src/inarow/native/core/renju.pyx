"""Renju's forbidden moves.

Each of the four lines through the new stone is read into bits, five cells to either side. That shows any
five that holds the stone, and the cell past each of its ends.
"""

from libc.string cimport memcpy

from inarow.native.core.primitives cimport highest_bit, lowest_bit

cdef enum:
    REACH = 5
    CENTRE = 8  # the new stone's bit
    ROOM = 400  # cells on the largest board


cdef enum Verdict:
    ALLOWED
    FIVE
    FORBIDDEN


cdef struct Line:
    unsigned own, empty
    int stride  # in cells, from one bit to the next


cdef bint forbids(const uint8_t* cells, int width, int height, int cell) noexcept nogil:
    return judge(cells, width, height, cell) == FORBIDDEN


cdef Verdict judge(const uint8_t* cells, int width, int height, int cell) noexcept nogil:
    cdef Line[4] lines
    cdef int index, fours = 0, threes = 0
    cdef bint overline = False
    lines[0] = read_line(cells, width, height, cell, 0, 1)
    for index in range(1, 4):
        lines[index] = read_line(cells, width, height, cell, 1, index - 2)
    for index in range(4):
        if run_length(lines[index].own) == 5:
            return FIVE
        overline |= run_length(lines[index].own) > 5
        fours += count_fours(lines[index])
        threes += straight_four_points(lines[index]) != 0
    if overline or fours > 1 or (threes > 1 and count_real_threes(cells, width, height, cell, lines) > 1):
        return FORBIDDEN
    return ALLOWED


cdef int count_real_threes(
    const uint8_t* cells, int width, int height, int cell, const Line* lines
) noexcept nogil:
    # A three counts if a move that is neither forbidden nor a five makes it a straight four.
    cdef uint8_t[ROOM] after
    cdef int index, point, count = 0
    cdef unsigned points
    memcpy(after, cells, width * height)
    after[cell] = 1
    for index in range(4):
        points = straight_four_points(lines[index])
        while points:
            point = cell + (lowest_bit(points) - CENTRE) * lines[index].stride
            if judge(after, width, height, point) == ALLOWED:
                count += 1
                break
            points &= points - 1
    return count


cdef inline Line read_line(
    const uint8_t* cells, int width, int height, int cell, int down, int across
) noexcept nogil:
    cdef Line line = Line(1 << CENTRE, 0, down * width + across)
    cdef int row = cell // width, column = cell % width, step, stone
    for step in range(-REACH, REACH + 1):
        if step and 0 <= row + step * down < height and 0 <= column + step * across < width:
            stone = cells[cell + step * line.stride]
            line.own |= (stone == 1) << (CENTRE + step)
            line.empty |= (stone == 0) << (CENTRE + step)
    return line


cdef inline unsigned end_above(unsigned own) noexcept nogil:
    # The first bit past the run of stones that holds the centre.
    return 1u << (CENTRE + lowest_bit(~own >> CENTRE))


cdef inline unsigned end_below(unsigned own) noexcept nogil:
    return 1u << highest_bit(~own & ((1u << CENTRE) - 1))


cdef inline int run_length(unsigned own) noexcept nogil:
    return lowest_bit(end_above(own)) - lowest_bit(end_below(own)) - 1


cdef inline bint makes_five(Line line, unsigned point) noexcept nogil:
    return (line.empty & point) != 0 and run_length(line.own | point) == 5


cdef inline int count_five_points(Line line) noexcept nogil:
    return makes_five(line, end_above(line.own)) + makes_five(line, end_below(line.own))


cdef inline int count_fours(Line line) noexcept nogil:
    # The two points of a straight four belong to one four.
    return min(count_five_points(line), 1 if run_length(line.own) == 4 else 2)


cdef inline unsigned straight_four_points(Line line) noexcept nogil:
    cdef unsigned[2] ends = [end_above(line.own), end_below(line.own)]
    cdef unsigned point, points = 0
    cdef Line after = line
    for point in ends:
        after.own = line.own | point
        if line.empty & point and run_length(after.own) == 4 and count_five_points(after) == 2:
            points |= point
    return points
