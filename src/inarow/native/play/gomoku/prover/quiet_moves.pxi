# After a quiet move every reply must be refuted, and there are hundreds. Most change nothing.
#
# The defender first passes. If the attacker then wins by threats, that proof has a *relevance zone*
# (Thomsen): the points on which one more stone of the defender could matter to it. A reply outside the zone
# loses to the same proof. Against a reply inside it the proof is replayed, which mostly works too (Kawano's
# simulation). Only the replies that are left need a search.

cdef enum:
    MOST_SYMMETRIC_STONES = 6  # A position with more is hardly ever its own mirror image.
    REPLAY_NODES = 2000  # the most for the proof after a pass, and for each use of it


cdef struct Zone:
    uint32_t rows[STRIDE]


cdef int list_candidates(ProverState* search, int* points) noexcept nogil:
    # The moves that the network compares, where nothing is threatened.
    cdef PatternBoard* board = &search.board
    if board.ply == 0:
        points[0] = point_of(board, board.height // 2 * board.width + board.width // 2)
        return 1
    return drop_images(search, points, list_near(board, True, points) or list_all(board, points))


cdef int drop_images(const ProverState* search, int* points, int count) noexcept nogil:
    # Keeps the first of the moves that a symmetry of the position makes equal. Every rule is symmetric.
    cdef const PatternBoard* board = &search.board
    cdef const uint16_t* image
    cdef int symmetry, index, kept
    for symmetry in range(1, search.shape.symmetries if board.ply <= MOST_SYMMETRIC_STONES else 0):
        image = search.shape.image[symmetry]
        kept = 0
        if is_symmetric(board, image):
            for index in range(count):
                points[kept] = points[index]
                kept += image[cell_at(board, points[index])] >= cell_at(board, points[index])
            count = kept
    return count


cdef bint is_symmetric(const PatternBoard* board, const uint16_t* image) noexcept nogil:
    cdef int[MOST_SYMMETRIC_STONES] stones
    cdef int colour, row, index, count, point
    for colour in range(2):
        count = 0
        for row in range(MARGIN, MARGIN + board.height):
            count = append_row(stones, count, row, board.stones[colour][row])
        for index in range(count):
            point = point_of(board, image[cell_at(board, stones[index])])
            if not board.stones[colour][point >> 5] >> (point & 31) & 1:
                return False
    return True


cdef int list_vcf_defences(ProverState* search, int* points) noexcept nogil:
    # The likeliest replies: those in the zone of the VCF that the attacker would have after a pass, if any.
    cdef PatternBoard* board = &search.board
    cdef Zone zone
    memset(&zone, 0, sizeof(Zone))
    search.budget = REPLAY_NODES
    pass_turn(board)
    if quick_vcf(board, all_threats(board), points):
        mark_attack(search, &zone)
    pass_turn(board)
    return list_legal(board, zone.rows, points)


cdef int add_other_replies(ProverState* search, Child* children, int count) noexcept nogil:
    # Every legal move joins the children, though one stands for all that are outside the zone.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef Zone listed, zone
    cdef Numbers numbers
    cdef int index, point, plies, zone_plies
    cdef bint has_outsider = False
    memset(&listed, 0, sizeof(Zone))
    for index in range(count):
        mark(&listed, children[index].point)
    pass_turn(board)
    cdef Pair passed = key_of(board)
    zone_plies = prove_after_pass(search, children + count, &zone)
    pass_turn(board)
    for index in range(drop_images(search, points, list_all(board, points))):
        point = points[index]
        if is_marked(&listed, point):
            continue
        if zone_plies and is_in_time(search, 1 + zone_plies) and not is_marked(&zone, point):
            if not has_outsider:
                children[count], has_outsider = child_at(search, point, 1, 1), True
                proven(&children[count].numbers, zone_plies, NO_POINT)
                count += 1
            continue
        children[count] = child_at(search, point, 1, 1)
        children[count].weight = WHOLE_WEIGHT // 8  # With the favourites refuted, these hardly matter.
        if not find_numbers(search.table, key_with(board, point), &numbers):
            play(board, point)
            search.budget = REPLAY_NODES
            if plies := replay_attack(search, passed, passed):
                proven(&children[count].numbers, plies, NO_POINT)
            else:
                children[count].numbers = df_pn(search, children + count + 1, NO_MODEL, 1, 1)
            take_back(board, point)
        count += 1
    return count


cdef int prove_after_pass(ProverState* search, Child* children, Zone* zone) noexcept nogil:
    # The plies in which the attacker, to move, wins despite one more stone outside the zone. Otherwise 0.
    cdef uint64_t last_node = search.last_node
    if not search.passes:  # It runs to its end even when a turn is over, or every reply would need a search.
        search.last_node = search.counters.nodes + REPLAY_NODES
    search.passes += 1
    df_pn(search, children, NO_MODEL, ENDLESS, ENDLESS)
    search.last_node, search.passes, search.budget = last_node, search.passes - 1, REPLAY_NODES
    memset(zone, 0, sizeof(Zone))
    # White's proofs in renju may rest on a forbidden point, which a black stone almost anywhere can change.
    return 0 if search.board.classes.renju and search.attacker == WHITE else mark_attack(search, zone)


cdef int mark_attack(ProverState* search, Zone* zone) noexcept nogil:
    # Follows the table's proof, and returns its plies, or 0 if it is not there or needs a quiet move.
    # The attacker's own points must stay empty.
    cdef PatternBoard* board = &search.board
    cdef uint32_t threats = all_threats(board)
    cdef Numbers known
    if threats & FIVES:
        mark_threats(board, board.side, FIVES, zone)
        return 1
    if not quick_vcf(board, threats, &known.point):
        if not find_proof(search.table, key_of(board), &known):
            return 0
    if not board.vacant[known.point] or not is_legal(board, known.point):
        return 0
    if board.classes.renju and threats_at(board, known.point, board.side) & TWO_THREES:
        return 0  # One of the threes is false, and a white stone elsewhere could make it true.
    mark(zone, known.point)
    play(board, known.point)
    cdef int plies = mark_defence(search, zone)
    take_back(board, known.point)
    return plies and plies + 1


cdef int mark_defence(ProverState* search, Zone* zone) noexcept nogil:
    # An extra stone leaves the defender with the same replies, unless it touches the attacker's threat or
    # makes a counter-threat: against a four, a four; against a three, a four or a line that can become one.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef int index, row, plies, longest, count = list_forced_replies(search, points, &longest)
    if count == NO_THREAT:
        return 0
    mark_threats(board, 1 - board.side, FIVES if longest == 2 else TWO_FOURS, zone)
    cdef int counters = FOURS if longest == 2 else FOURS | THREES | CLOSED_THREES
    for row in range(MARGIN, MARGIN + board.height):
        zone.rows[row] |= row_making(board, row, board.side, counters)
    for index in range(count):
        play(board, points[index])
        plies = mark_attack(search, zone)
        take_back(board, points[index])
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest


cdef void mark_threats(const PatternBoard* board, int colour, int threats, Zone* zone) noexcept nogil:
    # The points that make these threats, and those on which a stone would weaken them. In caro two stones may
    # do that where neither does alone, so there it takes the whole line.
    cdef int[MOST_POINTS] points
    cdef int index, direction, steps, held, left, point
    for index in range(list_points(board, colour, threats, points)):
        mark(zone, points[index])
        for direction in range(4):
            held = line_class(board, points[index], direction, colour)
            for steps in range(-REACH, REACH + 1 if held >= FOUR else -REACH):
                point = points[index] + steps * STEPS[direction]
                if steps and board.vacant[point]:
                    left = class_if(board, points[index], direction, colour, steps, 1 - colour)
                    if left < held or board.classes.caro:
                        mark(zone, point)


cdef int replay_attack(ProverState* search, Pair model, Pair earlier) noexcept nogil:
    # The plies in which the attacker wins by the moves that are proven to win the position `model`, or 0.
    # Every reply is tried, so the two need not be alike. `earlier` is the model before its last move.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_BLOCKS] blocks
    cdef uint32_t threats = all_threats(board)
    cdef Numbers known
    cdef int plies, point
    if threats & FIVES:
        return 1
    if find_proof(search.table, key_of(board), &known):
        return known.plies
    if is_in_time(search, plies := quick_vcf(board, threats, &point)):
        return plies
    if find_proof(search.table, model, &known):
        point, model = known.point, key_after(model, board.side, known.point)
    elif threats >> 16 & FIVES and list_blocks(board, blocks):  # A new four only delays the win, with luck.
        point, model = blocks[0], earlier
    else:
        return 0
    if not board.vacant[point] or not is_legal(board, point):
        return 0
    play(board, point)
    plies = replay_defence(search, model)
    take_back(board, point)
    if plies:
        proven(&known, plies + 1, point)
        store_numbers(search.table, key_of(board), known, 0)
    return plies and plies + 1


cdef int replay_defence(ProverState* search, Pair model) noexcept nogil:
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef int index, plies, longest, count = list_forced_replies(search, points, &longest)
    if count == NO_THREAT:
        return 0
    for index in range(count):
        play(board, points[index])
        plies = replay_attack(search, key_after(model, 1 - board.side, points[index]), model)
        take_back(board, points[index])
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest


cdef int list_forced_replies(ProverState* search, int* points, int* plies) noexcept nogil:
    # The replies to a four or a three, and the plies in which any other loses. NO_THREAT if there is neither,
    # if the defender wins or draws first, or if the replay has used up its nodes.
    cdef PatternBoard* board = &search.board
    cdef uint32_t threats = all_threats(board)
    cdef int count = NO_THREAT
    search.budget -= 1
    if tick(search.counters) or search.budget < 0 or threats & FIVES:
        return NO_THREAT
    if threats >> 16 & FIVES:
        count, plies[0] = list_blocks(board, points), 2
    elif threats >> 16 & TWO_FOURS:
        count, plies[0] = list_defences(board, points), 4
    if count == NO_THREAT or not is_in_time(search, plies[0]):
        return NO_THREAT
    return count if count or has_legal_move(board) else NO_THREAT


cdef inline void mark(Zone* zone, int point) noexcept nogil:
    zone.rows[point >> 5] |= 1U << (point & 31)


cdef inline bint is_marked(const Zone* zone, int point) noexcept nogil:
    return zone.rows[point >> 5] >> (point & 31) & 1
