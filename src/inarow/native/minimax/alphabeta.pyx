"""Depth-limited alpha-beta, with an evaluation that is updated line by line."""

from libc.string cimport memcpy
from libcpp.algorithm cimport sort

from inarow.native.core.position cimport (
    FREESTYLE, RENJU, all_forbidden, cell_of, is_forbidden, is_restricted, key_before, key_xor, turn, wins_at
)
from inarow.native.core.lines cimport WIN, as_estimate, tally_lines, tally_of, worth
from inarow.native.minimax.caller cimport HookCaller
from inarow.native.tt.values cimport ValueEntry, probe_value, kind_of, value_bucket, settles, store_value
from inarow.native.core.control cimport tick
from inarow.native.core.primitives cimport prefetch, require


cdef enum:
    # Added to a gain when the stone completes a line. At most 40 lines cross in a cell, so sums stay apart.
    COMPLETES = 1 << 24
    BLOCKS = 1 << 18
    MOVE_BITS = 9


cdef int alphabeta(SearchState* search, int depth, int alpha, int beta) noexcept nogil:
    # The value of the position in hand if it lies between alpha and beta, with its line in `best_lines`.
    # Otherwise a bound: a result at or below alpha is an upper bound, one at or above beta a lower bound.
    # The game is not over, and depth is from 1 to the number of empty cells.
    require(1 <= depth <= search.shape.cells - search.ply and alpha < beta)
    cdef Counters* counters = search.counters
    if tick(counters):
        return 0
    if cannot_win_sooner(search, alpha):
        counters.leaves += 1
        return alpha

    cdef ValueEntry entry
    cdef int symmetry = least_image(search), move = -1
    cdef Key key = search.keys[search.ply][symmetry]
    if search.ideas >= TABLE:
        counters.table_probes += 1
        if probe_value(&search.table, key, &entry):
            counters.table_hits += 1
            if entry.depth == depth and settles(entry, alpha, beta):  # Another depth has another value.
                return entry.value
            move = search.move_at[search.shape.image[search.inverse[symmetry]][entry.cell]]

    cdef int best
    if depth > 1 or search.own_order != NULL:
        best = best_branch(search, depth, alpha, beta, &move)
    elif search.own_evaluation == NULL:  # A constant lets the compiler make one loop for each case.
        best = best_leaf(search, alpha, beta, &move, False)
    else:
        best = best_leaf(search, alpha, beta, &move, True)
    if search.ideas >= TABLE and not counters.aborted:
        entry = ValueEntry(
            best, kind_of(best, alpha, beta), search.shape.image[symmetry][search.landing[move]], depth
        )
        store_value(&search.table, key, entry, search.age)
    return best


cdef int best_branch(SearchState* search, int depth, int alpha, int beta, int* best_move) noexcept nogil:
    # Tries `best_move` first if it is set, and leaves the best move there.
    cdef long long[MAX_CELLS] moves
    cdef int count = 1, tried = 0, best = -WIN, move, gain, value
    cdef bint listed = best_move[0] < 0
    if listed:
        count = list_moves(search, moves, -1)
    else:
        moves[0] = best_move[0]
    while tried < count:
        move = moves[tried] & ((1 << MOVE_BITS) - 1)
        gain = sum_over_lines(search, search.gains[search.side], search.landing[move])
        if search.shape.rule != FREESTYLE:
            gain = gain_by_rule(search, move, gain)
        if gain > COMPLETES // 2:
            value = leaf_value(search, gain)
        elif leaves_no_move(search, move):
            value = leaf_value(search, -search.total)
        elif depth == 1:
            value = horizon_value(search, move, gain)
        else:
            play(search, move, gain)
            value = -alphabeta(search, depth - 1, -beta, -max(alpha, best))
            take_back(search, move, gain)
        if search.counters.aborted:
            return 0
        tried += 1
        if value > best:
            best, best_move[0] = value, move
            if alpha < value < beta:
                extend_line(search, move)
            if is_cutoff(search, value, beta, tried):
                break
        if not listed:
            count, listed = 1 + list_moves(search, moves + 1, move), True
    return best


cdef inline int best_leaf(SearchState* search, int alpha, int beta, int* best_move, bint own) noexcept nogil:
    # The same one ply from the horizon, where no move need be made, and sorting costs as much as scoring.
    cdef const int* gains = search.gains[search.side]
    cdef int first = best_move[0] if best_move[0] >= 0 else search.killers[search.ply]
    cdef int index, move, gain, value, tried = 0, best = -WIN
    cdef bint freestyle = search.shape.rule == FREESTYLE
    for index in range(-1, search.shape.move_count):
        move = first if index < 0 else search.order[index]
        if search.landing[move] < 0 or (move == first and index >= 0):
            continue
        gain = sum_over_lines(search, gains, search.landing[move])
        if not freestyle:
            if is_illegal(search, move):
                continue
            gain = gain_by_rule(search, move, gain)
            if gain <= COMPLETES // 2 and leaves_no_move(search, move):
                gain = -search.total
        value = horizon_value(search, move, gain) if own else leaf_value(search, gain)
        if search.counters.aborted:
            return 0
        tried += 1
        if value > best:
            best, best_move[0] = value, move
            if is_cutoff(search, value, beta, tried):
                break
    if best > alpha:
        extend_line(search, best_move[0])
    if search.ideas >= ORDERING:
        search.killers[search.ply] = best_move[0]
    return best


cdef inline int leaf_value(SearchState* search, int gain) noexcept nogil:
    # What a move with this gain is worth to the mover, if the search ends with it.
    search.counters.leaves += not tick(search.counters)
    search.line_ends[search.ply + 1] = search.ply + 1
    return WIN - search.ply - 1 if gain > COMPLETES // 2 else as_estimate(search.total + gain)


cdef inline int horizon_value(SearchState* search, int move, int gain) noexcept nogil:
    # The same, by the user's evaluation if there is one.
    cdef int value = leaf_value(search, gain)
    if search.own_evaluation == NULL or gain > COMPLETES // 2 or search.counters.aborted:
        return value
    if search.ply + 1 == search.shape.cells or leaves_no_move(search, move):
        return 0
    cdef int cell = search.landing[move]
    search.position.cells[cell], search.path[search.ply] = search.side + 1, cell
    value = -own_estimate(search, search.ply + 1, 1 - search.side)
    search.position.cells[cell] = 0
    return value


cdef inline int own_estimate(SearchState* search, int ply, int side) noexcept nogil:
    return (<HookCaller>search.own_evaluation).evaluate(search.path, ply, search.position.cells, side + 1)


cdef int root_estimate(SearchState* search) noexcept nogil:
    if search.own_evaluation == NULL:
        return as_estimate(search.total)
    return own_estimate(search, search.ply, search.side)


cdef inline int gain_by_rule(const SearchState* search, int cell, int gain) noexcept nogil:
    # Outside freestyle a stone may fill lines and not win. The gain is then what is left without COMPLETES.
    if gain <= COMPLETES // 2 or wins_at(&search.position, cell, search.side + 1):
        return gain
    return (gain + COMPLETES // 2) % COMPLETES - COMPLETES // 2


cdef inline bint is_illegal(const SearchState* search, int move) noexcept nogil:
    return is_restricted(search.shape.rule, search.side + 1) and is_forbidden(&search.position, move)


cdef inline bint leaves_no_move(SearchState* search, int move) noexcept nogil:
    # Does it draw, by leaving the opponent only forbidden moves?
    if search.shape.rule != RENJU or search.side == 0:
        return False
    search.position.cells[move] = 2
    cdef bint drawn = all_forbidden(&search.position)
    search.position.cells[move] = 0
    return drawn


cdef inline bint is_cutoff(SearchState* search, int value, int beta, int tried) noexcept nogil:
    # A value of beta or more: the opponent already has a better way than to allow this position.
    # A win with this very stone: no other move can be worth more.
    cdef bint wins_now = value == WIN - search.ply - 1 and search.ideas >= ORDERING
    if search.ideas < PRUNING or not (value >= beta or wins_now):
        return False
    search.counters.cutoffs += 1
    search.counters.first_move_cutoffs += tried == 1
    return True


cdef inline bint cannot_win_sooner(const SearchState* search, int alpha) noexcept nogil:
    # Nothing here is worth more than a win with the next stone, so a mover who has as much elsewhere is done.
    return alpha >= WIN - search.ply - 1 and search.ideas >= ORDERING


cdef inline void extend_line(SearchState* search, int move) noexcept nogil:
    cdef int ply = search.ply, end = search.line_ends[ply + 1], later
    search.best_lines[ply][ply], search.line_ends[ply] = move, end
    for later in range(ply + 1, end):
        search.best_lines[ply][later] = search.best_lines[ply + 1][later]


cdef inline int list_moves(const SearchState* search, long long* moves, int skipped) noexcept nogil:
    # Wins, then blocks, then by gain. Each move is in the low bits of its number.
    cdef int index, move, count = 0
    cdef long long urge
    if search.own_order != NULL:
        return (<HookCaller>search.own_order).list_moves(search.path, search.ply, moves, skipped)
    for index in range(search.shape.move_count):
        move = search.order[index]
        if search.landing[move] >= 0 and move != skipped and not is_illegal(search, move):
            urge = sum_over_lines(search, search.urges[search.side], search.landing[move])
            moves[count] = ((-urge * MAX_CELLS) + index) * (1 << MOVE_BITS) + move
            count += 1
    sort(moves, moves + count)
    return count


cdef inline int sum_over_lines(const SearchState* search, const int* by_tally, int cell) noexcept nogil:
    cdef int index, total = 0
    for index in range(search.lines.first[cell], search.lines.first[cell + 1]):
        total += by_tally[search.tallies[search.lines.through[index]]]
    return total


cdef inline void play(SearchState* search, int move, int gain) noexcept nogil:
    cdef int cell = search.landing[move], side = search.side, symmetry
    for symmetry in range(search.symmetries):
        search.keys[search.ply + 1][symmetry] = key_xor(
            search.keys[search.ply][symmetry],
            search.shape.stone_keys[side][search.shape.image[symmetry][cell]]
        )
    search.path[search.ply] = cell
    search.ply, search.side, search.position.cells[cell] = search.ply + 1, 1 - side, side + 1
    prefetch(value_bucket(&search.table, search.keys[search.ply][least_image(search)]))
    add_to_lines(search, cell, tally_of(side, 1, 0))
    search.landing[move] -= search.fall
    search.total = -(search.total + gain)


cdef inline void take_back(SearchState* search, int move, int gain) noexcept nogil:
    search.ply, search.side = search.ply - 1, 1 - search.side
    search.total = -search.total - gain
    search.landing[move] += search.fall
    search.position.cells[search.landing[move]] = 0
    add_to_lines(search, search.landing[move], -tally_of(search.side, 1, 0))


cdef inline void add_to_lines(SearchState* search, int cell, int change) noexcept nogil:
    cdef int index
    for index in range(search.lines.first[cell], search.lines.first[cell + 1]):
        search.tallies[search.lines.through[index]] += change


cdef inline int least_image(const SearchState* search) noexcept nogil:
    cdef const Key* keys = search.keys[search.ply]
    cdef int symmetry, least = 0
    for symmetry in range(1, search.symmetries):
        if key_before(keys[symmetry], keys[least]):
            least = symmetry
    return least


cdef void set_root(SearchState* search, const Position* position) noexcept nogil:
    cdef int index, total = 0
    search.position, search.ply, search.side = position[0], position.ply, turn(position) - 1
    search.position.shape = search.shape
    search.age += 1
    memcpy(search.keys[search.ply], position.keys, sizeof(position.keys))
    for index in range(search.shape.move_count):
        search.landing[index] = cell_of(position, index)
    for index in range(search.ply, search.shape.cells):
        search.killers[index] = search.order[0]
    tally_lines(search.lines, position, search.tallies)
    for index in range(search.lines.count):
        total += search.worths[search.tallies[index]]
    search.total = -total if search.side else total


cdef void prepare(
    SearchState* search, const Shape* shape, const Lines* lines, const int* weights, int ideas
) noexcept nogil:
    # Readies a zeroed SearchState for one game and one set of weights.
    cdef int cell, symmetry, other
    search.shape, search.lines, search.ideas = shape, lines, ideas
    search.fall = shape.width if shape.gravity else MAX_CELLS
    search.symmetries = shape.symmetries if ideas >= SYMMETRY else 1
    for symmetry in range(shape.symmetries):
        for other in range(shape.symmetries):
            if undoes(shape, other, symmetry):
                search.inverse[symmetry] = other
    for cell in range(shape.cells):
        search.move_at[cell] = cell % shape.move_count
    order_moves(search)
    weigh_tallies(search, weights)


cdef bint undoes(const Shape* shape, int second, int first) noexcept nogil:
    cdef int cell
    for cell in range(shape.cells):
        if shape.image[second][shape.image[first][cell]] != cell:
            return False
    return True


cdef void order_moves(SearchState* search) noexcept nogil:
    # Moves whose cells lie on many lines come first.
    cdef int[MAX_CELLS] ranks
    cdef int move, cell
    for move in range(search.shape.move_count):
        ranks[move] = move
    for cell in range(search.shape.cells if search.ideas >= ORDERING else 0):
        ranks[search.move_at[cell]] -= (search.lines.first[cell + 1] - search.lines.first[cell]) << MOVE_BITS
    sort(&ranks[0], &ranks[0] + search.shape.move_count)
    for move in range(search.shape.move_count):
        search.order[move] = ranks[move] & ((1 << MOVE_BITS) - 1)


cdef void weigh_tallies(SearchState* search, const int* weights) noexcept nogil:
    cdef int side, own, opposing, tally, gain, k = search.shape.k
    for side in range(2):
        for own in range(k):
            for opposing in range(k - own):
                tally = tally_of(side, own, opposing)
                search.worths[tally] = worth(weights, tally)
                if own == k - 1:  # A full line that does not win is worth nothing.
                    gain = COMPLETES - weights[own]
                else:
                    gain = worth(weights, tally_of(0, own + 1, opposing))
                    gain -= worth(weights, tally_of(0, own, opposing))
                search.gains[side][tally] = gain
                if search.ideas >= ORDERING:
                    search.urges[side][tally] = gain + (BLOCKS if opposing == k - 1 else 0)
