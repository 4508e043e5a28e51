# The order in which moves are tried. It decides how long a proof takes, and never what it proves.

from inarow import _geometry


cdef void number_lines(Grid* grid, game, const Shape* shape):
    # Gives each line that is not upright a bit for the tallies. Where they outnumber the bits, those
    # nearest the middle of the floor get one.
    lines = [line for line in _geometry.lines(game) if line[0] % game.width != line[1] % game.width]
    if len(lines) > 64 * WORDS:
        lines.sort(key=lambda line: sum([abs(2 * (c % game.width) + 1 - game.width) - c // game.width for c in line]))
    for number, line in enumerate(lines[: 64 * WORDS]):
        for cell in line:
            grid.squares[shape.bit[cell]].lines |= single_bit(number)


cdef inline int promise(const Grid* grid, const Node* node, const Children* children, int index) noexcept nogil:
    cdef bits lines = grid.squares[children.bit[index]].lines
    cdef bits ours = lines & ~node.other_tally.some, theirs = lines & ~node.own_tally.some
    cdef bits threats = lane(children.threats, index)
    cdef bits rows = grid.claim_rows if (cells_of(grid) - node.ply) & 1 else ~grid.claim_rows
    return (
        12 * count_bits(threats)
        + 10 * count_bits(threats & rows)
        + 2 * count_bits(ours)
        + 4 * count_bits(ours & node.own_tally.some)
        + 2 * count_bits(theirs & node.other_tally.some)
        + 3 * count_bits(theirs & node.other_tally.more)
    )
