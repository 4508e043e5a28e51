"""How a search without the GIL learns that it must stop."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX
from libc.string cimport memset

from inarow.native.core.primitives cimport (
    clock_seconds, instruction_level, load_shared, stack_bottom, store_shared
)

from dataclasses import fields

from inarow._core.limits import Interrupted
from inarow.errors import EngineBusyError
from inarow.results import Stats

# A node on the largest boards costs hundreds of times one on 7x6, so the stride follows the clock.
cdef double POLL_SECONDS = 0.0002
cdef uint64_t FIRST_STRIDE = 16, LONGEST_STRIDE = 512
cdef double VISIT_SECONDS = 0.02
cdef double REPORT_SECONDS = 0.1
cdef uintptr_t SPARE_STACK = 28 << 10  # for what runs between ticks: a node, its VCF or a progress callback


cdef extern from *:
    """
    #define INAROW_ALLOCATE(kind) ((PyTypeObject*)(kind))->tp_alloc((PyTypeObject*)(kind), 0)
    #define INAROW_SET_SLOT(slot, owner, value) Py_TYPE(slot)->tp_descr_set(slot, owner, value)
    """
    object allocate "INAROW_ALLOCATE"(object kind)
    int set_slot "INAROW_SET_SLOT"(object slot, object owner, object value) except -1


cdef class Blank:
    def __cinit__(self, type kind not None):
        self.kind, self.slots = kind, tuple([vars(kind)[field.name] for field in fields(kind)])

    cdef object filled(self, tuple values):
        made = allocate(self.kind)
        cdef Py_ssize_t index
        for index in range(len(values)):
            set_slot(self.slots[index], made, values[index])
        return made


cdef Blank blank_stats = Blank(Stats)


def supported_level():
    """0 if this processor runs only the portable kernels, 1 with AVX2, and 2 with AVX-512."""
    return instruction_level()


cdef class SearchControl:
    def __cinit__(self):
        self.limits.control = <void*>self
        self.helpers = []

    def stop(self):
        store_shared(&self.limits.stopped, True)

    def run(self, function, double seconds=0):
        """Calls a function while holding the engine."""
        self.begin(seconds, None)
        try:
            return function()
        finally:
            self.dismiss_helpers()
            self.end()

    def limit_nodes(self, uint64_t limit):
        """Ends the call under way at the first node past the limit."""
        limit_nodes(&self.counters, limit)

    def read_stopped(self):
        """`read`, without the nodes past the limit, which heard of the abort and were not entered."""
        self.counters.nodes = min(self.counters.nodes, self.counters.node_limit)
        return self.read()

    def count_node(self):
        """For a search in Python. It raises Interrupted when that must end."""
        self.counters.next_poll = 0
        if tick(&self.counters):
            self.raise_error()
            raise Interrupted

    def path(self):
        """(moves that have failed, moves) at each fork, down to where the calling thread's solver is."""
        forks = []
        while self.counters.path[len(forks)].moves:
            forks.append((self.counters.path[len(forks)].failed, self.counters.path[len(forks)].moves))
        return forks

    def dismiss_helpers(self):
        """Ends the threads that a search left running."""
        while self.helpers:
            self.helpers[0].dismiss()

    cdef int begin(self, double seconds, object report) except -1:
        if self.busy:  # The GIL makes this test and the next line one step.
            raise EngineBusyError
        self.busy = True
        self.report, self.error = report, None
        self.start = self.reported = clock_seconds()
        self.limits.deadline, self.limits.next_visit = self.start + seconds, self.start + VISIT_SECONDS
        store_shared(&self.limits.stopped, False)
        reset(&self.counters, &self.limits)
        self.counters.calling = True
        if seconds > 0:
            self.counters.next_poll = self.counters.stride = FIRST_STRIDE
            self.counters.polled, self.counters.stack_floor = self.start, stack_floor()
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
        cdef Counters total = self.counters
        cdef HelperCounters helper
        for helper in self.helpers:
            total.nodes += load_shared(&helper.counters.shared_nodes)
        return blank_stats.filled((
            total.nodes, clock_seconds() - self.start, total.cutoffs, total.table_probes, total.table_hits,
            total.leaves, total.first_move_cutoffs,
        ))


cdef class HelperCounters:
    def __cinit__(self, SearchControl control not None, *_):
        self.control = control
        reset(&self.counters, &control.limits)
        control.helpers.append(self)
        self.counters.thread = len(control.helpers)

    cdef int retire(self) except -1:
        self.control.helpers.remove(self)
        add(&self.control.counters, &self.counters)
        return 0


cdef void reset(Counters* counters, Limits* limits) noexcept nogil:
    memset(counters, 0, sizeof(Counters))
    counters.node_limit, counters.limits = UINT64_MAX, limits
    counters.deadline = INFINITY


cdef void add(Counters* total, const Counters* part) noexcept nogil:
    total.nodes += part.nodes
    total.cutoffs += part.cutoffs
    total.table_probes += part.table_probes
    total.table_hits += part.table_hits
    total.leaves += part.leaves
    total.first_move_cutoffs += part.first_move_cutoffs


cdef void poll(Counters* counters) noexcept nogil:
    cdef Limits* limits = counters.limits
    cdef double now = clock_seconds()
    if counters.calling and now >= limits.next_visit:
        limits.next_visit = now + VISIT_SECONDS
        with gil:
            visit(<SearchControl>limits.control, now)
    counters.stack_floor = stack_floor()
    if stack_is_below(counters.stack_floor):
        overflow(counters)
    if (
        load_shared(&limits.stopped)
        or now >= min(limits.deadline, counters.deadline)
        or counters.nodes > counters.node_limit
        or (counters.answered != NULL and load_shared(counters.answered))
    ):
        counters.aborted = True
    if not counters.next_poll:
        counters.stride = FIRST_STRIDE
    elif now - counters.polled < POLL_SECONDS:
        counters.stride = min(2 * counters.stride, LONGEST_STRIDE)
    else:
        counters.stride = (counters.stride + 1) // 2
    counters.polled = now
    store_shared(&counters.shared_nodes, counters.nodes)
    # Once aborted, every node polls, so every tick says so.
    cdef uint64_t last = min(counters.nodes + counters.stride, counters.node_limit)
    counters.next_poll = 0 if counters.aborted else last + 1


cdef uintptr_t stack_floor() noexcept nogil:
    cdef uintptr_t bottom = stack_bottom()
    # A coroutine library may have put the call on a stack of its own.
    return 0 if not bottom or stack_is_below(bottom) else bottom + SPARE_STACK


cdef void overflow(Counters* counters) noexcept nogil:
    if counters.limits.control and not load_shared(&counters.limits.stopped):
        with gil:
            (<SearchControl>counters.limits.control).error = RecursionError(
                "the thread's stack is too small for this search: call threading.stack_size(8 << 20) first"
            )
    store_shared(&counters.limits.stopped, True)
    counters.aborted, counters.next_poll = True, 0


cdef void visit(SearchControl control, double now) noexcept:
    try:
        PyErr_CheckSignals()
        if control.report is not None and now - control.reported >= REPORT_SECONDS:
            control.reported = now
            control.report()
    except BaseException as error:
        control.error = error
        store_shared(&control.limits.stopped, True)
