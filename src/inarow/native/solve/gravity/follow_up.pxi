# Draws and wins by pure follow-up.
#
# The follower has just made a safe move. From now on it plays on top of each of the leader's stones. Only
# when the leader fills a column does it have a free move, which "turns" the column that it is played in.
# So the leader never takes one cell and then the next above, which an upright line would need, as it has no
# win in one. The rules below meet its other lines. If they meet them all, the leader cannot win.
#
# A column is odd or even by its number of empty cells, which a follow-up leaves as it is. A column's answers
# are its second, fourth and so on empty cells from below. The follower gets them until it turns that column.
# An odd column with a threat of the follower's among its answers is a dead end: the leader can never fill it.

cdef enum:
    FOLLOW_UP_HORIZON = 8  # Below it, a search is quicker than these rules.
    MOST_TWINNED = 32  # lines
    TWINNING_TRIES = 40


cdef struct FollowUp:
    lanes answers
    Claims claims
    lanes odd_answers  # those of the odd columns, unless they are claimed
    lanes unmet[SLANTS]  # the first cells of the leader's lines that only twins could meet


cdef inline void share_cells(
    const Masks* masks, FollowUp* plan, const Sequel* after, bint even
) noexcept nogil:
    # If the odd columns are even in number, then each time that the leader fills one, the follower has
    # another to turn. So it never turns an even column, and claims their answers.
    #
    # A dead end gives the follower no free move, unless it is turned. So dead ends can be kept out of that
    # count, and claimed too: two of them if the empty cells are even in number, and otherwise one. With an
    # odd number and no dead end, nothing is claimed.
    cdef lanes rows = spread(masks.claim_rows), odd_columns = cells_above(masks, rows & after.playable)
    plan.answers = (rows ^ odd_columns) & after.empty & ~after.playable
    cdef lanes ends = plan.answers & odd_columns & after.threats, kept = first_column(masks, ends), second
    if even:
        second = first_column(masks, ends & ~kept)
        kept = ~odd_columns | (kept | second) & ~where_empty(second)
    else:
        kept = (~odd_columns | kept) & ~where_empty(kept)
    plan.claims = claims_of(masks, after, plan.answers & kept)
    plan.odd_answers = plan.answers & odd_columns & ~kept


cdef inline void find_unmet(const Masks* masks, FollowUp* plan, const Sequel* after) noexcept nogil:
    cdef lanes exposed = left_by(masks, &plan.claims, after) & ~above_threats(masks, after)
    cdef int slant, step
    for slant in range(SLANTS):
        step = step_of(masks, slant)
        plan.unmet[slant] = runs(masks, exposed, step) & ~before(masks, after, step)


cdef inline lanes before(const Masks* masks, const Sequel* after, int step) noexcept nogil:
    # Allis's before. If the leader gets a cell that is not playable yet, the follower has the one below. So a
    # line that runs directly above all the empty cells of one of the follower's is completed too late.
    #
    # Returns where such lines start: above each open line of the follower's, and further along for as long as
    # the cells left behind are its stones. A slanting start that wraps round the top or the bottom of the
    # board lands in a row from which no such line fits.
    cdef lanes found = runs(masks, after.own | after.empty, step), left = found, right = found
    cdef lanes own_last = after.own
    for _ in range(k_of(masks) - 1):
        own_last = own_last >> step
    for _ in range(k_of(masks) - 2):
        left, right = (left & own_last) >> step, (right & after.own) << step
        found |= left | right
    return forward(masks, found, UPRIGHT)


cdef inline lanes above_threats(const Masks* masks, const Sequel* after) noexcept nogil:
    # `before`, for the follower's lines with one empty cell, whichever way they run.
    return forward(masks, after.threats, UPRIGHT)


cdef inline Cutoff follow_up(
    const Masks* masks, const Sequel* after, bint even, unsigned present, int guess
) noexcept nogil:
    cdef FollowUp plan
    share_cells(masks, &plan, after, even)
    if guess >= 0:
        present &= ~empty_lanes(line_ends(masks, after.own | plan.claims.claimed))
        if not present:
            return cutoff_by(&plan.claims, True, guess, 0)
    find_unmet(masks, &plan, after)
    cdef lanes hopeless = spread(0)
    cdef int slant, index, score
    for slant in range(SLANTS):
        hopeless |= plan.unmet[slant] & runs(masks, ~plan.odd_answers, step_of(masks, slant))
    present &= empty_lanes(hopeless)
    while present:
        index = lowest_bit(present)
        score = follower_score(masks, &plan.claims, after.own, index)
        if score > guess and twins_meet_all(masks, &plan, lane(&after.threats, index), index, even):
            return cutoff_by(&plan.claims, True, score, index)
        present &= present - 1
    return cutoff_by(&plan.claims, True, guess, 0)


cdef bint twins_meet_all(
    const Masks* masks, const FollowUp* plan, bits threats, int index, bint even
) noexcept nogil:
    # The follower pairs the odd columns that it has not claimed as twins. When the leader fills a twin, the
    # follower turns the other. So it gets all the answers of one of the two, which meets every line with an
    # answer in both.
    #
    # It may also get all the answers of one single column, in either of two ways:
    # - The column's twin is a dead end, which the leader cannot fill first.
    # - The columns are odd in number, and this one is left over. When the leader fills it, the follower turns
    #   one of two twins, and the other is left over from then on. With no twins left, any free move will do.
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
    threats &= answers
    if any_bit(threats):
        return choose_twins(lines, count, 1u << masks.squares[first_bit(threats)].column, True, &tries)
    return choose_twins(lines, count, 0, not even and not any_bit(lane(&plan.claims.claimed, index)), &tries)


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
