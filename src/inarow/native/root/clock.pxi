# Spending a game's clock: more on a choice that is in doubt, and little on one that is plain or proven.

cdef double LAST_START = 0.6  # No iteration starts after this share of the time that the choice deserves,
cdef double OVERRUN = 2  # and one that is under way ends at this share.
cdef double PROVEN_SHARE = 0.15
cdef int LOGIT_VALUE = 45  # about one logit of the general evaluation


cdef void start_clock(Root root, double usual, double latest) noexcept nogil:
    root.clock = Clock(clock_seconds(), usual, latest, INFINITY, 0, NO_MOVE, 0, 0.5)
    root.deadline = latest


cdef void watch_clock(Root root, bint has_deepened) noexcept nogil:
    # Moves the deadline. Without a game's clock it stays where it is.
    cdef Clock* clock = &root.clock
    cdef const RootMove* best = root.list.order[0]
    if clock.usual == INFINITY:
        return
    if has_deepened:
        clock.changes = 0.6 * clock.changes + (clock.move != NO_MOVE and best.move != clock.move)
        clock.value = best.value if clock.move == NO_MOVE else (2 * clock.value + best.value) / 3
        clock.move = best.move
    cdef double logit = LOGIT_VALUE * root.searcher.spread
    cdef double fall = max(-0.2, min(2 * (clock.value - best.value) / logit, 0.7))
    cdef double share = (0.9 + 0.7 * clock.changes) * (1 + fall) * min(2.2 - 1.8 * clock.best_share, 1.4)
    share /= 1 + min((best.value / logit) ** 2 / 8, 1.0)
    if root.list.floor > 0 or root.list.ceiling < 0:
        share = PROVEN_SHARE
    clock.last_start = clock.start + LAST_START * share * clock.usual
    root.deadline = min(clock.latest, clock.start + OVERRUN * share * clock.usual)
