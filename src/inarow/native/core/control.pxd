# The clock, the counters and the stop switch of a native engine.

from libc.stdint cimport uint64_t, uintptr_t

from inarow.native.core.primitives cimport stack_is_below


cdef struct Limits:  # One for each engine. All of a call's threads read it.
    uint64_t stopped
    double deadline
    double next_visit  # when the calling thread next takes the GIL, for signals and progress
    void* control


cdef enum:
    PATH_FORKS = 12


cdef struct Fork:  # A node on the way from the root to where an exact search is.
    int failed, moves


cdef struct Counters:  # One for each thread.
    uint64_t nodes, cutoffs, table_probes, table_hits, leaves, first_move_cutoffs
    uint64_t next_poll  # 0 to poll at once, as a new search should
    uintptr_t stack_floor  # A search that takes the stack below this ends in an error, and not a crash.
    uint64_t stride  # nodes from one poll to the next
    double polled  # when the last was
    uint64_t shared_nodes  # as of then. Other threads may read only this.
    uint64_t node_limit  # change it with `limit_nodes`
    double deadline  # this thread's own, beside the call's
    bint aborted  # once set, results are worthless: unwind, and store nothing
    bint calling  # is this the thread that called the engine?
    int thread  # differs among the threads of one call
    uint64_t* answered  # NULL, unless other threads are searching the same position
    int forks  # between the root and the node. Starting it at PATH_FORKS keeps a search out of `path`.
    Fork path[PATH_FORKS + 1]  # the first of them, ended by one without moves. It serves only estimates.
    Limits* limits


cdef class Blank:  # Makes instances of a dataclass with slots. Their __init__ takes as long as an endgame.
    cdef type kind
    cdef tuple slots

    cdef object filled(self, tuple values)


cdef class SearchControl:
    cdef Limits limits
    cdef Counters counters  # the calling thread's
    cdef bint busy
    cdef double start, reported
    cdef object report  # None, or a function to call now and then
    cdef object error  # what a signal handler or `report` raised
    cdef readonly list helpers  # the HelperCounters of other threads at work on this call

    # Takes the engine for one call, or raises EngineBusyError. Pair it with `end` in a `finally`.
    cdef int begin(self, double seconds, object report) except -1
    cdef void end(self) noexcept
    # After an abort: raises KeyboardInterrupt, or whatever else broke in, if anything did.
    cdef int raise_error(self) except -1
    cpdef object read(self)


cdef class HelperCounters:  # One more thread's. They count towards the call's total until `retire`.
    cdef Counters counters
    cdef SearchControl control

    cdef int retire(self) except -1


cdef void poll(Counters* counters) noexcept nogil
cdef uintptr_t stack_floor() noexcept nogil  # for the calling thread
cdef void overflow(Counters* counters) noexcept nogil  # Ends the call with a RecursionError.


cdef inline bint tick(Counters* counters) noexcept nogil:
    # Counts a node. True if the search must end.
    counters.nodes += 1
    if counters.nodes >= counters.next_poll or stack_is_below(counters.stack_floor):
        poll(counters)
        return counters.aborted
    return False


cdef inline void start_path(Counters* counters) noexcept nogil:
    counters.forks = counters.path[0].moves = 0


cdef inline void enter_fork(Counters* counters, int failed, int moves) noexcept nogil:
    # Call it before searching one of a node's moves, and `leave_fork` after.
    if counters.forks < PATH_FORKS:
        counters.path[counters.forks] = Fork(failed, moves)
        counters.path[counters.forks + 1].moves = 0
    counters.forks += 1


cdef inline void leave_fork(Counters* counters) noexcept nogil:
    counters.forks -= 1


cdef inline bint lacks_stack(Counters* counters, size_t needed) noexcept nogil:
    # Beside `tick`, for a search whose frames are too large for the room under `stack_floor`.
    if stack_is_below(counters.stack_floor + needed):
        overflow(counters)
    return counters.aborted


cdef inline void limit_nodes(Counters* counters, uint64_t limit) noexcept nogil:
    # Aborts the search at the first node past the limit. It also lifts an abort: the next node looks afresh.
    counters.node_limit, counters.next_poll, counters.aborted = limit, 0, False
