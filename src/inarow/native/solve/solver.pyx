"""The base of the exact solvers, and the guesses that drive them."""

from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX

from inarow.native.core.position cimport (
    Board, canonical_key, cell_of, completes_line, is_over, legal_cell, rules_of, turn, win_score
)
from inarow.native.core.control cimport SearchControl, limit_nodes, tick
from inarow.native.solve.book cimport book_probe, open_book

cdef enum:
    FIRST_HORIZON = 12  # how many plies ahead the first guess looks for a win
    STEP = 3
    FEW_CELLS = 64  # With no more empty cells than this, a solver finds wins by threats soon enough.


cdef class ThreatSearch:
    cdef int plies_to_win(self, const Position* position, int* move, Counters* counters) noexcept nogil:
        return 0


cdef class Solver:
    def __cinit__(self, game, Table table not None, book, *_):
        self.rules, self.table, self.token = rules_of(game), table, object()
        self.book_bytes = open_book(&self.book, book)

    def ask(self, Board board not None, int guess, uint64_t node_limit=UINT64_MAX):
        """`null_window` on any position, for tests and fitting: (bound, move, nodes), or None if too long."""
        cdef Position position = board.checked()[0]
        if board.rules.game != self.rules.game or self.table.owner is not self.token:
            raise ValueError("this solver serves another game, or has lost its table")
        position.shape = &self.rules.shape
        cdef Proof proof = plain_bounds(&position, False)
        if not proof.lower <= guess < proof.upper:
            return proof.lower if guess < proof.lower else proof.upper, proof.move, 1
        cdef SearchControl control = SearchControl()
        control.begin(INFINITY, None)
        limit_nodes(&control.counters, node_limit)
        with nogil:
            proof.lower = self.null_window(&position, guess, &proof.move, &control.counters)
        control.raise_error()
        return None if control.counters.aborted else (proof.lower, proof.move, control.counters.nodes)

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        counters.aborted = True  # The base class proves nothing.
        return guess


cdef void prove(
    Solver solver, const Position* position, bint weak, bint needs_move, Proof* proof, Counters* counters
) noexcept nogil:
    cdef int score, guess, move = NO_MOVE
    proof[0] = plain_bounds(position, weak)
    if is_over(position) or proof.move != NO_MOVE:
        tick(counters)  # Nothing is left to search, but a caller with many positions still hears of a stop.
        return
    cdef int lowest = proof.lower
    try_book_and_threats(solver, position, weak, proof, counters)
    if counters.aborted:
        return

    while proof.lower < proof.upper or (needs_move and proof.move == NO_MOVE and proof.lower > lowest):
        guess = next_guess(position, proof) if proof.lower < proof.upper else proof.lower - 1
        score = solver.null_window(position, guess, &move, counters)
        if counters.aborted:
            return
        if score > guess:
            proof.move = move
            settle(proof, max(score, proof.lower), proof.upper, weak)
        else:
            settle(proof, proof.lower, score, weak)
    if needs_move and proof.move == NO_MOVE:  # Every move reaches the lowest score.
        proof.move = move if move != NO_MOVE else first_legal_move(position)


cdef inline void try_book_and_threats(
    Solver solver, const Position* position, bint weak, Proof* proof, Counters* counters
) noexcept nogil:
    cdef int score, plies, move = NO_MOVE
    if position.ply <= solver.book.depth and book_probe(&solver.book, canonical_key(position), &score):
        settle(proof, score, score, weak)
    elif solver.threats is not None and position.shape.cells - position.ply > FEW_CELLS:
        plies = solver.threats.plies_to_win(position, &move, counters)
        if plies and not counters.aborted:
            settle(proof, win_score(position.shape.cells, position.ply + plies), proof.upper, weak)
            proof.move = move


def first_bounds(Solver solver not None, Board board not None, SearchControl control not None):
    """Where `prove` starts from: (lower, upper, move or -1). The caller holds the control."""
    cdef Position position = board.checked()[0]
    cdef Proof proof = plain_bounds(&position, False)
    if not is_over(&position) and proof.move == NO_MOVE:
        position.shape = &solver.rules.shape
        with nogil:
            try_book_and_threats(solver, &position, False, &proof, &control.counters)
    return proof.lower, proof.upper, proof.move


def guess_between(Board board not None, int lower, int upper):
    """The guess that `prove` would try next."""
    cdef Proof proof = Proof(lower, upper, NO_MOVE)
    return next_guess(board.checked(), &proof)


cdef Proof plain_bounds(const Position* position, bint weak) noexcept nogil:
    cdef int score, move, cell
    if is_over(position):
        score = outcome(-win_score(position.shape.cells, position.ply), weak) if position.winner else 0
        return Proof(score, score, NO_MOVE)
    for move in range(position.shape.move_count):
        cell = cell_of(position, move)
        if cell >= 0 and completes_line(position, cell, turn(position)):
            score = outcome(win_score(position.shape.cells, position.ply + 1), weak)
            return Proof(score, score, move)
    return Proof(
        outcome(-win_score(position.shape.cells, position.ply + 2), weak),
        outcome(win_score(position.shape.cells, position.ply + 3), weak),
        NO_MOVE,
    )


cdef bint is_open_question(const Position* position, int guess) noexcept nogil:
    cdef Proof proof = plain_bounds(position, False)
    return proof.lower <= guess < proof.upper


cdef inline int next_guess(const Position* position, const Proof* proof) noexcept nogil:
    # A question about a quick win or loss is a shallow search, so guesses close in from the outside.
    if not position.shape.gravity:
        return bisect(proof)
    # With gravity the cost multiplies with each step inwards, so short steps waste the least.
    cdef int first = (position.shape.cells - position.ply - FIRST_HORIZON) // 2
    if proof.lower > 0:
        return max(proof.lower, proof.upper - 2)
    if proof.upper < 0:
        return min(proof.upper - 1, proof.lower + 1)
    if proof.upper >= -proof.lower:
        return max(0, min(proof.upper - STEP, first))
    return min(-1, max(proof.lower + STEP - 1, -1 - first))


cdef inline int bisect(const Proof* proof) noexcept nogil:
    cdef int middle = proof.lower + ((proof.upper - proof.lower) >> 1)
    if middle <= 0 and proof.lower // 2 < middle:
        return proof.lower // 2
    if middle >= 0 and proof.upper // 2 > middle:
        return proof.upper // 2
    return middle


cdef inline int outcome(int score, bint weak) noexcept nogil:
    return max(-1, min(1, score)) if weak else score


cdef inline void settle(Proof* proof, int lower, int upper, bint weak) noexcept nogil:
    proof.lower, proof.upper = outcome(lower, weak), outcome(upper, weak)


cdef int first_legal_move(const Position* position) noexcept nogil:
    cdef int move = 0
    while legal_cell(position, move) < 0:
        move += 1
    return move
