from libc.stdint cimport int64_t, uint16_t, uint64_t

from inarow.native.core.control cimport Counters, SearchControl
from inarow.native.core.generator cimport Generator
from inarow.native.core.position cimport MAX_CELLS, MAX_SYMMETRIES, Position
from inarow.native.play.base cimport Searcher
from inarow.native.solve.solver cimport Solver, WinProver


cdef struct RootMove:
    int move
    int tiebreak  # The greater wins a tie.
    int luck  # what a level adds to its estimate
    int lower, upper  # on its exact score
    int value, depth  # Its estimate, and the plies behind that. At depth 0 it has none.
    int fresh  # its estimate in the iteration under way, or NO_VALUE
    int length  # of its line
    int64_t standing


cdef struct MoveList:
    Position position
    int count
    int top  # So many of the best moves are shown.
    int floor, ceiling  # on the position's exact score
    int least  # the lowest `lower` among the top moves
    int bar  # A move without an estimate is taken to be worth less than this.
    bint symmetric[MAX_SYMMETRIES]  # Does this symmetry leave the position as it is?
    RootMove* order[MAX_CELLS]  # best first
    RootMove* twin[MAX_CELLS]  # by move: the one that stands for it and its mirror images
    RootMove moves[MAX_CELLS]
    uint16_t lines[MAX_CELLS][MAX_CELLS]  # by move


cdef struct Options:  # As in `inarow._core.requests.Request`.
    int top, depth, blur
    uint64_t nodes
    double slips
    bint sees_threats, scores, shuffles
    int move_count
    int moves[MAX_CELLS]  # those to consider, in tie-break order


cdef struct Clock:
    double start, usual, latest  # `usual` is the seconds for an ordinary move, and infinite without a clock.
    double last_start  # of an iteration
    double changes  # of the best move. Earlier ones fade.
    int move
    double value  # a running mean of the best move's estimate
    double best_share  # of the last iteration's nodes, those spent on its first move


cdef class Root:
    cdef readonly Searcher searcher
    cdef Options options
    cdef MoveList list
    cdef Counters* counters
    cdef Generator generator
    cdef bint is_table_used

    cdef int depth  # of the last iteration that finished
    cdef int shown_depth  # of the estimates
    cdef double deadline
    cdef Clock clock
    cdef double searched, solved, proved  # the effort so far: nodes under a node limit, and otherwise seconds

    # `run` sets these, and `choose` does not.
    cdef SearchControl control
    cdef Solver solver
    cdef WinProver prover
    # From a proof that every move loses. Only the results show it, so estimates still find the best defence.
    cdef int proven_ceiling
    cdef int question  # the place of the move that the prover last took
    cdef object solvers, report
    cdef bint keeps_lines, has_news, has_main_solver, wants_helpers
    cdef double quiet_until
    cdef list helpers  # their roots

    cdef int configure(self, request) except -1
    # The best move of a position that is not over, for a caller without the GIL. No solver takes part.
    cdef int choose(self, const Position* position, uint64_t seed, Counters* counters) noexcept nogil
