# Sharing a call's time between the selective search, the solver and the prover.
#
# The last two have a turn before each iteration, so their proofs come as the search goes, and not at the end.
# Under a node limit effort is counted in nodes, and theirs are counted apart. So the selective search then
# does just the same with them as without, until they prove something.

cdef double FIRST_SECONDS = 0.001, FIRST_NODES = 10_000
cdef double GROWTH = 4  # No turn is longer than this many times its side's effort so far.
cdef double ADVANCE = 1.4  # The solver is paid ahead, since each iteration is longer than the last.
cdef double PROVER_RATIO = 2  # the prover's effort over the selective search's, while a proof looks near
cdef uint64_t SOLO_NODES = 1000  # A shorter search starts no threads.


cdef void take_turns(Root root) noexcept nogil:
    cdef int deepest = 0
    while root.depth < least_depth(root) and can_deepen(root) and not is_stopped(root):
        search_turn(root, INFINITY, INFINITY)
    while not is_settled(&root.list, root.options.scores) and not is_spent(root):
        if root.prover is not None:
            prover_turn(root)
        if root.solver is not None and (root.depth >= deepest or not can_deepen(root)):
            deepest = root.depth
            solver_turn(root)
        watch_clock(root, False)
        if is_settled(&root.list, root.options.scores) or is_spent(root):
            break
        if can_deepen(root):
            if not search_turn(root, longest_search(root), root.deadline):
                deepest = 0
        elif root.solver is None or root.solved >= root.options.nodes:
            break
    allow(root, INFINITY, INFINITY)
    glance(root)


cdef bint search_turn(Root root, double effort, double deadline) noexcept nogil:
    if root.wants_helpers and root.counters.nodes > SOLO_NODES:
        with gil:
            start_helpers(root)
    cdef double start = allow(root, effort, deadline)
    cdef bint finished = deepen(root)
    root.searched += effort_now(root) - start
    watch_clock(root, finished)
    if finished and root.depth >= least_depth(root):
        report(root)
    return finished


cdef inline int least_depth(Root root) noexcept nogil:
    # So many plies are searched whatever the limits. With gravity there is no threat search, and a ranking
    # needs a second ply to show a double threat.
    return 1 + (root.options.scores and root.list.position.shape.gravity)


cdef inline double longest_search(Root root) noexcept nogil:
    if counts_nodes(root):
        return root.options.nodes - root.searched
    if root.solver is None and root.prover is None:
        return INFINITY
    return max(FIRST_SECONDS, GROWTH * root.searched)


cdef void prover_turn(Root root) noexcept nogil:
    cdef double effort = min(PROVER_RATIO * root.searched, root.options.nodes) - root.proved
    if effort < (FIRST_NODES if counts_nodes(root) else FIRST_SECONDS) / 4:
        return
    if looks_decided(root) or next_for_prover(root) >= 0:
        start = allow(root, effort, root.deadline)
        prove_wins(root)
        root.proved += effort_now(root) - start


cdef void solver_turn(Root root) noexcept nogil:
    cdef double share = solver_share(&root.list), most = root.options.nodes
    cdef double effort = max(FIRST_NODES if counts_nodes(root) else FIRST_SECONDS, GROWTH * root.solved)
    if can_deepen(root):
        effort, most = ADVANCE * share / (1 - share) * root.searched - root.solved, share * most
    effort = min(effort, most - root.solved)
    if effort > 0:
        start = allow(root, effort, root.deadline)
        if effort > FIRST_SECONDS and not root.has_main_solver:
            with gil:
                ask_for_main_solver(root, effort)
        prove_moves(root)
        root.solved += effort_now(root) - start


cdef double solver_share(const MoveList* list) noexcept nogil:
    if list.floor == list.ceiling:
        return 0.98
    if looks_solvable(&list.position):
        return 0.9
    # With gravity the solver sees tactics far ahead even where it cannot finish.
    return 0.4 if list.position.shape.gravity or not first_open(list, False) else 0.05


cdef void ask_for_main_solver(Root root, double seconds) noexcept:
    try:
        solver = root.solvers.when_ready(root.searcher.rules.game, seconds, root.deadline - clock_seconds())
    except BaseException as error:
        fail(root, error)
    else:
        if solver is not None:
            root.solver, root.has_main_solver = solver, True


cdef double allow(Root root, double effort, double deadline) noexcept nogil:
    # Interrupts the searches after this much more effort, or at the deadline. Returns `effort_now`.
    cdef double now = effort_now(root)
    cdef bint by_nodes = counts_nodes(root) and effort < INFINITY
    root.counters.deadline = deadline if counts_nodes(root) else min(deadline, now + effort)
    limit_nodes(root.counters, <uint64_t>(now + ceil(effort)) if by_nodes else UINT64_MAX)
    return now


cdef inline double effort_now(Root root) noexcept nogil:
    return root.counters.nodes if counts_nodes(root) else clock_seconds()


cdef inline bint counts_nodes(Root root) noexcept nogil:
    return root.options.nodes < MAX_NODES


cdef inline bint is_stopped(Root root) noexcept nogil:
    return load_shared(&root.counters.limits.stopped) != 0


cdef inline bint is_spent(Root root) noexcept nogil:
    if is_stopped(root) or root.searched >= root.options.nodes:
        return True
    return clock_seconds() >= min(root.deadline, root.clock.last_start)
