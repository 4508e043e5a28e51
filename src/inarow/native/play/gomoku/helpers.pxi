# Lazy SMP: more threads search the same root, and help only through the table.

cdef class Helper(HelperCounters):
    cdef Limits limits  # its own, since it works on between the calling thread's spells
    cdef State state
    cdef cython.pymutex running

    def __cinit__(self, control, State state not None):
        self.state, self.limits.deadline = state, INFINITY
        self.counters.limits, state.search.counters = &self.limits, &self.counters

    def run(self):
        cdef int value = 0, depth = PLY + self.counters.thread * 5 * PLY // 8 % PLY
        with self.running, nogil:
            while depth < 64 * PLY and not load_shared(&self.limits.stopped):
                value = aspire(self.state.search, depth, value)
                depth += PLY

    def dismiss(self):
        store_shared(&self.limits.stopped, True)
        with self.running:  # A mutex, unlike Thread.join, waits through a Ctrl-C.
            self.retire()
