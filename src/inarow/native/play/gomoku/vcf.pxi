# A quick search for a victory by continuous fours (VCF), cheap enough for every node. What it finds is a
# proof, but it tries only fours that lead to another, each in line with the one before.

cdef enum:
    QUICK_FOURS = 24  # the most that one search plays
    LISTED_FOURS = 64  # the most that it looks at in one position, which keeps its frames small


cdef struct Vcf:
    int budget
    int point  # the first move of the latest win found


cdef inline int quick_vcf(PatternBoard* board, uint32_t threats, int* point) noexcept nogil:
    # The plies in which the mover wins by this point, or 0. It has no five to make. `threats` are its own
    # `all_threats`.
    cdef Vcf vcf = Vcf(QUICK_FOURS, NO_POINT)
    cdef int plies = vcf_attack(board, threats, NO_POINT, &vcf) if threats & FOURS else 0
    point[0] = vcf.point
    return plies


cdef int vcf_attack(PatternBoard* board, uint32_t threats, int last, Vcf* vcf) noexcept nogil:
    cdef int[LISTED_FOURS] points
    cdef int index, point, plies, side = board.side
    cdef bint forced = threats >> 16 & FIVES != 0
    cdef int count = list_blocks(board, points) if forced else list_fours(board, points)
    if threats & TWO_FOURS and not forced:
        for index in range(count):
            point = points[index]
            if threats_at(board, point, side) & TWO_FOURS and surely_wins_in_three(board, point, side):
                vcf.point = point
                return 3
    for index in range(count):
        point = points[index]
        if not threats_at(board, point, side) & FOURS or not (forced or leads_on(board, point, last)):
            continue
        if vcf.budget > 0 and is_legal(board, point):
            vcf.budget -= 1
            play(board, point)
            plies = vcf_defend(board, point, vcf)
            take_back(board, point)
            if plies:
                vcf.point = point
                return plies + 1
    return 0


cdef inline int list_fours(const PatternBoard* board, int* points) noexcept nogil:
    cdef int row, count = 0
    for row in range(MARGIN, MARGIN + board.height):
        if count + board.width <= LISTED_FOURS:
            count = append_row(points, count, row, row_making(board, row, board.side, FOURS))
    return count


cdef inline int vcf_defend(PatternBoard* board, int four, Vcf* vcf) noexcept nogil:
    # The plies in which the mover loses, or 0.
    cdef int[MOST_BLOCKS] points
    cdef int index, plies, longest = 2
    cdef uint32_t threats = all_threats(board)
    if threats & FIVES or not threats >> 16 & FIVES:
        return 0
    cdef int count = list_blocks(board, points)
    for index in range(count):
        play(board, points[index])
        threats = all_threats(board)
        plies = 1 if threats & FIVES else vcf_attack(board, threats, four, vcf) if threats & FOURS else 0
        take_back(board, points[index])
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest if count or has_legal_move(board) else 0


cdef inline bint leads_on(const PatternBoard* board, int point, int last) noexcept nogil:
    cdef int across = abs((point & 31) - (last & 31)), down = abs((point >> 5) - (last >> 5))
    if last != NO_POINT and (max(across, down) > 4 or (across and down and across != down)):
        return False
    if threats_at(board, point, board.side) & (TWO_FOURS | THREES | CLOSED_THREES):
        return True
    return board.classes.renju and board.side == WHITE and may_trap(board, point)


cdef bint may_trap(const PatternBoard* board, int four) noexcept nogil:
    # Might black's block of this four be forbidden?
    cdef int direction, steps, point
    for direction in range(4):
        if line_class(board, four, direction, WHITE) == FOUR:
            for steps in range(-4, 5):
                point = four + steps * STEPS[direction]
                if board.vacant[point] & board.threats[point] & SUSPECT:
                    return True
    return False
