# Lazy SMP: more threads deepen the same root for the whole call, and help through the shared table.

@cython.internal
cdef class RootHelper(HelperCounters):
    cdef Limits limits  # its own, so that it can be dismissed
    cdef Root root
    cdef cython.pymutex running

    def __cinit__(self, control, Root root not None):
        self.root, self.limits.deadline, self.counters.limits = root, INFINITY, &self.limits

    def run(self):
        with self.running, nogil:
            while not load_shared(&self.limits.stopped) and can_deepen(self.root):
                deepen(self.root)

    def dismiss(self):
        store_shared(&self.limits.stopped, True)
        with self.running:  # A mutex, unlike Thread.join, waits through a Ctrl-C.
            self.retire()


cdef void start_helpers(Root leader) noexcept:
    cdef Root root
    cdef RootHelper helper
    leader.wants_helpers = False
    try:
        for root in leader.helpers:
            helper = RootHelper(leader.control, root)
            root.options = leader.options
            set_up(root, &leader.list.position, 0, &helper.counters)
            root.depth = leader.depth + helper.counters.thread % 2
            reorder(&root.list)
            Thread(target=helper.run, name="inarow", daemon=True).start()
    except RuntimeError:  # The system has no more threads.
        pass
    except BaseException as error:
        fail(leader, error)


cdef int hear_helpers(Root leader) except -1:
    # Ends them, and takes their proofs. A player also takes the choice of one that has searched deeper.
    cdef MoveList* list = &leader.list
    cdef RootHelper helper
    cdef RootMove* own
    cdef RootMove* best
    for helper in leader.control.helpers.copy():
        helper.dismiss()
        for move in helper.root.list.order[: helper.root.list.count]:
            own = list.twin[move.move]
            if not leader.options.scores and is_open(own) and not is_open(move):
                restrict(own, move.lower, move.upper)
                own.length = 1
        reorder(list)
        best = helper.root.list.order[0]
        own = list.twin[best.move]
        if not leader.options.scores and is_open(own) and best.depth > list.order[0].depth:
            for move in list.order[: list.count]:
                move.depth = 0
            own.value, own.depth, own.length, list.bar = best.value, best.depth, 1, best.value
            leader.shown_depth = best.depth
            reorder(list)
        if leader.keeps_lines and list.order[0].length == 1 and not leader.options.scores:
            own = list.order[0]
            own.length = leader.searcher.line(own.move, list.lines[own.move])
    return 0
