# What every exact solver is, and how its yes-or-no answers become a score.

from libc.stdint cimport uint16_t, uint64_t

from inarow.native.core.position cimport Position, Rules, key_before, win_score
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


cdef struct Verdict:
    int plies  # The mover wins within so many, or loses within minus so many. It is 0 if neither is proven.
    int move  # the one that wins, or else a fair try, or NO_MOVE
    bint has_failed  # More nodes would not help.


cdef class WinProver:
    # A search for wins that are far beyond a solver's depth on a large board. It never proves a draw.
    # It keeps what it learns, and any number of threads may ask it at once. No game that it gets is over.

    # Searches for about so many nodes.
    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil
    # What it has proven already, without a search.
    cdef Verdict recall(self, const Position* position, Counters* counters) noexcept nogil
    # The moves of that proof's main line, as far as it has them. It returns their number.
    cdef int follow(self, const Position* position, uint16_t* moves, Counters* counters) noexcept nogil
    # The mover's winning move, if it follows with little search from what is proven. Otherwise NO_MOVE.
    # `reply` is the opponent's last move, or NO_MOVE.
    cdef int known_move(self, const Position* position, int reply, Counters* counters) noexcept nogil
    # Does a short search find a win for the mover that has no quiet move?
    cdef bint wins_by_threats(self, const Position* position, Counters* counters) noexcept nogil


cdef class Solver:
    # Serves one game. Any number of threads may search at once, each with its own Counters.
    cdef readonly Rules rules
    cdef readonly Table table
    cdef readonly object token  # the table is this solver's for as long as `table.owner is token`
    cdef public WinProver prover  # or None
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
    # The prover's own, but with as many threads as `null_window`.
    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil


# What the rules alone say of any position. A win in one comes with its move.
cdef Proof plain_bounds(const Position* position, bint weak) noexcept nogil
# MTD: narrows `proof` by null-window searches until its bounds meet at the score, or the search aborts.
# It takes any position.
cdef void prove(
    Solver solver, const Position* position, bint weak, bint needs_move, Proof* proof, Counters* counters
) noexcept nogil
# As `null_window`, but it takes turns with the prover where that may help.
cdef int answer(
    Solver solver, const Position* position, int guess, int* move, Counters* counters
) noexcept nogil
# What `null_window` asks of its caller.
cdef bint is_open_question(const Position* position, int guess) noexcept nogil
cdef int first_legal_move(const Position* position) noexcept nogil


cdef inline int plies_left(const Position* position, int score) noexcept nogil:
    # As Game.plies_left.
    cdef int empty = position.shape.cells - position.ply, plies = empty + 2 - 2 * abs(score)
    return empty if score == 0 else plies - ((plies & 1) != (score > 0))


cdef inline int score_of(const Position* position, Verdict verdict) noexcept nogil:
    # A lower bound if it is above 0, and an upper bound if it is below.
    cdef int plies = verdict.plies if verdict.plies > 0 else -verdict.plies
    cdef int score = win_score(position.shape.cells, position.ply + plies)
    return score if verdict.plies > 0 else -score if verdict.plies else 0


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
