# Relevance zones: which of a player's stones a proof depends on.
#
# An answer to "who wins?" is a strategy with which one player, the prover, wins or holds the draw. Its zone
# is a set of cells and a set of lines. The strategy works in any other position with the same column
# heights, if the prover has there:
#
# - a stone on each of the cells. The threats that it uses are made of those.
# - a stone in each of the lines in which it has one here. The opponent could get to fill the rest of those.
#
# Equal heights offer the same moves, and a stone never harms its owner. So the colours of all other stones
# do not matter. This is Ginsberg's partition search (1996), with zones for its sets of positions.
#
# A node that cuts has the zone of its best child, without that move. A node at which every move fails has
# the union of its children's zones and `forced_zone`. The other functions here give the zones of the leaves.

cdef extern from *:
    enum:  # Connect Four has none. Its proofs are too small to gain by them.
        HAS_ZONES "(inarow::WORDS == 1 && !INAROW_WIDTH)"


cdef struct Zone:
    bits cells
    line_set lines


cdef inline Zone zone_of(bits cells, line_set lines) noexcept nogil:
    cdef Zone zone
    zone.cells, zone.lines = cells, lines
    return zone


cdef inline Zone whole_zone(bits prover) noexcept nogil:
    # No other position fits it, so it serves for any proof.
    return zone_of(prover, no_lines())


cdef inline Zone defence_zone() noexcept nogil:
    # For a draw that needs no threat of the prover's.
    return zone_of(0, ~no_lines())


cdef inline void widen(Zone* zone, const Zone* part) noexcept nogil:
    zone.cells |= part.cells
    zone.lines |= part.lines


cdef inline void take_back(const LineSets* sets, Zone* zone, int bit) noexcept nogil:
    # To the position before a move of the prover's, where the strategy itself will supply that stone.
    zone.cells &= ~single_bit(bit)
    zone.lines &= ~sets.through_cell[bit]


cdef inline Zone forced_zone(
    const Masks* masks, const LineSets* sets, bits prover, bits taken, bits threats
) noexcept nogil:
    # The opponent is to move. This is why it has no win in one, and why all but its safe moves lose.
    cdef bits playable = playable_cells(masks, taken), urgent = playable & threats
    cdef bits used = playable << 1 & threats & ~playable, block = lowest_cell(urgent)
    if any_bit(urgent):  # One threat forces the block, and one more makes that lose too.
        used = block | (lowest_cell(urgent ^ block) if any_bit(urgent ^ block) else used & block << 1)
    cdef Zone zone = zone_of(0, ~lines_through(sets, masks.board & ~taken & ~playable))
    cdef lanes lines
    if any_bit(used):
        lines = cells_in_lines(masks, spread(prover | used))
        zone.cells = lane(&lines, 0) & prover
    return zone


cdef inline Zone fork_zone(
    const Masks* masks, const LineSets* sets, const Sequel* after, int index
) noexcept nogil:
    cdef bits taken = masks.board & ~lane(&after.empty, index)
    return forced_zone(masks, sets, lane(&after.own, index), taken, lane(&after.threats, index))


cdef inline Zone claims_zone(
    const Masks* masks, const LineSets* sets, const Sequel* after, const Cutoff* cutoff, bint must_win
) noexcept nogil:
    # The prover is the follower. A line does not matter if the leader is sure never to complete it.
    cdef lanes barred = cutoff.claims.claimed | cutoff.claims.unreached, exposed
    cdef lanes used = after.threats & cutoff.claims.claimed  # the empty cells of the follower's useful lines
    cdef line_set met = no_lines()
    if must_win:
        used |= cutoff.claims.claimed & where_empty(used)
    if cutoff.follows_up:
        # Any threat may serve. By `before`, so may any line whose empty cells lie under the leader's lines.
        barred |= above_threats(masks, after) & after.empty
        exposed = cells_in_slants(masks, spread(masks.board) & ~(after.own | barred))
        used |= after.threats | after.empty & backward(masks, exposed, UPRIGHT)
        met = sets.upright & lines_through(
            sets, lane(&after.empty, cutoff.lane) & ~lane(&after.playable, cutoff.lane)
        )
    used = cells_in_lines(masks, after.own | used) & after.own
    return zone_of(lane(&used, cutoff.lane), ~(met | lines_through(sets, lane(&barred, cutoff.lane))))
