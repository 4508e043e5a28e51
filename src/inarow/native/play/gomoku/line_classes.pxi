# What a stone would make along one line, looked up from the five cells on each side of it.
#
# Each side is a half: its cells in base 3, nearest first (0 empty, 1 black, 2 white), counted on from the
# halves that meet the edge sooner. So a stone adds a constant to the index of every line that sees it.
# The rule changes only the table.

cdef enum:
    BLACK = 0  # player 1
    WHITE = 1
    REACH = 5
    HALVES = 364  # 1 + 3 + ... + 3**5

    # The classes. Each below FIVE is defined by what one more stone makes.
    NOTHING = 0
    TWO = 1  # makes a THREE
    CLOSED_THREE = 2  # makes a FOUR
    THREE = 3  # makes an OPEN_FOUR
    FOUR = 4  # makes a FIVE
    OPEN_FOUR = 5  # and no reply stops that
    FIVE = 6  # wins
    FOUL = 7  # for black in renju: an overline, or two fours in the line


cdef int[REACH + 1] POWERS = [1, 3, 9, 27, 81, 243]


cdef struct Half:
    int run[2]  # by colour: its stones next to the centre
    bint closed[2]  # does the opponent's stone end that run?
    int empty  # bit n: is the cell n + 1 steps from the centre empty?


cdef struct LineClasses:
    bint exact, renju, caro
    uint8_t of[HALVES * HALVES]  # black's class, plus 16 times white's


cdef inline int empty_half(int room) noexcept nogil:
    # The index of a half without stones that has this many cells before the edge.
    return POWERS[room] >> 1


cdef inline int stone_index(int steps, int colour) noexcept nogil:
    # What a stone adds to the index of the line whose centre is `steps` before it: -5 to 5, but not 0.
    return (colour + 1) * (POWERS[steps - 1] if steps > 0 else HALVES * POWERS[-steps - 1])


cdef inline int class_at(const LineClasses* classes, int index, int colour) noexcept nogil:
    return classes.of[index] >> 4 * colour & 15


cdef int fill_classes(LineClasses* classes, str rule) except -1:
    cdef Half[HALVES] halves
    cdef int room, index, colour
    classes.renju, classes.caro = rule == "renju", rule.startswith("caro")
    classes.exact = rule in ("standard", "caro-exact")
    for room in range(REACH + 1):
        for index in range(POWERS[room]):
            halves[empty_half(room) + index] = read_half(index, room)
    for index in reversed(range(HALVES * HALVES)):  # A line with one more stone has a higher index.
        classes.of[index] = 0
        for colour in range(2):
            classes.of[index] |= (
                classify(classes, index, &halves[index // HALVES], &halves[index % HALVES], colour)
                << 4 * colour
            )
    return 0


cdef Half read_half(int digits, int room) noexcept nogil:
    cdef Half half
    cdef int colour, run
    half.empty = 0
    for run in range(room):
        half.empty |= (digits // POWERS[run] % 3 == 0) << run
    for colour in range(2):
        run = 0
        while run < room and digits // POWERS[run] % 3 == colour + 1:
            run += 1
        half.run[colour], half.closed[colour] = run, run < room and not half.empty >> run & 1
    return half


cdef inline int classify(
    const LineClasses* classes, int index, const Half* before, const Half* after, int colour
) noexcept nogil:
    cdef bint restricted = classes.renju and colour == BLACK
    cdef int steps, made = 0, fives = 0, next_class, length = before.run[colour] + 1 + after.run[colour]
    if length > 5:
        return FOUL if restricted else NOTHING if classes.exact else FIVE
    if length == 5:
        return NOTHING if classes.caro and before.closed[colour] and after.closed[colour] else FIVE
    for steps in range(-4, 5):
        if is_empty(before, after, steps):
            next_class = class_at(classes, index + stone_index(steps, colour), colour)
            made |= 1 << next_class
            fives |= (next_class == FIVE) << steps + 4
    if not fives:
        if made & 1 << OPEN_FOUR:
            return THREE
        return CLOSED_THREE if made & 1 << FOUR else TWO if made & 1 << THREE else NOTHING
    for steps in range(-REACH, REACH + 1):
        if is_empty(before, after, steps):
            if class_at(classes, index + stone_index(steps, 1 - colour), colour) < FOUR:
                return FOUR
    return FOUL if restricted and not fives & fives >> 5 else OPEN_FOUR  # A straight four's ends are 5 apart.


cdef inline bint is_empty(const Half* before, const Half* after, int steps) noexcept nogil:
    return steps != 0 and (after.empty >> steps - 1 if steps > 0 else before.empty >> -steps - 1) & 1
