# The evaluation. Without gravity it weighs open lines by how little they lack. With gravity, games turn on
# who runs out of moves, so a small network weighs what each side holds in which rows.
#
# If the other columns fill up, parity says who gets each cell of the last one, and a threat on a side's own
# cell is timely: the opponent must in the end play beneath it. It also keeps the cells from beneath it up out
# of play. In a ruling row those are odd in number, which turns the parity of every other column. The ruler is
# the side that owns those rows: the first player in Connect Four. In these terms one network fits every size.

cdef enum:
    FEATURES = 64
    UNITS = 16
    NETWORK_SCALE = 1 << 12
    MOST_COUNTED = 200  # A feature is cut off here, so that no sum overflows.


cdef struct Holdings:  # One side's. A last index of 2 is the kind of row: 1 for a ruling one.
    short lines[4]  # open and begun, by stones lacking from 1
    short lowest_threats[2][2]  # of their columns; by whether the next stone there uncovers it
    short higher_threats[2]
    short stacked_threats
    # Lines that lack two stones, counted at their vacant cells.
    short pairs[3][2]  # by the vacant cells beneath: 0, 1 or more
    short buried_pairs[2][2]  # above a threat; by whether that is timely
    short crossing_pairs[2]
    short stacked_pairs
    short pairs_by_threats  # just above or beneath one of the side's own
    short singles[2]  # lines that lack three
    short playable_singles


cdef struct Survey:
    Holdings sides[2]  # the ruler's second
    short shared_threats[2]
    short ruler_to_move
    short odd_columns  # with an odd number of vacant cells
    short open_columns
    short long_lines  # Is k more than 4?


cdef union Features:
    Survey survey
    short values[FEATURES]


cdef struct Network:
    short weights[UNITS][FEATURES]
    int biases[UNITS]
    int outputs[UNITS]


cdef inline int estimate(const LineBoard* board, const Network* network) noexcept nogil:
    # For the side to move, in a position where nothing is forced.
    # By stones lacking, from 1. Without gravity the mover's lines are a move nearer to use.
    cdef int[4] moving = [0, 44, 16, 3]
    cdef int[4] waiting = [0, 30, 11, 3]
    cdef int side = board.ply & 1, k = board.shape.k, total = 0, stones, own, opposing
    cdef Features features
    for stones in range(1, k):
        own, opposing = board.open_lines[side][stones], board.open_lines[1 - side][stones]
        if k - stones > 4:
            total += own - opposing
        elif not board.shape.gravity:
            total += own * moving[k - stones - 1] - opposing * waiting[k - stones - 1]
    if board.shape.gravity:
        take_survey(board, &features)
        total += rulers_lead(network, &features) * (1 if features.survey.ruler_to_move else -1)
    return max(-MAX_ESTIMATE // 2, min(MAX_ESTIMATE // 2, total))


cdef inline int rulers_lead(const Network* network, const Features* features) noexcept nogil:
    cdef long long total = 0
    cdef int unit, index, level
    for unit in range(UNITS):
        level = network.biases[unit]
        for index in range(FEATURES):
            level += network.weights[unit][index] * features.values[index]
        total += <long long>max(level, 0) * network.outputs[unit]
    return total // NETWORK_SCALE


cdef inline void take_survey(const LineBoard* board, Features* features) noexcept nogil:
    cdef Survey* survey = &features.survey
    cdef int ruler = board.shape.cells & 1, role, lacking, column, index
    memset(features, 0, sizeof(Features))
    survey.ruler_to_move, survey.long_lines = board.ply & 1 == ruler, board.shape.k > 4
    for role in range(2):
        for lacking in range(1, min(5, board.shape.k)):
            survey.sides[role].lines[lacking - 1] = lines_lacking(board, 1 ^ role ^ ruler, lacking)
    for column in range(board.shape.width):
        if board.landing[column] >= 0:
            survey_column(board, board.landing[column], ruler, survey)
    for index in range(FEATURES):
        features.values[index] = min(features.values[index], <short>MOST_COUNTED)


cdef inline void survey_column(const LineBoard* board, int cell, int ruler, Survey* survey) noexcept nogil:
    # From its playable cell upwards. A set of threats has a bit for each role.
    cdef uint32_t[2] words
    cdef uint32_t[2] words_beneath = [0, 0]
    cdef int gap = 0, beneath = 0, threats, kind, role
    cdef bint buried = False, timely = False
    survey.open_columns += 1
    survey.odd_columns += ~board.rows[cell] & 1
    while cell >= 0:
        kind = board.rows[cell] & 1
        words[0], words[1] = board.words[1 - ruler][cell], board.words[ruler][cell]
        if (words[0] | words[1]) & (WINS | MAKES_FOUR | MAKES_THREE):
            for role in range(2):
                count_lines(&survey.sides[role], words[role], words_beneath[role], gap, kind, buried, timely)
        words_beneath[0], words_beneath[1] = words[0], words[1]
        threats = ((words[0] & WINS) != 0) | ((words[1] & WINS) != 0) << 1
        if threats & beneath:
            survey.sides[beneath >> 1].stacked_threats += 1
            return
        beneath = 0 if beneath else threats  # The opponent's threat just beneath one comes first.
        if beneath == 3:  # Whoever gets this cell wins, so play comes no higher.
            survey.shared_threats[kind] += 1
            return
        if beneath and buried:
            survey.sides[beneath >> 1].higher_threats[kind] += 1
        elif beneath:
            survey.sides[beneath >> 1].lowest_threats[gap == 1][kind] += 1
        if beneath:
            buried, timely = True, timely or beneath >> 1 == kind
        cell, gap = cell - board.shape.width, gap + 1


cdef inline void count_lines(
    Holdings* side, uint32_t word, uint32_t beneath, int gap, int kind, bint buried, bint timely
) noexcept nogil:
    cdef int pairs = word >> 6 & 63, singles = word >> 12 & 63
    cdef bint pairs_beneath = beneath & MAKES_FOUR != 0
    if not timely:
        side.pairs_by_threats += (pairs != 0) & (beneath & WINS != 0) | pairs_beneath & (word & WINS != 0)
    if buried:
        side.buried_pairs[timely][kind] += pairs
        return
    side.pairs[min(gap, 2)][kind] += pairs
    side.crossing_pairs[kind] += pairs > 1
    side.stacked_pairs += (pairs != 0) & pairs_beneath
    side.singles[kind] += singles
    side.playable_singles += singles * (gap == 0)
