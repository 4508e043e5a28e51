# Where the search spends less, and where more. None of it bears on a proof.

cdef enum:
    FUTILE_PER_PLY = 70


# For gravity. parameters.json has their values, which fitting/search.py tunes. Depths are in the unit of PLY,
# values in quarters of the evaluation's unit, and shortfalls in that of LOGIT. A slope is for each ply left.
cdef struct Parameters:
    int quiet_cost  # the depth that a move takes
    int obvious_extension  # for each four logits by which the policy's best move leads its second
    int futile_margin, futile_slope, razor_margin, razor_slope
    int unlikely_shortfall, unlikely_slope
    int shortfall_reduction  # for each four logits
    int order_reduction, pv_reduction
    int reduction_base  # the 64ths of the first two reductions that apply even at the horizon


@cache
def shipped_parameters():
    return json.loads(Path(__file__).with_name("parameters.json").read_bytes())


cdef inline bint is_futile(int value, int depth, int beta) noexcept nogil:
    # So far ahead, and so near the horizon, that the opponent will hardly catch up.
    return depth <= 3 * PLY and value - FUTILE_PER_PLY * depth // PLY >= beta


cdef inline bint is_foregone(
    const Parameters* tuned, int value, int depth, int alpha, int beta
) noexcept nogil:
    # Futility pruning and razoring with gravity: too far outside the window for the depth left.
    if value >= beta >= -MAX_ESTIMATE:
        return 4 * (value - beta) >= tuned.futile_margin + tuned.futile_slope * depth // PLY
    if value <= alpha <= MAX_ESTIMATE:
        return 4 * (alpha - value) >= tuned.razor_margin + tuned.razor_slope * depth // PLY
    return False


cdef inline int likely_drops(const Parameters* tuned, const int* moves, int count, int depth) noexcept nogil:
    # Policy pruning: how many of the listed moves to try.
    cdef int width = 1, longest = tuned.unlikely_shortfall + tuned.unlikely_slope * depth // PLY
    while width < count and moves[width] >> CELL_BITS <= longest:
        width += 1
    return width


cdef inline int drop_cost(const Parameters* tuned, const int* moves, int count, int cell) noexcept nogil:
    cdef int lead = min(moves[1] >> CELL_BITS, 4 * LOGIT) if count > 1 else 4 * LOGIT
    lead *= cell == moves[0] & CELL_MASK
    return max(tuned.quiet_cost - tuned.obvious_extension * lead // (4 * LOGIT), 1)


cdef inline int drop_reduction(
    const Parameters* tuned, int shortfall, int tried, int depth, bint is_pv
) noexcept nogil:
    if not tried or depth <= PLY:
        return 0
    cdef int doubt = tuned.shortfall_reduction * shortfall // 4
    doubt += tuned.order_reduction * LOGIT * (1 + highest_bit(tried)) // 2
    doubt = doubt * (tuned.reduction_base + 16 * highest_bit(depth // PLY + 1)) // (64 * LOGIT)
    return max(doubt - tuned.pv_reduction * is_pv, 0)


cdef inline int width_at(int depth) noexcept nogil:
    return min(7 + 2 * max(depth, 0) // PLY, 18)


cdef inline int reduction(int tried, int depth) noexcept nogil:
    # The later a move comes in the order, the less likely it is to be best.
    if depth < 2 * PLY or tried < 2:
        return 0
    return highest_bit(tried) * (3 + depth // (4 * PLY)) * PLY // 4
