# Any win by fours (VCF), or by other threats too (VCT), by depth-first proof-number search (df-pn, Nagai).
#
# The attacker tries only threats, and the defender every move that is not proven to lose. So a proof is a
# win, and a disproof says that there is no win by threats. Sums of numbers would count transpositions many
# times over, so a node takes the largest, plus one for each other open child (Ueda's weak proof numbers).
#
# A bucket of its table is four entries, each the key's second word and
#
#     | work: 15 | plies: 9 | disproof number: 20 | proof number: 20 |

cdef enum:
    ENDLESS = (1 << 20) - 1
    ATTACKER = 0
    DEFENDER = 1

    # The attacker's threats. Each kind includes those before it.
    BY_FOURS = 0
    BY_THREES = 1
    BY_QUIET_MOVES = 2  # that threaten a VCF


cdef struct Numbers:
    int to_win[2]  # by role: the proof number and the disproof number
    int plies  # of a proof: the most that the win takes
    int point  # of a proof: the attacker's move, or the defender's longest


cdef struct Child:
    Numbers numbers
    int point


cdef struct ThreatState:
    PatternBoard board
    uint64_t* words
    uint64_t mask
    Counters* counters
    uint64_t last_node  # It gives up there.
    int attacker
    int kind  # of threats
    Child children[MOST_POINTS * (MOST_POINTS + 1) >> 1]  # a stack


cdef Numbers df_pn(ThreatState* search, Child* children, int proof_limit, int disproof_limit) noexcept nogil:
    # Searches until one of the node's numbers reaches its limit. Nobody has won.
    cdef PatternBoard* board = &search.board
    cdef Numbers numbers
    cdef uint64_t start = search.counters.nodes
    cdef int role = board.side != search.attacker, best, second, count
    cdef int[2] limits = [proof_limit, disproof_limit], passed
    cdef bint complete = True
    tick(search.counters)
    if role == ATTACKER:
        count = list_attacks(search, children, &numbers)
    else:
        count = list_replies(search, children, &numbers, &complete)
    while count:
        best = combine(children, count, role, &numbers, &second)
        if not complete and numbers.to_win[ATTACKER] == 0:
            count, complete = add_other_replies(search, children, count), True
            continue
        if numbers.to_win[0] >= proof_limit or numbers.to_win[1] >= disproof_limit or gave_up(search):
            break
        # The best child goes on until it is well behind the second (Pawlewicz and Lew's 1 + epsilon).
        passed[role] = min(limits[role], second + second // 4 + 1)
        passed[1 - role] = limits[1 - role] - numbers.to_win[1 - role]
        passed[1 - role] += children[best].numbers.to_win[1 - role]
        play(board, children[best].point)
        children[best].numbers = df_pn(search, children + count, passed[0], passed[1])
        take_back(board, children[best].point)
    store_numbers(search, numbers, highest_bit(search.counters.nodes - start))
    return numbers


cdef inline bint gave_up(const ThreatState* search) noexcept nogil:
    return search.counters.aborted or search.counters.nodes > search.last_node


cdef int combine(const Child* children, int count, int role, Numbers* node, int* second) noexcept nogil:
    # Sets the node's numbers, and gives the child that is nearest to a win for the mover.
    cdef int index, number, best = 0, largest = 0, others = -1, longest = 0
    second[0] = ENDLESS
    for index in range(count):
        number = children[index].numbers.to_win[role]
        if index and number < children[best].numbers.to_win[role]:
            best, second[0] = index, children[best].numbers.to_win[role]
        elif index:
            second[0] = min(second[0], number)
        number = children[index].numbers.to_win[1 - role]
        largest, others = max(largest, number), others + (number != 0)
        longest = index if children[index].numbers.plies > children[longest].numbers.plies else longest
    node.to_win[role] = children[best].numbers.to_win[role]
    node.to_win[1 - role] = min(largest + others, ENDLESS - 1) if 0 < largest < ENDLESS else largest
    index = best if role == ATTACKER else longest
    node.plies, node.point = children[index].numbers.plies + 1, children[index].point
    return best


cdef int list_attacks(ThreatState* search, Child* children, Numbers* outcome) noexcept nogil:
    # The children, or else none and the outcome.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef uint32_t threats = all_threats(board)
    cdef int index, made, count = NO_THREAT, kept = 0
    cdef int wanted = FOURS | THREES | CLOSED_THREES if search.kind >= BY_THREES else FOURS
    if threats & FIVES:
        list_points(board, board.side, FIVES, points)
        return proven(outcome, 1, points[0])
    if made := quick_vcf(board, threats, points):
        return proven(outcome, made, points[0])
    if threats >> 16 & FIVES:
        count, wanted = list_blocks(board, points), 0  # A three may still stand from before.
    elif threats >> 16 & TWO_FOURS:
        count = list_defences(board, points)
        wanted = 0 if search.kind == BY_QUIET_MOVES and count != NO_THREAT else wanted
    if count == NO_THREAT:
        if search.kind == BY_QUIET_MOVES:
            count, wanted = list_twos(board, points), 0
        else:
            count = list_points(board, board.side, wanted, points)
    for index in range(count):
        made = threats_at(board, points[index], board.side)
        if (made & wanted or not wanted) and is_legal(board, points[index]):
            children[kept] = child_at(search, points[index], first_proof_number(made), 1)
            kept += 1
    return kept or disproven(outcome)


cdef int list_twos(PatternBoard* board, int* points) noexcept nogil:
    # The legal moves that make a two or better in some line.
    cdef int index, direction, best, count = 0
    for index in range(list_near(board, True, points)):
        points[count], best = points[index], NOTHING
        for direction in range(4):
            best = max(best, line_class(board, points[index], direction, board.side))
        count += best >= TWO
    return count


cdef inline int first_proof_number(int made) noexcept nogil:
    # A threat that also prepares another is likelier to lead somewhere.
    cdef int lines = (made & FOURS) // 0x8 + (made & THREES) // 0x80 + (made & CLOSED_THREES) // 0x400
    if not lines:
        return 10
    return (1 if made & FOURS else 2 if made & THREES else 4) + 2 * (lines < 2)


cdef int list_replies(ThreatState* search, Child* children, Numbers* outcome, bint* complete) noexcept nogil:
    # As `list_attacks`. Against a quiet move it lists only the likeliest, which is not `complete`.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef uint32_t threats = all_threats(board)
    cdef int index, count, plies = 2
    if threats & FIVES:
        return disproven(outcome)
    if threats >> 16 & FIVES:
        count = list_blocks(board, points)
    elif search.kind == BY_FOURS:
        return disproven(outcome)
    else:
        count, plies = list_defences(board, points) if threats >> 16 & TWO_FOURS else NO_THREAT, 4
        if count == NO_THREAT and threatens_by_fouls(board):
            count = list_all(board, points)
        elif count == NO_THREAT and search.kind == BY_QUIET_MOVES:
            count, complete[0] = list_vcf_defences(board, points) or NO_THREAT, False
        if count == NO_THREAT or quick_vcf(board, threats, &index):
            return disproven(outcome)
    if not count:
        return proven(outcome, plies, NO_POINT) if has_legal_move(board) else disproven(outcome)
    for index in range(count):
        children[index] = child_at(search, points[index], 1, 1)
    return count


cdef int add_other_replies(ThreatState* search, Child* children, int count) noexcept nogil:
    # Every legal move joins the children. Nearly all leave the VCF as it was, and are proven here and now.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef int index, plies, point
    cdef uint32_t threats
    for index in range(list_all(board, points)):
        if not is_among(children, count, points[index]):
            children[count] = child_at(search, points[index], 1, 1)
            play(board, points[index])
            threats = all_threats(board)
            if plies := 1 if threats & FIVES else wider_vcf(board, threats, &point):
                proven(&children[count].numbers, plies, NO_POINT)
            take_back(board, points[index])
            count += 1
    search.counters.nodes += count
    return count


cdef inline bint is_among(const Child* children, int count, int point) noexcept nogil:
    cdef int index
    for index in range(count):
        if children[index].point == point:
            return True
    return False


cdef bint threatens_by_fouls(PatternBoard* board) noexcept nogil:
    # Would the opponent win in three plies after a pass, in a way that `list_defences` leaves to a search?
    cdef int[MOST_POINTS] points
    cdef Vcf no_more_fours = Vcf(0, 0, 0, NO_POINT)
    cdef int index, four
    cdef bint wins = False
    if not board.classes.renju:
        return False
    pass_turn(board)
    for index in range(list_points(board, board.side, FOURS, points)):
        four = points[index]
        if threats_at(board, four, board.side) & TWO_FOURS or (board.side == WHITE and may_trap(board, four)):
            if not wins and is_legal(board, four):
                play(board, four)
                wins = vcf_defend(board, four, &no_more_fours) == 2
                take_back(board, four)
    pass_turn(board)
    return wins


cdef inline int proven(Numbers* outcome, int plies, int point) noexcept nogil:
    outcome.to_win[ATTACKER], outcome.to_win[DEFENDER] = 0, ENDLESS
    outcome.plies, outcome.point = plies, point
    return 0


cdef inline int disproven(Numbers* outcome) noexcept nogil:
    outcome.to_win[ATTACKER], outcome.to_win[DEFENDER] = ENDLESS, 0
    outcome.plies, outcome.point = 0, NO_POINT
    return 0


cdef inline Child child_at(const ThreatState* search, int point, int proof, int disproof) noexcept nogil:
    # With the table's numbers, or else with these.
    cdef const PatternBoard* board = &search.board
    cdef uint64_t word, check = key_after(board, point, 1)
    cdef const uint64_t* bucket = search.words + (key_after(board, point, 0) & search.mask) * BUCKET_WORDS
    cdef Child child
    cdef int slot
    word = <uint64_t>disproof << 20 | proof
    for slot in range(4):
        word = bucket[2 * slot + 1] if bucket[2 * slot] == check else word
    child.numbers.to_win[ATTACKER], child.numbers.to_win[DEFENDER] = word & ENDLESS, word >> 20 & ENDLESS
    child.point, child.numbers.plies = point, word >> 40 & 511
    return child


cdef inline uint64_t key_after(const PatternBoard* board, int point, int word) noexcept nogil:
    return board.key[word] ^ STONE_KEYS[board.side][point][word] ^ STONE_KEYS[0][NO_POINT][word]


cdef inline void store_numbers(ThreatState* search, Numbers numbers, uint64_t work) noexcept nogil:
    # In place of the position's own entry, or else of the one that took the least work.
    cdef uint64_t* bucket = search.words + (search.board.key[0] & search.mask) * BUCKET_WORDS
    cdef int slot, victim = 0
    for slot in range(4):
        if bucket[2 * slot] == search.board.key[1]:
            victim, work = slot, max(work, bucket[2 * slot + 1] >> 49)
            break
        victim = slot if bucket[2 * slot + 1] < bucket[2 * victim + 1] else victim
    bucket[2 * victim] = search.board.key[1]
    work = work << 9 | numbers.plies & 511
    bucket[2 * victim + 1] = (work << 20 | numbers.to_win[DEFENDER]) << 20 | numbers.to_win[ATTACKER]
