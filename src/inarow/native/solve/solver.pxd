# What every exact solver is, and how its yes-or-no answers become a score.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Position, Rules, key_before
from inarow.native.solve.book cimport BookIndex
from inarow.native.tt.table cimport Table
from inarow.native.core.control cimport Counters
from inarow.native.core.primitives cimport load_shared, store_shared


cdef enum:
    NO_MOVE = -1
    BUSY_SLOTS = 4096


cdef struct Proof:  # The score lies in lower..upper, and the move, if there is one, reaches lower.
    int lower
    int upper
    int move


cdef class ThreatSearch:
    # A search for wins by threats, which are far beyond a solver's depth on a large board.

    # The most plies in which this move wins, or 0 if it finds none. The game is not over.
    cdef int plies_to_win(self, const Position* position, int* move, Counters* counters) noexcept nogil


cdef class Solver:
    # Serves one game. Any number of threads may search at once, each with its own Counters.
    cdef readonly Rules rules
    cdef readonly Table table
    cdef readonly object token  # the table is this solver's for as long as `table.owner is token`
    cdef public ThreatSearch threats  # asked first, unless it is None
    cdef object book_bytes
    cdef BookIndex book
    cdef uint64_t busy[BUSY_SLOTS]  # the positions that parallel threads are in

    # Is the position worth more than `guess`? A result above the guess is a lower bound on the score, and
    # `move` then reaches it. Any other is an upper bound, and `move` is a fair try.
    # The game is not over, the mover has no win in one, and the guess is at least the lowest score
    # that the ply allows and below the highest.
    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil


# What the rules alone say of any position. A win in one comes with its move.
cdef Proof plain_bounds(const Position* position, bint weak) noexcept nogil
# MTD: narrows `proof` by null-window searches until its bounds meet at the score, or the search aborts.
# It takes any position.
cdef void prove(
    Solver solver, const Position* position, bint weak, bint needs_move, Proof* proof, Counters* counters
) noexcept nogil
# What `null_window` asks of its caller.
cdef bint is_open_question(const Position* position, int guess) noexcept nogil


cdef inline int plies_left(const Position* position, int score) noexcept nogil:
    # As Game.plies_left.
    cdef int empty = position.shape.cells - position.ply, plies = empty + 2 - 2 * abs(score)
    return empty if score == 0 else plies - ((plies & 1) != (score > 0))


cdef inline int canonical_view(const Position* position) noexcept nogil:
    # The free solver searches mirror images the same way up, so they share their entries in the table.
    cdef int symmetry, view = 0
    for symmetry in range(1, position.shape.symmetries):
        if key_before(position.keys[symmetry], position.keys[view]):
            view = symmetry
    return view


# ABDADA (Weill), with the busy positions in a small table of their own. A node's first move is searched by
# every thread; a later move that is busy is put off until the node's other moves are done. This only steers,
# so a lost or false entry costs time and never a score.

cdef inline bint is_busy(const uint64_t* busy, uint64_t key) noexcept nogil:
    return load_shared(&busy[key % BUSY_SLOTS]) == key


cdef inline void set_busy(uint64_t* busy, uint64_t key) noexcept nogil:
    store_shared(&busy[key % BUSY_SLOTS], key)


cdef inline void clear_busy(uint64_t* busy, uint64_t key) noexcept nogil:
    if is_busy(busy, key):
        store_shared(&busy[key % BUSY_SLOTS], 0)
