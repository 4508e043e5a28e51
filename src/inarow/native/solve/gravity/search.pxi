# Null-window alpha-beta.

from inarow.native.solve.solver cimport is_busy, set_busy, clear_busy
from inarow.native.tt.table cimport work_of
from inarow.native.core.control cimport enter_fork, lacks_stack, leave_fork, tick
from inarow.native.core.primitives cimport require

cdef enum:
    UNDECIDED = 1000
    # Claimeven and follow-up prove only draws and late wins, so they are not tried against a guess this high.
    CLAIMS_LIMIT = 4


cdef int alphabeta(SearchState* search, const Node* node, int guess) noexcept nogil:
    # Is the node worth more than the guess? A result above the guess is a lower bound on its score, and
    # any other is an upper bound.
    require(any_bit(node.safe))
    require(not any_bit(node.own_threats & playable_cells(search.masks, node.own | node.other)))
    cdef const Masks* masks = search.masks
    cdef Counters* counters = search.counters
    cdef uint64_t nodes_before = counters.nodes
    if tick(counters) or (WORDS > 2 and lacks_stack(counters, 4 * sizeof(Children))):
        return 0
    search.move = first_bit(node.safe)
    if keeps_zones(search):
        search.zone = defence_zone()
    if node.ply >= cells_of(masks) - 2:  # Neither of the last two stones wins.
        return 0
    cdef int score = -win_on(masks, node.ply + 4)  # A safe move survives the next stone.
    if score > guess:
        return score

    cdef int horizon = horizon_of(masks, node.ply, guess)
    cdef Children children
    list_moves(search, node, &children, horizon)
    score = look_ahead(search, node, &children, guess, horizon)
    if score == UNDECIDED:
        score = try_moves(search, node, &children, guess, horizon)
        if counters.aborted:
            return 0
    counters.cutoffs += score > guess
    if horizon >= VOTING_HORIZON and score <= guess and search.votes != NULL:
        cast_votes(search, node, horizon)
    if search.samples != NULL:
        keep_sample(search, node, guess, horizon, score, counters.nodes - nodes_before)
    remember(search, node, guess, horizon, score, work_of(counters.nodes - nodes_before))
    return score


cdef inline int look_ahead(
    SearchState* search, const Node* node, Children* children, int guess, int horizon
) noexcept nogil:
    # Plays every move at once. Returns a bound if the rules then answer the guess, and otherwise UNDECIDED.
    cdef const Masks* masks = search.masks
    cdef bits rest = node.safe
    cdef bint even = (cells_of(masks) - node.ply) & 1  # the number of empty cells after the move
    cdef Sequel after
    cdef Cutoff cutoff
    cdef unsigned present = (1u << children.count) - 1, found
    cdef int group = 0, score
    while present:
        after = play(masks, node.own, node.own | node.other, deal(&rest))
        found = empty_lanes(after.replies) & present
        if found:  # The opponent has no safe reply.
            search.move = children.bit[group * LANES + lowest_bit(found)]
            if keeps_zones(search):
                search.zone = fork_zone(masks, search.line_sets, &after, lowest_bit(found))
            return win_on(masks, node.ply + 3)
        children.threats[group], children.replies[group] = after.threats, after.replies
        if parry_bound(masks, node) <= guess:
            children.threatening[group] = threatening_cells(masks, after.own, after.empty)

        if guess < CLAIMS_LIMIT:
            cutoff = claimeven(masks, &after, even, present, guess)
            if cutoff.score <= guess and search.follows_up and horizon >= FOLLOW_UP_HORIZON:
                cutoff = follow_up(masks, &after, even, present, guess)
            if cutoff.score > guess:
                search.move = children.bit[group * LANES + cutoff.lane]
                if keeps_zones(search):
                    search.zone = claims_zone(masks, search.line_sets, &after, &cutoff, guess >= 0)
                return cutoff.score
        group += 1
        present >>= LANES
    score = win_on(masks, node.ply + 5)  # No move wins sooner.
    return score if score <= guess and not keeps_zones(search) else UNDECIDED


cdef inline int try_moves(
    SearchState* search, const Node* node, Children* children, int guess, int horizon
) noexcept nogil:
    cdef const Masks* masks = search.masks
    cdef int index, score, best = -win_on(masks, node.ply + 4), best_move = children.bit[0]
    cdef int if_parried = parry_bound(masks, node), known_to_fail = 0
    cdef Zone zone = defence_zone()  # if every move fails
    if keeps_zones(search):
        zone = forced_zone(masks, search.line_sets, node.other, node.own | node.other, node.other_threats)
        if_parried = UNDECIDED  # A parry has no zone, and would save only the last few plies.
    cdef Queue queue
    queue.count = 0
    for index in range(children.count):  # Enhanced transposition cutoffs, and moves that need no search.
        recall(search, node, children, index, guess, horizon)
        if -children.known[index].upper > guess:
            search.move = children.bit[index]
            return -children.known[index].upper
        if -children.known[index].lower <= guess:
            best = max(best, -children.known[index].lower)
            known_to_fail += 1
            if keeps_zones(search):
                widen(&zone, &search.zone)
        elif if_parried <= guess and is_parried(masks, node, children, index):
            best = max(best, if_parried)
        else:
            queue.ranks[queue.count] = index
            queue.count += 1
    if queue.count > 1:
        rank_moves(search, node, children, &queue, guess, horizon)
        if search.samples != NULL:
            explore(node, &queue, guess, horizon)

    cdef Node child
    cdef int waiting = queue.count
    cdef bint shared = search.busy != NULL and horizon > search.deep_horizon  # Lower, each has its own table.
    while queue.count:
        if shared and queue.count < waiting:
            regroup(search, node, children, &queue, guess, horizon)
        index = take_best(&queue)
        enter(search, &child, node, children, index)
        child.cut_node = not node.cut_node or queue.count + 1 < waiting
        enter_fork(search.counters, known_to_fail + waiting - queue.count - 1, known_to_fail + waiting)
        if shared:
            score = -abdada(search, &child, -1 - guess, horizon - 1)
        else:
            score = -alphabeta(search, &child, -1 - guess)
        leave_fork(search.counters)
        if search.counters.aborted:
            search.move = children.bit[index]  # A long solve that splits the question starts with it.
            return 0
        if score > best:
            best, best_move = score, children.bit[index]
            if score > guess:
                if children.count > 1:
                    search.killers[node.ply] = best_move
                    if horizon >= VOTING_HORIZON + 2 and search.votes != NULL:
                        search.countermoves[node.ply & 1][node.last + 2] = best_move
                break
        if keeps_zones(search):
            widen(&zone, &search.zone)
    search.move = best_move
    if keeps_zones(search) and best <= guess:
        search.zone = zone
    return best


cdef int abdada(SearchState* search, Node* node, int guess, int horizon) noexcept nogil:
    # As `alphabeta` (see solver.pxd), where another thread may have settled the node since its parent looked.
    cdef Key key = least(node.key, node.mirror_key)
    probe(search, key, node.ply, horizon, &node.known)
    if node.known.lower > guess:
        search.zone = whole_zone(node.own)
        return node.known.lower
    if node.known.upper <= guess:
        search.zone = whole_zone(node.other)
        return node.known.upper
    set_busy(search.busy, key.low)
    cdef int score = alphabeta(search, node, guess)
    clear_busy(search.busy, key.low)
    return score
