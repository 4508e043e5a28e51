"""Which moves keep a position's score. One null window says so, where a move's own score takes several."""

from inarow.native.bulk.job cimport SolveWorker
from inarow.native.core.position cimport Position, canonical_key, is_over, legal_cell, lift, place, turn
from inarow.native.solve.book cimport BookIndex, book_probe
from inarow.native.solve.solver cimport Proof, plain_bounds

cdef enum:
    QUICK_SCORES = 4  # A search for a loss within this many of the lowest score is a shallow one.


cdef class BestMovesWorker(SolveWorker):
    """Scores each best move exactly, and every other as 1 less."""

    cdef int best

    cdef void start_moves(self, Position* position) noexcept nogil:
        self.best = self.score(position)

    cdef int score_move(self, Position* child) noexcept nogil:
        if self.counters.aborted or (self.weak and self.best < 0):
            return self.best
        return self.best - (not reaches(self, child, self.best))


cdef class MattersWorker(SolveWorker):
    """Scores 1 if some move is worse than another, and otherwise 0."""

    cdef int score(self, Position* position) noexcept nogil:
        if is_over(position):
            return 0
        cdef int best = SolveWorker.score(self, position)
        if self.counters.aborted or (self.weak and best < 0):
            return 0
        cdef int quick = min(best, 1 - (position.shape.cells - position.ply) // 2 + QUICK_SCORES)
        return has_move_under(self, position, quick) or has_move_under(self, position, best)


cdef bint has_move_under(SolveWorker worker, Position* position, int score) noexcept nogil:
    cdef int move, cell
    cdef bint found = False
    for move in range(position.shape.move_count):
        cell = legal_cell(position, move)
        if cell >= 0 and not found and not worker.counters.aborted:
            place(position, cell, turn(position))
            found = not reaches(worker, position, score)
            lift(position, cell)
    return found


cdef bint reaches(SolveWorker worker, const Position* child, int score) noexcept nogil:
    # Does the move that led to this position score at least so much?
    cdef Proof known = plain_bounds(child, False)
    cdef int found, reply
    if not known.lower <= -score < known.upper:
        return known.upper <= -score
    cdef const BookIndex* book = &worker.solver.book
    if child.ply > book.depth or not book_probe(book, canonical_key(child), &found):
        found = worker.solver.null_window(child, -score, &reply, &worker.counters)
    return found <= -score
