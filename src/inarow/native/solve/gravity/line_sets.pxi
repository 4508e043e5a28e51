# Sets of lines, for the zones of a one-word board. Each line has a bit.
#
# The first word has as many lines as fit in an entry of zone_table.pxi, and the second word has the rest.

cdef enum:
    STATUS_BITS = 6  # The entry keeps the first word's lowest bits for itself.


cdef struct LineSets:
    line_set upright
    line_set through_cell[64]
    line_set through_byte[8][256]  # by the place of a byte in a bitboard, and its value
    uint64_t cells_of_rest[64]  # for each line of the second word


cdef bint fill_line_sets(LineSets* sets, const Masks* masks, game) except -1:
    # False if there are too many lines.
    slanting = central_lines(game)
    upright = [line for line in geometry.lines(game) if line not in slanting]
    room = 64 - STATUS_BITS - (game.width if PACKED else 0)
    rest = upright + slanting[room:]
    if len(rest) > 64:
        return False
    cdef int number, bit, place, value
    for number, line in [*enumerate(slanting[:room], 64 - room), *enumerate(rest, 64)]:
        for cell in line:
            bit = bit_of(masks, cell)
            sets.through_cell[bit] |= single_line(number)
            if number >= 64:
                sets.cells_of_rest[number - 64] |= <uint64_t>1 << bit
    for number in range(len(upright)):
        sets.upright |= single_line(64 + number)
    for place in range(8):
        for value in range(1, 256):
            sets.through_byte[place][value] = (
                sets.through_byte[place][value & value - 1] | sets.through_cell[8 * place + lowest_bit(value)]
            )
    return True


cdef inline line_set lines_through(const LineSets* sets, bits cells) noexcept nogil:
    cdef line_set lines = no_lines()
    cdef int place
    for place in range(8):
        lines |= sets.through_byte[place][first_word(cells) >> 8 * place & 255]
    return lines
