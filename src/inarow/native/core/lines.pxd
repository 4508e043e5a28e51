# A game's lines of k cells, and the stones in each: what depth-limited searches update move by move.

from libc.stdint cimport uint8_t, uint16_t

from inarow.native.core.position cimport MAX_CELLS, MAX_SIDE, Position, Rules


cdef enum:
    WIN = 30_000
    MAX_ESTIMATE = 29_000
    MAX_LINES = 1482  # 20x20, k = 2
    MAX_CROSSINGS = 6912  # 20x20, k = 9
    # A line's tally is the first player's stones in it, plus TALLY_BASE times the second's.
    TALLY_BASE = MAX_SIDE + 1
    TALLY_COUNT = TALLY_BASE * TALLY_BASE


cdef struct Line:
    uint16_t start
    uint8_t stride


cdef struct Lines:
    int count
    Line line[MAX_LINES]
    # The lines through cell c are through[first[c]] up to, but without, through[first[c + 1]].
    uint16_t first[MAX_CELLS + 1]
    uint16_t through[MAX_CROSSINGS]


cdef class LineIndex:  # Owns the Lines of a game.
    cdef Rules rules
    cdef Lines lines


cpdef LineIndex line_index_of(Rules rules)
cdef void tally_lines(const Lines* lines, const Position* position, uint16_t* tallies) noexcept nogil


# A side is a player less 1.

cdef inline int tally_of(int side, int own, int opposing) noexcept nogil:
    return opposing + TALLY_BASE * own if side else own + TALLY_BASE * opposing


cdef inline int worth(const int* weights, int tally) noexcept nogil:
    # What a line without a win adds to the first player's evaluation.
    cdef int first = tally % TALLY_BASE, second = tally // TALLY_BASE
    return (0 if second else weights[first]) - (0 if first else weights[second])


cdef inline int as_estimate(int total) noexcept nogil:
    return max(-MAX_ESTIMATE, min(<int>MAX_ESTIMATE, total))


cdef inline int from_root(int value, int root_ply) noexcept nogil:
    # Inside a search a win is worth WIN less its stone's number in the game, so that a table entry serves
    # any root. Callers count from the root.
    if value > MAX_ESTIMATE:
        return value + root_ply
    return value - root_ply if value < -MAX_ESTIMATE else value
