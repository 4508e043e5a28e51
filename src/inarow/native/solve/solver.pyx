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
    MANY_CELLS = 100  # With more, a solver hardly ever finishes.


cdef class WinProver:
    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil:
        return Verdict(0, NO_MOVE, True)

    cdef Verdict recall(self, const Position* position, Counters* counters) noexcept nogil:
        return Verdict(0, NO_MOVE, False)

    cdef int follow(self, const Position* position, uint16_t* moves, Counters* counters) noexcept nogil:
        return 0

    cdef int known_move(self, const Position* position, int reply, Counters* counters) noexcept nogil:
        return NO_MOVE

    cdef bint wins_by_threats(self, const Position* position, Counters* counters) noexcept nogil:
        return False


cdef class Solver:
    def __cinit__(self, game, Table table not None, book, *_):
        self.rules, self.table, self.token = rules_of(game), table, object()
        self.book_bytes = open_book(&self.book, book)

    def forget(self):
        """Forgets what it keeps outside its table."""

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

    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil:
        return self.prover.decide(position, nodes, counters)


cdef void prove(
    Solver solver, const Position* position, bint weak, bint needs_move, Proof* proof, Counters* counters
) noexcept nogil:
    proof[0] = plain_bounds(position, weak)
    if is_over(position) or proof.move != NO_MOVE:
        tick(counters)  # Nothing is left to search, but a caller with many positions still hears of a stop.
        return
    cdef int lowest = proof.lower, attempt = NO_MOVE
    consult_book(solver, position, weak, proof)
    take_turns(solver, position, weak, proof, &attempt, counters)
    if not counters.aborted:
        narrow(solver, position, weak, needs_move, lowest, proof, counters)


cdef int answer(
    Solver solver, const Position* position, int guess, int* move, Counters* counters
) noexcept nogil:
    cdef Proof proof = Proof(guess, guess + 1, NO_MOVE)
    take_turns(solver, position, False, &proof, move, counters)
    if proof.lower > guess:
        move[0] = proof.move
        return proof.lower
    if proof.upper <= guess or counters.aborted:
        return proof.upper
    return solver.null_window(position, guess, move, counters)


cdef void take_turns(
    Solver solver, const Position* position, bint weak, Proof* proof, int* attempt, Counters* counters
) noexcept nogil:
    # The prover and the solver take ever longer turns, for as long as the prover may have something to add.
    # On a vast board the solver gets few nodes, as one of them can cost as much as a hundred of the prover's.
    # On a smaller board it is likelier to finish, so its turns grow faster.
    cdef bint vast = is_vast(position)
    cdef uint64_t limit = counters.node_limit, prover_nodes = first_turn(position)
    cdef uint64_t solver_nodes = 500 if vast and position.shape.cells > 128 else 40_000
    while try_prover(solver, position, weak, prover_nodes, proof, attempt, counters):
        limit_nodes(counters, min(limit, counters.nodes + solver_nodes))
        narrow(solver, position, weak, False, 0, proof, counters)
        limit_nodes(counters, limit)
        if proof.lower >= proof.upper or tick(counters):
            return
        prover_nodes, solver_nodes = prover_nodes * 2, solver_nodes * (2 if vast else 4)


cdef inline void narrow(
    Solver solver, const Position* position, bint weak, bint needs_move, int lowest, Proof* proof,
    Counters* counters
) noexcept nogil:
    cdef int score, guess, move = NO_MOVE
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


cdef inline void consult_book(
    Solver solver, const Position* position, bint weak, Proof* proof
) noexcept nogil:
    cdef int score
    if position.ply <= solver.book.depth and book_probe(&solver.book, canonical_key(position), &score):
        settle(proof, score, score, weak)


cdef inline bint try_prover(
    Solver solver, const Position* position, bint weak, uint64_t nodes, Proof* proof, int* attempt,
    Counters* counters
) noexcept nogil:
    # True if it ran out of nodes, and so may want another turn.
    if solver.prover is None or position.shape.cells - position.ply <= FEW_CELLS:
        return False
    if proof.lower > 0 or proof.upper < 0 or proof.lower == proof.upper:
        return False
    cdef Verdict verdict = solver.decide(position, nodes, counters)
    attempt[0] = verdict.move
    if counters.aborted or not verdict.plies:
        return not counters.aborted and not verdict.has_failed
    cdef int score = score_of(position, verdict)
    settle(proof, score if score > 0 else proof.lower, proof.upper if score > 0 else score, weak)
    if score > 0 or proof.move == NO_MOVE:
        proof.move = verdict.move
    return False


cdef inline bint is_vast(const Position* position) noexcept nogil:
    return position.shape.cells - position.ply > MANY_CELLS


cdef inline uint64_t first_turn(const Position* position) noexcept nogil:
    return 1_000_000 if is_vast(position) else 20_000


def first_bounds(Solver solver not None, Board board not None, SearchControl control not None):
    """Where `prove` starts from: (lower, upper, move or -1). The caller holds the control."""
    cdef Position position = board.checked()[0]
    cdef Proof proof = plain_bounds(&position, False)
    cdef int attempt
    if not is_over(&position) and proof.move == NO_MOVE:
        position.shape = &solver.rules.shape
        with nogil:
            consult_book(solver, &position, False, &proof)
            try_prover(solver, &position, False, first_turn(&position), &proof, &attempt, &control.counters)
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
