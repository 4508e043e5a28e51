# Null-window alpha-beta.

from inarow.native.solve.solver cimport is_marked, mark, unmark
from inarow.native.tt.table cimport work_of
from inarow.native.core.control cimport tick
from inarow.native.core.primitives cimport lowest_bit

cdef enum:
    UNDECIDED = 1000
    # Racing threads share out the moves of nodes with at least this horizon: below it, they share no table.
    SHARING_HORIZON = CORNER_HORIZON + 1
    # Follow-up proves only draws and late wins, so it is not tried against a guess this high.
    FOLLOW_UP_LIMIT = 4


cdef int alphabeta(Search* search, const Node* node, int guess) noexcept nogil:
    # Is the node worth more than the guess? A result above the guess is a lower bound on its score, and
    # any other is an upper bound.
    cdef const Grid* grid = search.grid
    cdef Meter* meter = search.meter
    cdef uint64_t nodes_before = meter.nodes
    if tick(meter):
        return 0
    search.move = first_bit(node.safe)
    if node.ply >= cells_of(grid) - 2:  # Neither of the last two stones wins.
        return 0
    cdef int score = -win_on(grid, node.ply + 4)  # A safe move survives the next stone.
    if score > guess:
        return score

    cdef int horizon = cells_of(grid) - 2 * max(guess, -1 - guess) - node.ply
    cdef Children children
    list_moves(search, node, &children, horizon)
    score = look_ahead(search, node, &children, guess)
    if score == UNDECIDED:
        score = try_moves(search, node, &children, guess, horizon)
        if meter.aborted:
            return 0
    meter.cutoffs += score > guess

    cdef Bounds bounds = Bounds(score, node.known.upper) if score > guess else Bounds(node.known.lower, score)
    remember(search, least(node.key, node.mirror_key), horizon, bounds, work_of(meter.nodes - nodes_before))
    return score


cdef inline int look_ahead(Search* search, const Node* node, Children* children, int guess) noexcept nogil:
    # Plays every move at once. Returns a bound if the rules then answer the guess, and otherwise UNDECIDED.
    cdef const Grid* grid = search.grid
    cdef bits rest = node.safe
    cdef bint even = (cells_of(grid) - node.ply) & 1  # the number of empty cells after the move
    cdef Sequel after
    cdef FollowUp plan
    cdef unsigned present = (1u << children.count) - 1, found
    cdef int group = 0, score
    while present:
        after = play(grid, node.own, node.own | node.other, deal(&rest))
        found = empty_lanes(after.replies) & present
        if found:  # The opponent has no safe reply.
            search.move = children.bit[group * LANES + lowest_bit(found)]
            return win_on(grid, node.ply + 3)
        children.threats[group], children.replies[group] = after.threats, after.replies

        if guess < FOLLOW_UP_LIMIT:
            plan = follow_up(grid, &after, even)
            found = follower_is_safe(grid, &plan) & present
            while found:
                score = follower_score(grid, &plan, after.own, lowest_bit(found))
                if score > guess:
                    search.move = children.bit[group * LANES + lowest_bit(found)]
                    return score
                found &= found - 1
        group += 1
        present >>= LANES
    score = win_on(grid, node.ply + 5)  # No move wins sooner.
    return score if score <= guess else UNDECIDED


cdef inline int try_moves(
    Search* search, const Node* node, Children* children, int guess, int horizon
) noexcept nogil:
    cdef const Grid* grid = search.grid
    cdef int index, score, best = -win_on(grid, node.ply + 4), best_move = children.bit[0]
    cdef int if_parried = max(win_on(grid, node.ply + 7), 0)
    cdef Queue queue
    queue.count = 0
    for index in range(children.count):  # Leave out the moves that need no search.
        recall(search, children.keys[index], node.ply + 1, horizon - 1, &children.known[index])
        if -children.known[index].upper > guess:
            search.move = children.bit[index]
            return -children.known[index].upper
        if -children.known[index].lower <= guess:
            best = max(best, -children.known[index].lower)
        elif if_parried <= guess and is_parried(
            grid, node.own, node.own | node.other, single_bit(children.bit[index]),
            lane(children.replies, index), node.other_threats,
        ):
            best = max(best, if_parried)
        else:
            queue.ranks[queue.count] = index
            queue.count += 1
    if queue.count > 1:
        rank_moves(search, node, children, &queue, guess, horizon)

    cdef Node child
    cdef int waiting = queue.count
    cdef bint racing = search.marks != NULL and horizon >= SHARING_HORIZON
    while queue.count:
        if racing and queue.count < waiting:
            regroup(search, node, children, &queue, guess, horizon)
        index = take_best(&queue)
        enter(grid, &child, node, children, index)
        if racing:
            score = -race(search, &child, -1 - guess, horizon - 1)
        else:
            score = -alphabeta(search, &child, -1 - guess)
        if search.meter.aborted:
            return 0
        if score > best:
            best, best_move = score, children.bit[index]
            if score > guess:
                if children.count > 1:
                    search.killers[node.ply] = best_move
                break
    search.move = best_move
    return best


cdef int race(Search* search, Node* node, int guess, int horizon) noexcept nogil:
    # As `alphabeta`, where another thread may have settled the node since its parent looked.
    cdef Key key = least(node.key, node.mirror_key)
    recall(search, key, node.ply, horizon, &node.known)
    if node.known.lower > guess:
        return node.known.lower
    if node.known.upper <= guess:
        return node.known.upper
    mark(search.marks, key.low)
    cdef int score = alphabeta(search, node, guess)
    unmark(search.marks, key.low)
    return score
