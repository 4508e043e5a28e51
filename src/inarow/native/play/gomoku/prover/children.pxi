# A node's children in the prover: some of the attacker's moves, and every move of the defender that may hold.

cdef int list_attacks(ProverState* search, Child* children, Pair model, Numbers* outcome) noexcept nogil:
    # The children, or else none and the outcome.
    cdef PatternBoard* board = &search.board
    cdef int[MOST_POINTS] points
    cdef uint32_t threats = all_threats(board)
    cdef int index, made, count = NO_THREAT, kept = 0
    cdef int left = search.last_ply - board.ply
    cdef int wanted = FOURS | THREES | CLOSED_THREES if search.kind >= BY_THREES and left >= 5 else FOURS
    if threats & FIVES:
        list_points(board, board.side, FIVES, points)
        return proven(outcome, 1, points[0])
    if left < 3:
        return disproven(outcome)
    if is_in_time(search, made := quick_vcf(board, threats, points)):
        return proven(outcome, made, points[0])
    if threats >> 16 & FIVES:
        count, wanted = list_blocks(board, points), 0  # A three may still stand from before.
    elif threats >> 16 & TWO_FOURS:
        count = list_defences(board, points)
    if wanted and search.kind == BY_NETWORK:
        return list_guided_attacks(search, points, count, children, model, outcome)
    if search.kind == BY_VCF_THREATS:
        count, wanted = list_twos(board, points) if count == NO_THREAT else count, 0
    elif count == NO_THREAT:
        count = list_points(board, board.side, wanted, points)
    for index in range(count):
        made = threats_at(board, points[index], board.side)
        if (made & wanted or not wanted) and is_legal(board, points[index]):
            children[kept] = child_at(search, points[index], first_proof_number(made), 1)
            kept += 1
    return kept or disproven(outcome)


cdef inline int list_guided_attacks(
    ProverState* search, int* points, int count, Child* children, Pair model, Numbers* outcome
) noexcept nogil:
    # Among the points, or with NO_THREAT among all.
    cdef Entry hint
    cdef bint has_hint = find_hint(search, &hint)
    if has_hint and hint.value > MAX_ESTIMATE and is_in_time(search, WIN - hint.value - search.board.ply):
        return proven(outcome, WIN - hint.value - search.board.ply, hint.point)
    count = list_candidates(search, points) if count == NO_THREAT else count
    count = list_attempts(search, points, count, children, model)
    if has_hint and hint.depth >= LEAST_HINT_DEPTH and hint.value >= LEAST_HINT_VALUE:
        count = follow_hint(search, children, count, hint.point)
    return count or disproven(outcome)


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


cdef int list_replies(
    ProverState* search, Child* children, Pair model, Numbers* outcome, bint* complete
) noexcept nogil:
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
        if count == NO_THREAT and search.kind == BY_NETWORK:
            count, complete[0] = list_candidates(search, points), False
        elif count == NO_THREAT and threatens_by_fouls(board):
            count = list_all(board, points)
        elif count == NO_THREAT and search.kind == BY_VCF_THREATS:
            count, complete[0] = list_vcf_defences(search, points) or NO_THREAT, False
        if count == NO_THREAT or not is_in_time(search, plies) or quick_vcf(board, threats, &index):
            return disproven(outcome)
        if count and search.kind == BY_NETWORK:
            return list_resistance(search, points, count, children, model, complete[0])
    if not count:
        return proven(outcome, plies, NO_POINT) if has_legal_move(board) else disproven(outcome)
    for index in range(count):
        children[index] = child_at(search, points[index], 1, 1)
    return count


cdef bint threatens_by_fouls(PatternBoard* board) noexcept nogil:
    # Would the opponent win in three plies after a pass, in a way that `list_defences` leaves to a search?
    cdef int[MOST_POINTS] points
    cdef Vcf no_more_fours = Vcf(0, NO_POINT)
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


cdef inline Child child_at(const ProverState* search, int point, int64_t proof, int disproof) noexcept nogil:
    # With the table's numbers, or else with these.
    cdef Child child = Child(Numbers([proof, disproof], 0, NO_POINT), point, WHOLE_WEIGHT)
    find_numbers(search.table, key_with(&search.board, point), &child.numbers)
    return child
