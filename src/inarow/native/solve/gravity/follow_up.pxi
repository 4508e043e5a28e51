# Draws by pure follow-up, for lines of five or more.
#
# The follower has just made a safe move. From now on it plays on top of each of the leader's stones. Only
# when the leader fills a column does it have a free move, which "turns" the column that it is played in.
# So the leader never takes one cell and then the next above, which an upright line would need, as it has no
# win in one. The rules below meet its other lines. If they meet them all, the leader cannot win.
#
# A column is odd or even by its number of empty cells, which a follow-up leaves as it is. A column's answers
# are its second, fourth and so on empty cells from below. The follower gets them until it turns that column.

cdef enum:
    MOST_TWINNED = 32  # lines
    TWINNING_TRIES = 40


cdef struct FollowUp:
    lanes answers
    lanes odd_answers  # those of the odd columns
    lanes unmet[SLANTS]  # the first cells of the leader's lines that only twins could meet


cdef inline FollowUp follow_up(const Masks* masks, const Sequel* after, bint even) noexcept nogil:
    cdef FollowUp plan
    cdef lanes rows = spread(masks.claim_rows), odd_columns = cells_above(masks, rows & after.playable)
    plan.answers = (rows ^ odd_columns) & after.empty & ~after.playable
    plan.odd_answers = plan.answers & odd_columns
    cdef lanes exposed = spread(masks.board) & ~(after.own | above_threats(after))
    if even:
        exposed &= ~even_claims(masks, &plan, after)
    cdef int slant, step
    for slant in range(SLANTS):
        step = step_of(masks, slant)
        plan.unmet[slant] = runs(masks, exposed, step) & ~before(masks, after, step)
    return plan


cdef inline lanes before(const Masks* masks, const Sequel* after, int step) noexcept nogil:
    # Allis's before. If the leader gets a cell that is not playable yet, the follower has the one below. So a
    # line that runs directly above all the empty cells of one of the follower's is completed too late.
    #
    # Returns where such lines start: above each open line of the follower's, and further along for as long as
    # the cells left behind are its stones.
    cdef lanes found = runs(masks, after.own | after.empty, step) << 1, left = found, right = found
    cdef lanes own_first = after.own << 1, own_last = own_first
    for _ in range(k_of(masks) - 1):
        own_last = own_last >> step
    for _ in range(k_of(masks) - 2):
        left, right = (left & own_last) >> step, (right & own_first) << step
        found |= left | right
    return found


cdef inline lanes above_threats(const Sequel* after) noexcept nogil:
    # `before`, for the follower's lines with one empty cell, whichever way they run.
    return after.threats << 1


cdef inline lanes even_claims(const Masks* masks, const FollowUp* plan, const Sequel* after) noexcept nogil:
    # With an even number of empty cells, a free move always finds an odd column to turn. So the follower gets
    # the answers of the even columns. If one is its threat, the cells above that are never played.
    cdef lanes claimed = plan.answers ^ plan.odd_answers
    return claimed | cells_above(masks, claimed & after.threats)


cdef inline unsigned follow_up_holds(
    const Masks* masks, const Sequel* after, bint even, unsigned present
) noexcept nogil:
    # The lowest bit of the result, if it has any, is a lane in which the leader cannot win.
    cdef FollowUp plan = follow_up(masks, after, even)
    cdef lanes hopeless = spread(0)
    cdef int slant
    for slant in range(SLANTS):
        hopeless |= plan.unmet[slant] & runs(masks, ~plan.odd_answers, step_of(masks, slant))
    present &= empty_lanes(hopeless)
    while present and not twins_meet_all(masks, &plan, lowest_bit(present), even):
        present &= present - 1
    return present


cdef bint twins_meet_all(const Masks* masks, const FollowUp* plan, int index, bint even) noexcept nogil:
    # The follower pairs the odd columns as twins, with a single one left over if the empty cells are odd in
    # number. When the leader fills a twin, the follower turns the other. When it fills the single column, the
    # follower turns one of two twins, and the other is single from then on. If no twins are left by
    # then, any free move will do.
    #
    # So it gets all the answers of the single column, and of one of each two twins. That meets every line
    # with an answer in the single column, or in both of two twins.
    cdef unsigned lines[MOST_TWINNED]  # for each, the odd columns in which it has an answer
    cdef bits starts, answers = lane(&plan.odd_answers, index)
    cdef int slant, start, along, count = 0, tries = TWINNING_TRIES
    for slant in range(SLANTS):
        starts = lane(&plan.unmet[slant], index)
        while any_bit(starts):
            if count == MOST_TWINNED:
                return False
            start, lines[count] = first_bit(starts), 0
            for along in range(k_of(masks)):
                lines[count] |= has_bit(answers, start + along * step_of(masks, slant)) << along
            lines[count] <<= masks.squares[start].column
            starts &= starts - 1
            count += 1
    return choose_twins(lines, count, 0, not even, &tries)


cdef bint choose_twins(
    const unsigned* lines, int count, unsigned used, bint may_single, int* tries
) noexcept nogil:
    # Backtracks over the ways to meet the first line with columns not yet used.
    if count == 0:
        return True
    cdef unsigned rest[MOST_TWINNED]
    cdef unsigned firsts = lines[0] & ~used, first, seconds, chosen
    cdef int index, left
    while firsts:
        first = 1u << lowest_bit(firsts)
        seconds = firsts if may_single else firsts ^ first  # A column chosen twice is the single one.
        firsts ^= first
        while seconds and tries[0]:
            tries[0] -= 1
            chosen = first | 1u << lowest_bit(seconds)
            seconds &= seconds - 1
            left = 0
            for index in range(1, count):
                rest[left] = lines[index]
                left += lines[index] & chosen != chosen
            if choose_twins(rest, left, used | chosen, may_single and chosen != first, tries):
                return True
    return False
