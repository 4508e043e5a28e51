# What every exact solver is, and how its yes-or-no answers become a score.

from libc.stdint cimport uint8_t, uint64_t

from inarow.native.core.position cimport Key, Position, Rules
from inarow.native.tt.table cimport Table
from inarow.native.core.control cimport Meter
from inarow.native.core.primitives cimport load_shared, store_shared


cdef enum:
    NO_MOVE = -1
    MARK_COUNT = 4096


cdef struct BookIndex:  # A Book's own bytes: sorted keys, and a score for each.
    const uint8_t* keys
    const uint8_t* scores
    Py_ssize_t count
    int key_size
    int depth  # -1 without a book


cdef struct Proof:  # The score lies in lower..upper, and the move, if there is one, reaches lower.
    int lower
    int upper
    int move


cdef class Solver:
    # Serves one game. Any number of threads may probe at once, each with its own Meter.
    cdef readonly Rules rules
    cdef readonly Table table
    cdef readonly object token  # the table is this solver's for as long as `table.owner is token`
    cdef object book_bytes
    cdef BookIndex book
    cdef uint64_t marks[MARK_COUNT]  # the positions that racing threads are in

    # Is the position worth more than `guess`? A result above the guess is a lower bound on the score, and
    # `move` then reaches it. Any other is an upper bound, and `move` is a fair try.
    # The game is not over, the mover has no win in one, and the guess is at least the lowest score
    # that the ply allows and below the highest.
    cdef int probe(self, const Position* position, int guess, int* move, Meter* meter) noexcept nogil


# What the rules alone say of any position. A win in one comes with its move.
cdef Proof plain_bounds(const Position* position, bint weak) noexcept nogil
# Narrows `proof` until its bounds meet at the score, or the meter aborts. It takes any position.
cdef void prove(
    Solver solver, const Position* position, bint weak, bint needs_move, Proof* proof, Meter* meter
) noexcept nogil
# Looks up a canonical key.
cdef bint book_find(const BookIndex* book, Key key, int* score) noexcept nogil


# Threads that race share out the work by marking where they are. A node's first move is searched by all of
# them; a later move that is marked is put off until the node's other moves are done. Marks only steer, so a
# lost or false one costs time and never a score.

cdef inline bint is_marked(const uint64_t* marks, uint64_t key) noexcept nogil:
    return load_shared(&marks[key % MARK_COUNT]) == key


cdef inline void mark(uint64_t* marks, uint64_t key) noexcept nogil:
    store_shared(&marks[key % MARK_COUNT], key)


cdef inline void unmark(uint64_t* marks, uint64_t key) noexcept nogil:
    if is_marked(marks, key):
        store_shared(&marks[key % MARK_COUNT], 0)
