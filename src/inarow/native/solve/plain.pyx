"""The exact solver for the rules other than freestyle, under which an extra stone can harm its owner.

So nobody passes here, and no move is dropped for being worse than another. A guess at the score asks whether
one side, the attacker, can win by a certain stone of the game. A line is *live* if the side that has stones
in it could still fill it by then, and win by that. Every win fills a line that is live now.
"""

from libc.stdint cimport int16_t, uint16_t, uint64_t
from libc.string cimport memset

from inarow.native.core.position cimport (
    MAX_CELLS, RENJU, Key, Position, Shape, canonical_key, is_caro, is_over, is_restricted, legal_cell, lift,
    needs_exactly_k, place, turn, win_score, wins_at
)
from inarow.native.core.lines cimport (
    MAX_LINES, TALLY_BASE, LineIndex, Lines, line_index_of, tally_lines, tally_of
)
from inarow.native.solve.book cimport BookIndex, book_probe
from inarow.native.solve.solver cimport NO_MOVE, Solver, clear_busy, is_busy, is_open_question, set_busy
from inarow.native.tt.table cimport WIDE_BUCKET_WORDS, Bounds, Buckets, wide_probe, wide_store, work_of
from inarow.native.core.control cimport PATH_FORKS, Counters, enter_fork, leave_fork, start_path, tick
from inarow.native.core.primitives cimport require

from inarow._core.geometry import flanks

cdef enum:
    NOWHERE = -1
    CELL_BITS = 9
    CELL_MASK = (1 << CELL_BITS) - 1
    ONE = 1 << 20  # as a potential, in which a line that lacks n stones counts 2**-n


cdef struct LiveLine:
    int16_t line, side, lacking


cdef struct SearchState:
    Position position
    const Lines* lines
    const int16_t* flanks  # two for each line: the cells just past its ends, or NOWHERE
    const Buckets* table
    const BookIndex* book
    uint64_t* busy
    Counters* counters
    int root_ply
    int move  # the best at the root
    uint16_t tallies[MAX_LINES]
    # What `survey` found. Searching a move overwrites it.
    int potentials[2]  # by side: of its live lines
    int wins[2]  # by side: a cell on which it would win in time, or NOWHERE
    int live_count
    LiveLine live[2 * MAX_LINES]


cdef class PlainSolver(Solver):
    cdef LineIndex line_index
    cdef Buckets buckets
    cdef int16_t flanks[2 * MAX_LINES]

    def __cinit__(self, game, table, book):
        if game.gravity:
            raise ValueError(f"this solver does not serve {game}")
        self.line_index = line_index_of(self.rules)
        self.buckets = self.table.claim(self.token, WIDE_BUCKET_WORDS, self.rules.shape.key_bits)
        for index, ends in enumerate(flanks(game)):
            self.flanks[2 * index], self.flanks[2 * index + 1] = [*ends, NOWHERE, NOWHERE][:2]

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        require(is_open_question(position, guess))
        cdef SearchState search
        search.position, search.root_ply, search.move = position[0], position.ply, NO_MOVE
        search.lines, search.flanks, search.counters = &self.line_index.lines, self.flanks, counters
        search.table, search.book, search.busy = &self.buckets, &self.book, self.busy
        tally_lines(search.lines, position, search.tallies)
        start_path(counters)
        cdef int score = deepen(&search, guess)
        move[0] = search.move
        return score


cdef int deepen(SearchState* search, int guess) noexcept nogil:
    # A depth-first search can lose itself on a large board while a short win for either side lies in plain
    # view. So those are looked for first, as far as a third of the way to a full board.
    cdef int cells = search.position.shape.cells, ply = search.position.ply, plies = 3, win, loss
    search.counters.forks = PATH_FORKS
    while 3 * plies <= cells - ply and not search.counters.aborted:
        win, loss = win_score(cells, ply + plies), -win_score(cells, ply + plies - 1)
        if win <= guess + 1 or loss >= guess:
            break
        if not exceeds(search, loss):
            return loss
        if exceeds(search, win - 1):
            return win
        plies += 2
    search.counters.forks = 0
    return guess + exceeds(search, guess)


cdef bint exceeds(SearchState* search, int guess) noexcept nogil:
    # Is the position, which nobody has won, worth more than the guess? At the root a yes leaves its move.
    cdef Position* position = &search.position
    cdef Counters* counters = search.counters
    cdef int mover = turn(position) - 1, attacker = mover if guess >= 0 else 1 - mover
    cdef bint root = position.ply == search.root_ply
    if counters.aborted or tick(counters) or is_over(position):
        return guess < 0
    survey(search, position.shape.cells + 2 - 2 * (guess + 1 if guess >= 0 else -guess))
    if search.wins[mover] != NOWHERE:
        return True
    if is_held(search, attacker) and not (root and guess < 0):
        return guess < 0

    cdef Key key = canonical_key(position)
    cdef Bounds bounds = probe(search, key)
    if bounds.upper <= guess or (bounds.lower > guess and not root):
        return bounds.lower > guess
    cdef uint64_t start = counters.nodes
    cdef int[MAX_CELLS] moves
    cdef bint success = try_moves(search, guess, moves, list_moves(search, attacker, moves))
    if success:
        bounds.lower = max(bounds.lower, guess + 1)
    else:
        bounds.upper = guess
    if not counters.aborted:
        wide_store(search.table, key, bounds, work_of(counters.nodes - start))
    return success


cdef inline bint try_moves(SearchState* search, int guess, int* moves, int count) noexcept nogil:
    cdef Position* position = &search.position
    cdef Counters* counters = search.counters
    cdef int move, cell, tried = 0
    cdef uint64_t label
    cdef bint success
    while count:
        move = take_heaviest(moves, count)
        cell, count = move & CELL_MASK, count - 1
        label = position.keys[0].low ^ position.shape.stone_keys[0][cell].low
        if counters.answered != NULL and tried and move != cell and is_busy(search.busy, label):
            moves[count] = cell  # Without its weight it comes last, and is not put off again.
            count += 1
            continue
        if legal_cell(position, cell) < 0:
            continue
        if counters.answered != NULL:
            set_busy(search.busy, label)
        shift_stone(search, cell, 1)
        enter_fork(counters, tried, tried + 1 + count)
        success = not exceeds(search, -guess - 1)
        leave_fork(counters)
        shift_stone(search, cell, -1)
        if counters.answered != NULL:
            clear_busy(search.busy, label)
        if position.ply == search.root_ply and (success or not tried):
            search.move = cell
        if counters.aborted:
            break
        if success:
            counters.cutoffs += 1
            counters.first_move_cutoffs += not tried
            return True
        tried += 1
    return False


cdef inline bint is_held(const SearchState* search, int attacker) noexcept nogil:
    # Erdős and Selfridge: if the potential is under 1 at the defender's turn, then always taking the cell
    # that lowers it most keeps it under 1, which is what one full line would count. The attacker's move at
    # most doubles it. A defender with forbidden moves may be denied that cell, so it needs every line dead.
    if is_restricted(search.position.shape.rule, 2 - attacker):
        return search.potentials[attacker] == 0
    return search.potentials[attacker] < (ONE // 2 if turn(&search.position) == 1 + attacker else ONE)


cdef inline bint parries(Position* position, int cell, int threat) noexcept nogil:
    # Any other move loses at once. Only in caro does a stone beside a line change what the line is worth to
    # the opponent, and no forbidden move stops a five.
    if cell == threat or not is_caro(position.shape.rule):
        return cell == threat
    position.cells[cell] = turn(position)
    cdef bint stopped = not wins_at(position, threat, 3 - turn(position))
    position.cells[cell] = 0
    return stopped


cdef inline int list_moves(SearchState* search, int attacker, int* moves) noexcept nogil:
    # Each cell under its weight. Cells without one are always legal and can never bear on the answer, so they
    # are alike, and one of them stands for all.
    cdef Position* position = &search.position
    cdef int[MAX_CELLS] weights
    cdef int cell, count = 0, threat = search.wins[2 - turn(position)]
    cdef bint has_idle = False
    weigh_cells(search, attacker, weights)
    for cell in range(position.shape.cells):
        if position.cells[cell] or (has_idle and not weights[cell]):
            continue
        if threat == NOWHERE or parries(position, cell, threat):
            moves[count] = weights[cell] << CELL_BITS | cell
            count += 1
            has_idle |= not weights[cell]
    return count


cdef inline void weigh_cells(const SearchState* search, int attacker, int* weights) noexcept nogil:
    # Gives weight to every cell that can bear on the answer: those in a live line, or next to an end of one.
    # In renju, what is forbidden also depends on every line that player 2 has not entered.
    cdef const Shape* shape = search.position.shape
    cdef LiveLine live
    cdef int index, flank, weight
    memset(weights, 0, shape.cells * sizeof(int))
    for index in range(search.live_count):
        live = search.live[index]
        weight = (8 if live.side == attacker else 6) << 2 * max(6 - live.lacking, 0)
        add_along(search, live.line, weight, weights)
        for flank in search.flanks[2 * live.line : 2 * live.line + 2]:
            if flank != NOWHERE:
                weights[flank] += 1
    for index in range(search.lines.count if shape.rule == RENJU else 0):
        if search.tallies[index] < TALLY_BASE:
            add_along(search, index, 1, weights)


cdef inline void add_along(const SearchState* search, int line, int weight, int* weights) noexcept nogil:
    cdef int step
    for step in range(search.position.shape.k):
        weights[search.lines.line[line].start + step * search.lines.line[line].stride] += weight


cdef inline void survey(SearchState* search, int last_stone) noexcept nogil:
    cdef const Position* position = &search.position
    cdef int k = position.shape.k, mover = turn(position) - 1, line, side, own, tally
    cdef int[2] least  # by side: the stones that a line needs in it now, to be filled in time
    least[mover] = k - ((last_stone - position.ply + 1) >> 1)
    least[1 - mover] = k - ((last_stone - position.ply) >> 1)
    search.live_count = 0
    for side in range(2):
        search.potentials[side], search.wins[side] = 0, NOWHERE
    for line in range(search.lines.count):
        tally = search.tallies[line]
        if least[0] <= tally < k:
            note_line(search, line, 0, k - tally)
        own = tally // TALLY_BASE
        if tally == own * TALLY_BASE and least[1] <= own < k:
            note_line(search, line, 1, k - own)


cdef inline void note_line(SearchState* search, int line, int side, int lacking) noexcept nogil:
    cdef const Position* position = &search.position
    cdef int cell = search.lines.line[line].start
    if is_spoilt(search, line, 1 + side):
        return
    search.live[search.live_count] = LiveLine(line, side, lacking)
    search.live_count += 1
    search.potentials[side] += ONE >> lacking
    if lacking == 1:
        while position.cells[cell]:
            cell += search.lines.line[line].stride
        if wins_at(position, cell, 1 + side):
            search.wins[side] = cell


cdef inline bint is_spoilt(const SearchState* search, int line, int player) noexcept nogil:
    # Stones never leave, so a line that would be too long, or closed at both ends, stays so. A closed six
    # wins in caro, but each five within it has the player's own stone at one end, and so is never spoilt.
    cdef int rule = search.position.shape.rule, flank, own = 0, opposing = 0
    for flank in search.flanks[2 * line : 2 * line + 2]:
        if flank != NOWHERE:
            own += search.position.cells[flank] == player
            opposing += search.position.cells[flank] == 3 - player
    return (own > 0 and needs_exactly_k(rule, player)) or (opposing == 2 and is_caro(rule))


cdef inline Bounds probe(SearchState* search, Key key) noexcept nogil:
    cdef Bounds bounds
    cdef int score
    if search.position.ply <= search.book.depth and book_probe(search.book, key, &score):
        return Bounds(score, score)
    search.counters.table_probes += 1
    search.counters.table_hits += wide_probe(search.table, key, &bounds)
    return bounds


cdef inline void shift_stone(SearchState* search, int cell, int change) noexcept nogil:
    # Plays a move if the change is 1, and takes it back if -1.
    cdef int index, player = turn(&search.position) if change > 0 else search.position.cells[cell]
    if change > 0:
        place(&search.position, cell, player)
    else:
        lift(&search.position, cell)
    for index in range(search.lines.first[cell], search.lines.first[cell + 1]):
        search.tallies[search.lines.through[index]] += change * tally_of(player - 1, 1, 0)


cdef inline int take_heaviest(int* moves, int count) noexcept nogil:
    cdef int index, best = 0
    for index in range(1, count):
        if moves[index] > moves[best]:
            best = index
    cdef int move = moves[best]
    moves[best] = moves[count - 1]
    return move
