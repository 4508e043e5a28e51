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
