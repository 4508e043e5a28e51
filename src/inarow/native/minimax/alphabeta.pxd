# Depth-limited alpha-beta over the open-lines evaluation, or the user's. Its value is always plain minimax's.

from libc.stdint cimport int16_t, uint16_t

from inarow.native.core.position cimport MAX_CELLS, MAX_SYMMETRIES, Key, Position, Shape
from inarow.native.core.lines cimport MAX_LINES, TALLY_COUNT, Lines
from inarow.native.tt.table cimport Buckets
from inarow.native.core.control cimport Counters


cdef enum:  # The ideas that the search uses. Each includes those before it; only benchmarks leave any out.
    MINIMAX
    PRUNING
    ORDERING
    TABLE
    SYMMETRY


cdef struct SearchState:
    # Fixed by the game and the weights.
    const Shape* shape
    const Lines* lines
    int ideas
    int symmetries
    int inverse[MAX_SYMMETRIES]
    int16_t order[MAX_CELLS]  # the moves, in the order to try them when nothing better is known
    int16_t move_at[MAX_CELLS]  # by cell
    int fall  # what a stone takes from its move's `landing`
    int worths[TALLY_COUNT]
    int gains[2][TALLY_COUNT]  # by side: what one more stone in a line adds to that side's evaluation
    int urges[2][TALLY_COUNT]  # and to the move's place in the order

    Buckets table
    unsigned age
    Counters* counters
    # Each is NULL, or the HookCaller that has the user's own.
    void* own_evaluation
    void* own_order

    # The position in hand.
    Position position  # Only its cells follow the moves, for the rules other than freestyle to read.
    int ply
    int side  # to move
    int total  # the evaluation, for the side to move
    int16_t landing[MAX_CELLS]  # by move: the cell that it fills, or less than 0 if there is no room
    uint16_t tallies[MAX_LINES]
    # By ply.
    uint16_t path[MAX_CELLS]  # the cells filled since the root
    Key keys[MAX_CELLS + 1][MAX_SYMMETRIES]
    int16_t killers[MAX_CELLS + 1]  # the last best move at the frontier
    int line_ends[MAX_CELLS + 2]
    int16_t best_lines[MAX_CELLS + 1][MAX_CELLS]  # the moves from this ply to its line's end, by ply


cdef void prepare(
    SearchState* search, const Shape* shape, const Lines* lines, const int* weights, int ideas
) noexcept nogil
cdef void set_root(SearchState* search, const Position* position) noexcept nogil
cdef int root_estimate(SearchState* search) noexcept nogil
cdef int alphabeta(SearchState* search, int depth, int alpha, int beta) noexcept nogil
