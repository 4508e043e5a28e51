"""How a search without the GIL learns that it must stop."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport UINT64_MAX
from libc.string cimport memset

from inarow.native.core.primitives cimport clock_seconds, load_shared, store_shared

from inarow.errors import EngineBusyError
from inarow.results import Stats

# A node on the largest boards costs hundreds of times one on 7x6, so the stride follows the clock.
cdef double POLL_SECONDS = 0.0002
cdef uint64_t FIRST_STRIDE = 16, LONGEST_STRIDE = 512
cdef double VISIT_SECONDS = 0.02
cdef double REPORT_SECONDS = 0.1
cdef object blank = object.__new__


cdef class Watch:
    def __cinit__(self):
        self.limits.watch = <void*>self
        self.crew = []

    def stop(self):
        store_shared(&self.limits.stopped, True)

    def run(self, function):
        """Calls a function while holding the engine."""
        self.begin(0, None)
        try:
            return function()
        finally:
            self.end()

    cdef int begin(self, double seconds, object report) except -1:
        if self.busy:  # The GIL makes this test and the next line one step.
            raise EngineBusyError
        self.busy = True
        self.report, self.error = report, None
        self.start = self.reported = clock_seconds()
        self.limits.deadline, self.limits.next_visit = self.start + seconds, self.start + VISIT_SECONDS
        store_shared(&self.limits.stopped, False)
        reset(&self.meter, &self.limits)
        self.meter.calling = True
        if seconds > 0:
            self.meter.next_poll = self.meter.stride = FIRST_STRIDE
            self.meter.polled = self.start
        return 0

    cdef void end(self) noexcept:
        self.report = self.error = None
        self.busy = False

    cdef int raise_error(self) except -1:
        if self.error is not None:
            raise self.error
        return 0

    cpdef object read(self):
        """The work done so far. Of other threads still at work, it counts only the nodes."""
        cdef Meter total = self.meter
        cdef Gauge gauge
        for gauge in self.crew:
            total.nodes += load_shared(&gauge.meter.shared_nodes)
        stats = blank(Stats)  # Its __init__ is Python, and takes as long as an endgame.
        stats.nodes, stats.seconds, stats.cutoffs = total.nodes, clock_seconds() - self.start, total.cutoffs
        stats.table_probes, stats.table_hits = total.table_probes, total.table_hits
        stats.leaves, stats.first_move_cutoffs = total.leaves, total.first_move_cutoffs
        return stats


cdef class Gauge:
    def __cinit__(self, Watch watch not None, *_):
        self.watch = watch
        reset(&self.meter, &watch.limits)
        watch.crew.append(self)
        self.meter.seat = len(watch.crew)

    cdef int retire(self) except -1:
        self.watch.crew.remove(self)
        add(&self.watch.meter, &self.meter)
        return 0


cdef void reset(Meter* meter, Limits* limits) noexcept nogil:
    memset(meter, 0, sizeof(Meter))
    meter.node_limit, meter.limits = UINT64_MAX, limits


cdef void add(Meter* total, const Meter* part) noexcept nogil:
    total.nodes += part.nodes
    total.cutoffs += part.cutoffs
    total.table_probes += part.table_probes
    total.table_hits += part.table_hits
    total.leaves += part.leaves
    total.first_move_cutoffs += part.first_move_cutoffs


cdef void poll(Meter* meter) noexcept nogil:
    cdef Limits* limits = meter.limits
    cdef double now = clock_seconds()
    if meter.calling and now >= limits.next_visit:
        limits.next_visit = now + VISIT_SECONDS
        with gil:
            visit(<Watch>limits.watch, now)
    if (
        load_shared(&limits.stopped)
        or now >= limits.deadline
        or meter.nodes > meter.node_limit
        or (meter.race_over != NULL and load_shared(meter.race_over))
    ):
        meter.aborted = True
    if not meter.next_poll:
        meter.stride = FIRST_STRIDE
    elif now - meter.polled < POLL_SECONDS:
        meter.stride = min(2 * meter.stride, LONGEST_STRIDE)
    else:
        meter.stride = (meter.stride + 1) // 2
    meter.polled = now
    store_shared(&meter.shared_nodes, meter.nodes)
    # Once aborted, every node polls, so every tick says so.
    meter.next_poll = 0 if meter.aborted else min(meter.nodes + meter.stride, meter.node_limit) + 1


cdef void visit(Watch watch, double now) noexcept:
    try:
        PyErr_CheckSignals()
        if watch.report is not None and now - watch.reported >= REPORT_SECONDS:
            watch.reported = now
            watch.report()
    except BaseException as error:
        watch.error = error
        store_shared(&watch.limits.stopped, True)
