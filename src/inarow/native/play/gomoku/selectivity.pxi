# Where the search spends less, and where more. All of it is guesswork that matches have borne out, and none
# of it bears on a proof.

cdef enum:
    USUAL_UNREST = 16


cdef inline int by_depth(int depth, int base, int slope, int curve) noexcept nogil:
    depth = max(depth, 0)
    return base + slope * depth // PLY + curve * depth * depth // (8 * PLY * PLY)


cdef inline int horizon_of(const Parameters* tuned, const Node* node, Estimate estimate) noexcept nogil:
    # The depth at which the search trusts the estimate. It goes on for longer where that is likely to swing.
    cdef int unrest = estimate.fall + estimate.rise - USUAL_UNREST
    return -tuned.swing_horizon * unrest // 16 - tuned.threat_horizon * node.threatened


cdef inline bint is_futile(const Parameters* tuned, const Node* node) noexcept nogil:
    # Futility pruning: so far ahead that the depth left will hardly change that.
    cdef int margin = by_depth(node.depth, tuned.futile_margin, tuned.futile_slope, tuned.futile_curve)
    margin += tuned.futile_threatened * node.threatened - tuned.futile_improving * node.improving
    return node.lead > max(margin, 0)


cdef inline bint is_hopeless(const Parameters* tuned, const Node* node) noexcept nogil:
    # Razoring: so far behind that only a VCF would help, and there is none.
    cdef int margin = by_depth(node.depth, tuned.razor_margin, tuned.razor_slope, tuned.razor_curve)
    return node.lead < -max(margin, 0)


cdef inline int lead_of(const Parameters* tuned, const Node* node, Estimate estimate) noexcept nogil:
    # A lead counts for less where the network expects that a search will move its estimate far.
    if node.beta > node.alpha + 1 or abs(node.beta) >= BEST_ESTIMATE:
        return 0
    cdef int lead = node.estimate - node.beta
    if lead > 0:
        return lead * 4096 // max(4096 + tuned.fall_weight * (SWINGS[estimate.fall] - 64), 256)
    return lead * 4096 // max(4096 + tuned.rise_weight * (SWINGS[estimate.rise] - 64), 256)


cdef inline int capped(int lead) noexcept nogil:
    return max(-2 * VALUE_SCALE, min(lead, 2 * VALUE_SCALE))


cdef inline int node_reduction(const Parameters* tuned, const Node* node) noexcept nogil:
    # The fail-low reduction, and the internal iterative reduction.
    cdef int behind = max(-capped(node.lead), 0) * tuned.behind_reduction // VALUE_SCALE
    return behind + tuned.unknown_reduction * (node.point == NO_POINT and node.depth >= 4 * PLY)


cdef inline bint is_unlikely(const Parameters* tuned, const Node* node, int shortfall) noexcept nogil:
    # Move-count and policy pruning. They stop while the window asks whether the node is proven lost.
    if not node.tried or (node.best < UNPROVEN_LOSS and (node.alpha < UNPROVEN_LOSS or node.threatened)):
        return False
    cdef bint is_pv = node.beta > node.alpha + 1
    if 16 * node.tried >= by_depth(node.depth, tuned.late_moves + tuned.late_pv * is_pv, tuned.late_slope, 0):
        return True
    shortfall -= tuned.unlikely_pv * is_pv + tuned.unlikely_behind * capped(node.lead) // VALUE_SCALE
    return shortfall > by_depth(node.depth, tuned.unlikely_shortfall, tuned.unlikely_slope, 0)


cdef inline int cost(const SearchState* search, const Node* node, int point) noexcept nogil:
    cdef const Parameters* tuned = &search.tuned
    cdef int made = threats_at(&search.board, point, search.board.side)
    cdef int depth = (
        tuned.four_cost if made & FOURS else tuned.defence_cost if node.threatened
        else tuned.three_cost if made & THREES else tuned.quiet_cost
    )
    return max(depth - (0 if node.tried else node.extension), 1)


cdef inline int extension(
    SearchState* search, const Node* node, const MovePicker* picker, const Entry* entry
) noexcept nogil:
    # For the first move, if the policy or a search sees no other that comes near it.
    cdef const Parameters* tuned = &search.tuned
    cdef const Favourites* known = &picker.known
    cdef int lead = min(known.moves[1] >> POINT_BITS, 4 * LOGIT) if known.count > 1 else 4 * LOGIT
    if node.depth >= tuned.singular_depth and entry.point != NO_POINT and entry.kind & AT_LEAST:
        if entry.depth + 3 * PLY >= node.depth and abs(entry.value) < BEST_ESTIMATE:
            if is_singular(search, node, known, entry.value - tuned.singular_margin):
                return tuned.singular_extension
    if known.count and node.point != NO_POINT and node.point != known.moves[0] & POINT_MASK:
        return 0
    return tuned.obvious_extension * lead // LOGIT


cdef bint is_singular(SearchState* search, const Node* node, const Favourites* known, int bar) noexcept nogil:
    # Do the policy's other favourites all fall short of the bar at half the depth (Anantharaman and others)?
    cdef Node rivals = node[0]
    cdef int index, move
    rivals.depth, rivals.alpha, rivals.beta, rivals.tried = node.depth // 2, bar - 1, bar, 1
    rivals.best, rivals.cut = UNPROVEN_LOSS, False
    for index in range(min(known.count, <short>FAVOURITES)):
        move = known.moves[index]
        if move & POINT_MASK == node.point:
            continue
        if is_unlikely(&search.tuned, &rivals, move >> POINT_BITS):
            break
        if try_move(search, &rivals, move & POINT_MASK, move >> POINT_BITS):
            return False
    return True


cdef inline int reduction(
    const SearchState* search, const Node* node, int point, int shortfall
) noexcept nogil:
    # Late-move reductions, by the policy as well as by the order.
    cdef const Parameters* tuned = &search.tuned
    if not node.tried or node.depth <= PLY:
        return 0
    cdef int doubt = tuned.shortfall_reduction * shortfall // LOGIT
    doubt += tuned.order_reduction * log_of(node.tried + 1) // 16
    doubt -= tuned.history_reduction * search.history[search.board.side][point] // 4096
    doubt = doubt * (tuned.reduction_base + log_of(node.depth // PLY + 1)) // 64
    return doubt - tuned.pv_reduction * (node.beta > node.alpha + 1)


cdef inline int log_of(int number) noexcept nogil:
    # About 16 times its logarithm to base 2.
    cdef int whole = highest_bit(number)
    return 16 * whole + (16 * number >> whole) - 16


cdef inline void add_history(SearchState* search, int point, int bonus) noexcept nogil:
    cdef int* history = &search.history[search.board.side][point]
    history[0] += 4 * bonus - history[0] * abs(bonus) // 1024
