# The weights by which moves are ordered, laid out for quick use. weights.py has their values.

from inarow._core import geometry

cdef enum:
    WEIGHT_SETS = 4
    LINE_KINDS = 8

# Kinds of line that a follow-up leaves unmet: all, those that twins cannot meet either, and those with no
# answer in them. A number is the fewest stones that the line holds.
LINE_NAMES = ("unmet", "unmet_1", "unmet_2", "unmet_3", "hopeless", "hopeless_2", "direct", "direct_2")


cdef struct Weights:
    # The mover's threats after the move, and the safe replies to it.
    int threats, good_threats, forcing_threats, stacked_threats, replies
    # The lines through its cell.
    int open_lines, pairs, triples, blocked_singles, blocked_pairs
    # What the search has seen.
    int in_table, on_last_move, killer
    # Where its cell is.
    int odd_row, row, top_row, off_centre
    # The stones below the cell, and the threats above it.
    int on_own, on_two_own, on_two_others
    int other_threat_2_up, other_threat_3_up, threat_1_up, threat_2_up, threat_3_up


cdef struct OrderingWeights:
    Weights weights
    short of_square[64 * WORDS]
    short of_stack[512]
    int their_lines[LINE_KINDS]
    int our_lines[LINE_KINDS]
    bint weighs_lines  # Is any of those not 0?


cdef inline int weight_set_for(int guess) noexcept nogil:
    # A side that must win plays unlike one that must hold. Who gets which rows matters most in long games.
    return (guess >= 0) + 2 * (max(guess, -1 - guess) >= 3)


cdef inline unsigned stack_at(bits own, bits other, bits threats, bits other_threats, int bit) noexcept nogil:
    # From the lowest bit: the mover's stones two cells and one below, the opponent's likewise, the opponent's
    # threats two and three cells above, and the mover's one, two and three above.
    return (
        byte_at(own << 2, bit) & 0b11
        | byte_at(other << 2, bit) << 2 & 0b1100
        | byte_at(other_threats, bit) << 2 & 0b110000
        | byte_at(threats, bit) << 5 & 0b111000000
    )


cdef int load_weights(OrderingWeights* ordering, const Masks* masks, dict values) except -1:
    cdef Weights weights = values
    cdef int cell, row, column, stack
    ordering.weights = weights
    for kind, name in enumerate(LINE_NAMES):
        ordering.their_lines[kind] = values.get(f"their_{name}", 0)
        ordering.our_lines[kind] = values.get(f"our_{name}", 0)
        ordering.weighs_lines |= ordering.their_lines[kind] != 0 or ordering.our_lines[kind] != 0
    for cell in range(cells_of(masks)):
        column, row = cell % masks.width, masks.height - 1 - cell // masks.width
        ordering.of_square[bit_of(masks, cell)] = (
            weights.odd_row * (row & 1)
            + weights.row * row
            + weights.top_row * (row == masks.height - 1)
            + weights.off_centre * abs(2 * column + 1 - masks.width) // 2
        )
    for stack in range(512):
        ordering.of_stack[stack] = (
            weights.on_own * (stack >> 1 & 1)
            + weights.on_two_own * (stack & 3 == 3)
            + weights.on_two_others * (stack >> 2 & 3 == 3)
            + weights.other_threat_2_up * (stack >> 4 & 1)
            + weights.other_threat_3_up * (stack >> 5 & 1)
            + weights.threat_1_up * (stack >> 6 & 1)
            + weights.threat_2_up * (stack >> 7 & 1)
            + weights.threat_3_up * (stack >> 8 & 1)
        )
    return 0


cdef list central_lines(game):
    # The lines that are not upright, with those nearest the middle of the floor first.
    width = game.width
    lines = [line for line in geometry.lines(game) if line[0] % width != line[1] % width]
    lines.sort(key=lambda line: sum([abs(2 * (cell % width) + 1 - width) - cell // width for cell in line]))
    return lines


cdef int number_lines(Masks* masks, game) except -1:
    # Gives lines their bits in the LinesHeld sets, as far as there is room.
    for number, line in enumerate(central_lines(game)[: 64 * WORDS]):
        for cell in line:
            masks.squares[bit_of(masks, cell)].lines |= single_bit(number)
    return 0
