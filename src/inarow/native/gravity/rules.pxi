# What can be proven of a move without searching it. Each rule works on all lanes at once.
#
# A threat is an empty cell that would complete a player's line. It need not be playable yet.


cdef inline lanes safe_moves(lanes playable, lanes enemy_threats) noexcept nogil:
    # For a mover with no win in one, every other move loses to the next stone: a playable threat must be
    # blocked, two cannot both be, and a stone directly under a threat makes it playable.
    cdef lanes urgent = playable & enemy_threats
    cdef lanes blocks = urgent & where_empty(urgent & (urgent - 1))
    return (playable & where_empty(urgent) | blocks) & ~(enemy_threats >> 1)


cdef struct FollowUp:
    lanes claimed  # empty cells that the follower is sure to get, unless it wins sooner
    lanes unreached  # empty cells that the game is sure to end before
    lanes spares  # playable cells outside the pairs
    lanes exposed  # the leader's stones and the cells that it may get, apart from the spares


cdef inline FollowUp follow_up(
    const Grid* grid, lanes own, lanes empty, lanes playable, lanes threats, bint even
) noexcept nogil:
    # The follower (`own`) has just moved, and from now on answers every move in a fixed way.
    #
    # Pair each column's empty cells from the top down. A column with an odd number has its playable cell
    # to spare, and with an even number of empty cells in all, the spares are even in number too. The
    # follower answers the lower cell of a pair with the upper, and a spare with another spare. An answer
    # is always there, so it claims every upper cell. If one of those is its threat, it wins on reaching
    # it, and no cell above is ever played.
    #
    # With an odd number of empty cells, the follower needs a threat in the other rows, not playable yet.
    # The game cannot go on above that threat if the follower gets it, so let the column end there. That
    # removes an odd number of cells, and shifts the column's pairs by one so that the threat is claimed.
    # Without such a threat, nothing is claimed.
    cdef lanes rows = spread(grid.claim_rows), shifted
    cdef FollowUp plan
    if not even:
        shifted = first_column(grid, threats & ~rows & ~playable)
        rows = (rows ^ shifted) & ~where_empty(shifted)
    plan.claimed = rows & empty & ~playable
    plan.spares = rows & playable
    plan.unreached = cells_above(grid, threats & plan.claimed)
    plan.exposed = spread(grid.board) & ~(own | plan.claimed | plan.unreached | plan.spares)
    return plan


cdef inline unsigned follower_is_safe(const Grid* grid, const FollowUp* plan) noexcept nogil:
    # The lanes where the leader has no line even with every cell that it may get, and so cannot win.
    return empty_lanes(line_ends(grid, plan.exposed | plan.spares))


cdef inline int follower_score(const Grid* grid, const FollowUp* plan, lanes own, int index) noexcept nogil:
    # What a safe follower is sure of. If its stones and claims hold a line, it wins by the time that all
    # cells within reach are full.
    if empty_lanes(line_ends(grid, own | plan.claimed)) >> index & 1:
        return 0
    return win_on(grid, cells_of(grid) - count_bits(lane(&plan.unreached, index)))


cdef inline int win_on(const Grid* grid, int stone) noexcept nogil:
    # The score of a win with the game's n-th stone: 0 for the two numbers past the last.
    return (cells_of(grid) + 2 - stone) >> 1
