# What the network for gravity is shown. Such games turn on who runs out of moves, so it is told what each
# side holds in which rows.
#
# If the other columns fill up, parity says who gets each cell of the last one, and a threat on a side's own
# cell is timely: the opponent must in the end play beneath it. It also keeps the cells from beneath it up out
# of play. In a ruling row those are odd in number, which turns the parity of every other column. The ruler is
# the side that owns those rows: the first player in Connect Four. In these terms one network fits every size.
#
# A role is 1 for the ruler, and a kind of row is 1 for a ruling one. A cell's gap is the vacant cells beneath
# it. Its cover is 0, or 1 above a threat, or 2 above a timely one. A pair is a line that lacks two stones.

cdef enum:
    # Where the features of each sort begin.
    AT_COLUMNS = 0  # long lines, room, distance from the side
    AT_LANDINGS = AT_COLUMNS + 2 * 9 * 4  # role, the score of the playable cell
    AT_SINGLES = AT_LANDINGS + 2 * 16  # place, each role's lines that lack three
    AT_THREATS = AT_SINGLES + 36 * 25  # place, whose, on top of another
    AT_STACKS = AT_THREATS + 36 * 6  # each role's pairs or threat there and beneath, gap, kind
    AT_PAIRS = AT_STACKS + 16 * 9 * 4  # role, the place of one vacant cell, that of the other
    AT_TOWERS = AT_PAIRS + 2 * 36 * 16  # role, the kind of a vertical pair's lower cell
    FEATURES = 3000

    COLUMN_BITS = 5
    MOST_FEATURES = 3 * MAX_SIDE + 3 * MAX_CELLS + 4 * MAX_LINES
    OUT_OF_PLAY = 255


cdef struct Survey:
    int features[MOST_FEATURES]  # each with its column in the low bits
    uint8_t places[MAX_CELLS]  # of the pairs' vacant cells: gap, cover and kind, or OUT_OF_PLAY
    uint8_t rough_places[MAX_CELLS]  # the same in less detail


cdef inline int take_survey(const LineBoard* board, Survey* survey) noexcept nogil:
    # Lists the features, and counts them.
    cdef int ruler = board.shape.cells & 1, column, role
    cdef int first = FEATURES * (board.ply & 1 == ruler) << COLUMN_BITS
    cdef int* end = survey.features
    memset(survey.places, OUT_OF_PLAY, board.shape.cells)
    for column in range(board.shape.width):
        if board.landing[column] >= 0:
            end = survey_column(board, board.landing[column], ruler, survey, end, first + column)
    for role in range(2):
        end = survey_pairs(board, 1 ^ role ^ ruler, role, survey, end, first)
    return end - survey.features


cdef inline int* noted(int* end, int tag, int feature, bint is_there) noexcept nogil:
    end[0] = tag + (feature << COLUMN_BITS)
    return end + is_there


cdef inline int* survey_column(
    const LineBoard* board, int cell, int ruler, Survey* survey, int* end, int tag
) noexcept nogil:
    # From its playable cell upwards. A set of threats has a bit for each role.
    cdef int gap = 0, cover = 0, beneath = 0, stack_beneath = 0, threats, kind, place, singles, stack
    cdef int width = board.shape.width, side = min(board.columns[cell], width - 1 - board.columns[cell], 3)
    cdef uint32_t rulers = board.words[ruler][cell], others = board.words[1 - ruler][cell]
    cdef int room = board.rows[cell] if board.rows[cell] < 8 else 6 + (board.rows[cell] & 1)
    end = noted(end, tag, AT_COLUMNS + ((board.shape.k > 4) * 9 + room) * 4 + side, True)
    end = noted(end, tag, AT_LANDINGS + min(<int>(others >> SCORE_SHIFT + 5), 15), True)
    end = noted(end, tag, AT_LANDINGS + 16 + min(<int>(rulers >> SCORE_SHIFT + 5), 15), True)
    while cell >= 0:
        rulers, others, kind = board.words[ruler][cell], board.words[1 - ruler][cell], board.rows[cell] & 1
        place, singles = (min(gap, 5) * 3 + cover) * 2 + kind, 5 * singles_of(rulers) + singles_of(others)
        end = noted(end, tag, AT_SINGLES + 25 * place + singles, singles != 0)
        if not (rulers | others) & (WINS | MAKES_FOUR):
            cell, gap, beneath, stack_beneath = cell - width, gap + 1, 0, 0
            continue
        survey.places[cell], survey.rough_places[cell] = place, (min(gap, 3) * 2 + (cover > 0)) * 2 + kind
        stack = 4 * strength_of(rulers) + strength_of(others)
        end = noted(end, tag, AT_STACKS + ((9 * stack + stack_beneath) * 2 + (gap > 1)) * 2 + kind, True)
        stack_beneath = 3 * ((stack >> 2) + 1 >> 1) + ((stack & 3) + 1 >> 1)
        threats = ((others & WINS) != 0) | ((rulers & WINS) != 0) << 1
        if threats:
            end = noted(end, tag, AT_THREATS + 6 * place + 2 * (threats - 1) + (threats & beneath != 0), True)
            # Play comes no higher than stacked threats, or than a cell that wins for whoever gets it.
            if threats & beneath or (threats == 3 and not beneath):
                break
            threats *= not beneath  # The opponent's threat just beneath one comes first.
            if threats:
                cover = max(cover, 1 + (threats >> 1 == kind))
        cell, gap, beneath = cell - width, gap + 1, threats
    return end


cdef inline int singles_of(uint32_t word) noexcept nogil:
    return 0x44433210U >> 4 * min(<int>word >> 12 & 63, 7) & 15


cdef inline int strength_of(uint32_t word) noexcept nogil:
    # The pairs through a cell, up to two, or 3 for a threat.
    return max(min(<int>word >> 6 & 63, 2), 3 * (word & WINS != 0))


cdef inline int* survey_pairs(
    const LineBoard* board, int side, int role, Survey* survey, int* end, int tag
) noexcept nogil:
    cdef int index, line, stride, cell, low, high
    cdef uint64_t pairs
    cdef uint32_t vacant
    for index in range(board.lines.count + 63 >> 6):
        pairs = board.pairs[side][index]
        while pairs:
            line, pairs, vacant = 64 * index + lowest_bit(pairs), pairs & pairs - 1, 0
            low, stride = board.lines.line[line].start, board.lines.line[line].stride
            for cell in range(board.shape.k):
                vacant |= board.vacant[low + cell * stride] & 1u << cell
            low, high = low + highest_bit(vacant) * stride, low + lowest_bit(vacant) * stride
            if survey.places[low] == OUT_OF_PLAY or survey.places[high] == OUT_OF_PLAY:
                continue
            if stride == board.shape.width:
                end = noted(end, tag + board.columns[low], AT_TOWERS + 2 * role + (board.rows[low] & 1), True)
                continue
            end = noted(end, tag + board.columns[low], pair_feature(survey, role, low, high), True)
            end = noted(end, tag + board.columns[high], pair_feature(survey, role, high, low), True)
    return end


cdef inline int pair_feature(const Survey* survey, int role, int cell, int other) noexcept nogil:
    return AT_PAIRS + (36 * role + survey.places[cell]) * 16 + survey.rough_places[other]
