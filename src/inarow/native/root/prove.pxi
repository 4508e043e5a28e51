# The exact solver's part: questions that tighten the bounds on the moves' scores.

cdef void consult_book(Root root) noexcept nogil:
    cdef MoveList* list = &root.list
    cdef const BookIndex* book = &root.solver.book
    cdef Position child
    cdef int score
    if list.position.ply <= book.depth and book_probe(book, canonical_key(&list.position), &score):
        for move in list.order[: list.count]:
            restrict(move, -WIN, score)
        if root.options.move_count == list.position.shape.move_count:
            list.floor = score
    for move in list.order[: list.count * (list.position.ply < book.depth)]:
        child = after(&list.position, move.move)
        if book_probe(book, canonical_key(&child), &score):
            restrict(move, -score, -score)


cdef void prove_moves(Root root) noexcept nogil:
    # Solves until it is interrupted, the root is settled, or a move that needs a search has come to the top.
    cdef MoveList* list = &root.list
    cdef RootMove* move
    cdef int guess = 0, score
    cdef bint was_open
    while not is_settled(list, root.options.scores):
        move = next_question(list, &guess)
        score = -null_window(root, after(&list.position, move.move), -guess - 1)
        if root.counters.aborted:
            return
        was_open = is_open(move)
        restrict(move, score if score > guess else -WIN, WIN if score > guess else score)
        if was_open and not is_open(move):
            move.length = 1  # The selective search did not see why.
        reorder(list)
        announce(root, move.lower == move.upper or was_open != is_open(move))
        if first_open(list, True):
            root.depth = max(list.order[0].depth - 1, 0)  # The table makes the climb back short.
            return


cdef RootMove* next_question(const MoveList* list, int* guess) noexcept nogil:
    # The questions furthest from a draw are the shallowest, so they come first, whichever move they are on.
    cdef bint cautious = not looks_solvable(&list.position)
    cdef RootMove* chosen = NULL
    cdef int place, lower, asked
    for place in range(list.count):
        move = list.order[place]
        lower = max(move.lower, score_to_beat(list, move))
        if not is_shown(list, place):  # Only its upper bound matters.
            lower = max(lower, min(1 - move.upper, move.upper - 1))
        if lower < move.upper:
            asked = next_guess(lower, move.upper, cautious)
            if not chosen or abs(asked) > abs(guess[0]):
                chosen, guess[0] = <RootMove*>move, asked
    require(chosen != NULL)
    return chosen


cdef inline int next_guess(int lower, int upper, bint cautious) noexcept nogil:
    # It closes in from the end that is further from a draw. Bisection is the quickest way to the score, but
    # where that is out of reach, small steps prove the most.
    cdef int stride = max(min((upper - lower) // 2, 2 if cautious else max(-lower, upper) // 2), 1)
    return lower + stride - 1 if -lower >= upper else upper - stride


cdef int null_window(Root root, Position position, int guess) noexcept nogil:
    # As `Solver.null_window`, but for any position and guess.
    cdef int reply
    root.counters.next_poll = 0
    if tick(root.counters):
        return 0
    cdef Proof known = plain_bounds(&position, False)
    if not known.lower <= guess < known.upper:
        return known.lower if known.lower > guess else known.upper
    return root.solver.null_window(&position, guess, &reply, root.counters)


cdef void follow_exact_moves(Root root) noexcept nogil:
    # Gives the shown moves that have exact scores their lines of perfect play, until it is interrupted.
    cdef MoveList* list = &root.list
    cdef Position position
    cdef int place, reply, score, length
    for place in range(list.count):
        move = list.order[place]
        if move.lower < move.upper or not is_shown(list, place):
            continue
        position, score, length = after(&list.position, move.move), -move.lower, 1
        while not is_over(&position):
            reply = move_that_scores(root, &position, score)
            if root.counters.aborted:
                return
            list.lines[move.move][length] = reply
            move.length = length = length + 1
            position, score = after(&position, reply), -score


cdef int move_that_scores(Root root, const Position* position, int score) noexcept nogil:
    cdef int[MAX_CELLS] threats
    cdef Proof known = plain_bounds(position, False)
    cdef int move = 0
    if known.move != NO_MOVE:
        return known.move
    if score > known.lower:
        root.counters.next_poll = 0
        root.solver.null_window(position, score - 1, &move, root.counters)
        return move
    if list_threats(position, threats):  # Any move will do, and a block looks best.
        move = threats[0] % position.shape.move_count
    while legal_cell(position, move) < 0:
        move = (move + 1) % position.shape.move_count
    return move


cdef inline Position after(const Position* position, int move) noexcept nogil:
    cdef Position child = position[0]
    place(&child, cell_of(position, move), turn(position))
    return child


cdef inline bint looks_solvable(const Position* position) noexcept nogil:
    return position.shape.cells - position.ply <= SOLVABLE_CELLS[position.shape.gravity]
