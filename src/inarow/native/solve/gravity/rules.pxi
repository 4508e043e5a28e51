# What can be proven of a move without searching it. Each rule works on all lanes at once.
#
# A threat is an empty cell that would complete a player's line. It need not be playable yet.


cdef inline lanes safe_moves(const Masks* masks, lanes playable, lanes enemy_threats) noexcept nogil:
    # For a mover with no win in one, every other move loses to the next stone: a playable threat must be
    # blocked, two cannot both be, and a stone directly under a threat makes it playable.
    cdef lanes urgent = playable & enemy_threats
    cdef lanes blocks = urgent & where_empty(urgent & (urgent - 1))
    return (playable & where_empty(urgent) | blocks) & ~backward(masks, enemy_threats, UPRIGHT)


cdef struct Sequel:  # What follows a move in each lane.
    lanes own, empty, playable
    lanes threats  # the mover's
    lanes replies  # the opponent's safe moves


cdef inline Sequel play(const Masks* masks, bits own, bits taken, lanes moves) noexcept nogil:
    cdef Sequel after
    after.own, after.empty = spread(own) | moves, spread(masks.board & ~taken) ^ moves
    after.playable = (spread(playable_cells(masks, taken)) | moves << 1) & after.empty
    after.threats = winning_cells(masks, after.own) & after.empty
    after.replies = safe_moves(masks, after.playable, after.threats)
    return after


cdef inline bits safe_cells(const Masks* masks, bits taken, bits enemy_threats) noexcept nogil:
    # `safe_moves` for one position.
    cdef bits playable = playable_cells(masks, taken), urgent = playable & enemy_threats
    if any_bit(urgent):
        playable = urgent
        if any_bit(urgent & (urgent - 1)):
            playable = 0
    return playable & ~cells_under(masks, enemy_threats & ~taken)


cdef inline lanes threatening_cells(const Masks* masks, lanes own, lanes empty) noexcept nogil:
    # At least the empty cells on which a stone would make a new threat: those of open lines that lack two.
    cdef lanes cells = own << 1 & own << 2 if FIXED_K == 4 else ~spread(0)
    cdef int slant
    if FIXED_K != 4:
        for _ in range(k_of(masks) - 2):
            cells = (cells & own) << 1
    for slant in range(SLANTS):
        cells |= lines_lacking_two(masks, own, own | empty, step_of(masks, slant))
    return cells & empty


cdef inline bits find_fork(
    const Masks* masks, bits own, bits taken, bits threats, bits threatening, bits enemy_threats
) noexcept nogil:
    # A fork is a safe move that leaves no safe reply. Returns one, or no cell if there is none.
    #
    # A move that makes no new threat and uncovers none leaves the other playable cells as they are. So it is
    # a fork only if all of those lie under threats already.
    cdef bits playable = playable_cells(masks, taken), under = cells_under(masks, threats & ~taken)
    cdef bits uncovered = playable & ~under, moves = threatening | under
    if not any_bit(uncovered & (uncovered - 1)):
        moves |= uncovered
    moves &= safe_cells(masks, taken, enemy_threats)
    cdef lanes tried
    cdef unsigned found
    while any_bit(moves):
        tried = deal(&moves)
        found = empty_lanes(play(masks, own, taken, tried).replies) & ~empty_lanes(tried)
        if found:
            return lane(&tried, lowest_bit(found))
    return moves


cdef inline int parry_bound(const Masks* masks, const Node* node) noexcept nogil:
    # The most that a parried move can be worth.
    return max(win_on(masks, node.ply + 7), 0)


cdef inline bint is_parried(
    const Masks* masks, const Node* node, const Children* children, int index
) noexcept nogil:
    # True only if the move wins with none of the mover's next two stones.
    #
    # After a safe reply the first of them cannot win, and the second can only if the first is a fork. So a
    # safe reply that leaves no fork is proof. Two are tried: on top of the move, and where the fork would be.
    # Threats that the reply makes are left out, which can only add forks that are not real.
    cdef bits move = single_bit(children.bit[index]), own = node.own | move, taken = own | node.other
    cdef bits threats = lane(children.threats, index), threatening = lane(children.threatening, index)
    cdef bits replies = lane(children.replies, index), reply = replies & move << 1
    if not any_bit(reply):
        reply = lowest_cell(replies)
    cdef bits fork = find_fork(masks, own, taken | reply, threats, threatening, node.other_threats)
    if any_bit(fork & replies):
        fork = find_fork(masks, own, taken | fork, threats, threatening, node.other_threats)
    return not any_bit(fork)


cdef struct Claims:  # The follower has just moved, and from now on answers the leader in a fixed way.
    lanes claimed  # empty cells that the follower is sure to get, unless it wins sooner
    lanes unreached  # empty cells that the game is sure to end before


cdef struct Cutoff:
    int score  # It is the guess, if no move is proven to beat that.
    int lane
    Claims claims
    bint follows_up  # Is the proof that of follow_up.pxi?


cdef inline Cutoff cutoff_by(const Claims* claims, bint follows_up, int score, int index) noexcept nogil:
    cdef Cutoff cutoff
    cutoff.claims, cutoff.follows_up, cutoff.score, cutoff.lane = claims[0], follows_up, score, index
    return cutoff


cdef inline Claims claims_of(const Masks* masks, const Sequel* after, lanes claimed) noexcept nogil:
    # If a claimed cell is the follower's threat, it wins on reaching it, and no cell above is ever played.
    cdef Claims claims
    claims.claimed, claims.unreached = claimed, cells_above(masks, after.threats & claimed)
    return claims


cdef inline lanes left_by(const Masks* masks, const Claims* claims, const Sequel* after) noexcept nogil:
    # The leader's stones, and the cells that it may get.
    return spread(masks.board) & ~(after.own | claims.claimed | claims.unreached)


cdef inline int follower_score(const Masks* masks, const Claims* claims, lanes own, int index) noexcept nogil:
    # What the follower is sure of, if the leader cannot win. If its stones and claims hold a line, it wins by
    # the time that all cells within reach are full.
    if empty_lanes(line_ends(masks, own | claims.claimed)) >> index & 1:
        return 0
    return win_on(masks, cells_of(masks) - count_bits(lane(&claims.unreached, index)))


cdef inline Cutoff claimeven(
    const Masks* masks, const Sequel* after, bint even, unsigned present, int guess
) noexcept nogil:
    # Allis's claimeven. Pair each column's empty cells from the top down. A column with an odd number has its
    # playable cell to spare, and with an even number of empty cells in all, the spares are even in number
    # too. The follower answers the lower cell of a pair with the upper, and a spare with another spare. An
    # answer is always there, so it claims every upper cell.
    #
    # With an odd number of empty cells, the follower needs a threat in the other rows, not playable yet.
    # The game cannot go on above that threat if the follower gets it, so let the column end there. That
    # removes an odd number of cells, and shifts the column's pairs by one so that the threat is claimed.
    # Without such a threat, nothing is claimed.
    cdef lanes rows = spread(masks.claim_rows), shifted
    if not even:
        shifted = first_column(masks, after.threats & ~rows & ~after.playable)
        rows = (rows ^ shifted) & ~where_empty(shifted)
    cdef Claims claims = claims_of(masks, after, rows & after.empty & ~after.playable)
    present &= empty_lanes(line_ends(masks, left_by(masks, &claims, after)))
    cdef int score
    while present:
        score = follower_score(masks, &claims, after.own, lowest_bit(present))
        if score > guess:
            return cutoff_by(&claims, False, score, lowest_bit(present))
        present &= present - 1
    return cutoff_by(&claims, False, guess, 0)
