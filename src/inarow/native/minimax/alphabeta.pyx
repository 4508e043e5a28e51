"""Depth-limited alpha-beta, with an evaluation that is updated line by line."""

from libc.string cimport memcpy
from libcpp.algorithm cimport sort

from inarow.native.core.position cimport cell_of, key_before, key_xor
from inarow.native.core.lines cimport WIN, as_estimate, tally_lines, tally_of, worth
from inarow.native.tt.values cimport Note, find_note, kind_of, note_bucket, settles, store_note
from inarow.native.core.control cimport tick
from inarow.native.core.primitives cimport prefetch


cdef enum:
    # Added to a gain when the stone completes a line. At most 40 lines cross in a cell, so sums stay apart.
    COMPLETES = 1 << 24
    BLOCKS = 1 << 18
    MOVE_BITS = 9


cdef int alphabeta(Tree* tree, int depth, int alpha, int beta) noexcept nogil:
    # The value of the position in hand if it lies between alpha and beta, with its line in `best_lines`.
    # Otherwise a bound: a result at or below alpha is an upper bound, one at or above beta a lower bound.
    # The game is not over, and depth is from 1 to the number of empty cells.
    cdef Meter* meter = tree.meter
    if tick(meter):
        return 0
    if cannot_win_sooner(tree, alpha):
        meter.leaves += 1
        return alpha

    cdef Note note
    cdef int symmetry = least_image(tree), move = -1
    cdef Key key = tree.keys[tree.ply][symmetry]
    if tree.ideas >= TABLE:
        meter.table_probes += 1
        if find_note(&tree.table, key, &note):
            meter.table_hits += 1
            if note.depth == depth and settles(note, alpha, beta):  # Another depth has another value.
                return note.value
            move = tree.move_at[tree.shape.image[tree.inverse[symmetry]][note.cell]]

    cdef int best
    if depth == 1:
        best = best_leaf(tree, alpha, beta, &move)
    else:
        best = best_branch(tree, depth, alpha, beta, &move)
    if tree.ideas >= TABLE and not meter.aborted:
        note = Note(best, kind_of(best, alpha, beta), tree.shape.image[symmetry][tree.landing[move]], depth)
        store_note(&tree.table, key, note, tree.age)
    return best


cdef int best_branch(Tree* tree, int depth, int alpha, int beta, int* best_move) noexcept nogil:
    # Tries `best_move` first if it is set, and leaves the best move there.
    cdef long long[MAX_CELLS] moves
    cdef int count = 1, tried = 0, best = -WIN, move, gain, value
    cdef bint listed = best_move[0] < 0
    if listed:
        count = list_moves(tree, moves, -1)
    else:
        moves[0] = best_move[0]
    while tried < count:
        move = moves[tried] & ((1 << MOVE_BITS) - 1)
        gain = sum_over_lines(tree, tree.gains[tree.ply & 1], tree.landing[move])
        if gain > COMPLETES // 2:
            value = leaf_value(tree, gain)
        else:
            play(tree, move, gain)
            value = -alphabeta(tree, depth - 1, -beta, -max(alpha, best))
            take_back(tree, move, gain)
        if tree.meter.aborted:
            return 0
        tried += 1
        if value > best:
            best, best_move[0] = value, move
            if alpha < value < beta:
                extend_line(tree, move)
            if is_cutoff(tree, value, beta, tried):
                break
        if not listed:
            count, listed = 1 + list_moves(tree, moves + 1, move), True
    return best


cdef inline int best_leaf(Tree* tree, int alpha, int beta, int* best_move) noexcept nogil:
    # The same one ply from the horizon, where no move need be made, and sorting costs as much as scoring.
    cdef const int* gains = tree.gains[tree.ply & 1]
    cdef int first = best_move[0] if best_move[0] >= 0 else tree.killers[tree.ply]
    cdef int index, move, value, tried = 0, best = -WIN
    for index in range(-1, tree.shape.move_count):
        move = first if index < 0 else tree.order[index]
        if tree.landing[move] < 0 or (move == first and index >= 0):
            continue
        value = leaf_value(tree, sum_over_lines(tree, gains, tree.landing[move]))
        if tree.meter.aborted:
            return 0
        tried += 1
        if value > best:
            best, best_move[0] = value, move
            if is_cutoff(tree, value, beta, tried):
                break
    if best > alpha:
        extend_line(tree, best_move[0])
    if tree.ideas >= ORDERING:
        tree.killers[tree.ply] = best_move[0]
    return best


cdef inline int leaf_value(Tree* tree, int gain) noexcept nogil:
    # What a move with this gain is worth to the mover, if the search ends with it.
    tree.meter.leaves += not tick(tree.meter)
    tree.line_ends[tree.ply + 1] = tree.ply + 1
    return WIN - tree.ply - 1 if gain > COMPLETES // 2 else as_estimate(tree.total + gain)


cdef inline bint is_cutoff(Tree* tree, int value, int beta, int tried) noexcept nogil:
    # A value of beta or more: the opponent already has a better way than to allow this position.
    # A win with this very stone: no other move can be worth more.
    cdef bint wins_now = value == WIN - tree.ply - 1 and tree.ideas >= ORDERING
    if tree.ideas < PRUNING or not (value >= beta or wins_now):
        return False
    tree.meter.cutoffs += 1
    tree.meter.first_move_cutoffs += tried == 1
    return True


cdef inline bint cannot_win_sooner(const Tree* tree, int alpha) noexcept nogil:
    # Nothing here is worth more than a win with the next stone, so a mover who has as much elsewhere is done.
    return alpha >= WIN - tree.ply - 1 and tree.ideas >= ORDERING


cdef inline void extend_line(Tree* tree, int move) noexcept nogil:
    cdef int ply = tree.ply, end = tree.line_ends[ply + 1], later
    tree.best_lines[ply][ply], tree.line_ends[ply] = move, end
    for later in range(ply + 1, end):
        tree.best_lines[ply][later] = tree.best_lines[ply + 1][later]


cdef inline int list_moves(const Tree* tree, long long* moves, int skipped) noexcept nogil:
    # Wins, then blocks, then by gain. Each move is in the low bits of its number.
    cdef int index, move, count = 0
    cdef long long urge
    for index in range(tree.shape.move_count):
        move = tree.order[index]
        if tree.landing[move] >= 0 and move != skipped:
            urge = sum_over_lines(tree, tree.urges[tree.ply & 1], tree.landing[move])
            moves[count] = ((-urge * MAX_CELLS) + index) * (1 << MOVE_BITS) + move
            count += 1
    sort(moves, moves + count)
    return count


cdef inline int sum_over_lines(const Tree* tree, const int* by_tally, int cell) noexcept nogil:
    cdef int index, total = 0
    for index in range(tree.lines.first[cell], tree.lines.first[cell + 1]):
        total += by_tally[tree.tallies[tree.lines.through[index]]]
    return total


cdef inline void play(Tree* tree, int move, int gain) noexcept nogil:
    cdef int cell = tree.landing[move], side = tree.ply & 1, symmetry
    for symmetry in range(tree.symmetries):
        tree.keys[tree.ply + 1][symmetry] = key_xor(
            tree.keys[tree.ply][symmetry], tree.shape.stone_keys[side][tree.shape.image[symmetry][cell]]
        )
    tree.ply += 1
    prefetch(note_bucket(&tree.table, tree.keys[tree.ply][least_image(tree)]))
    add_to_lines(tree, cell, tally_of(side, 1, 0))
    tree.landing[move] -= tree.fall
    tree.total = -(tree.total + gain)


cdef inline void take_back(Tree* tree, int move, int gain) noexcept nogil:
    tree.ply -= 1
    tree.total = -tree.total - gain
    tree.landing[move] += tree.fall
    add_to_lines(tree, tree.landing[move], -tally_of(tree.ply & 1, 1, 0))


cdef inline void add_to_lines(Tree* tree, int cell, int change) noexcept nogil:
    cdef int index
    for index in range(tree.lines.first[cell], tree.lines.first[cell + 1]):
        tree.tallies[tree.lines.through[index]] += change


cdef inline int least_image(const Tree* tree) noexcept nogil:
    cdef const Key* keys = tree.keys[tree.ply]
    cdef int symmetry, least = 0
    for symmetry in range(1, tree.symmetries):
        if key_before(keys[symmetry], keys[least]):
            least = symmetry
    return least


cdef void set_root(Tree* tree, const Position* position) noexcept nogil:
    cdef int index, total = 0
    tree.ply = position.ply
    tree.age += 1
    memcpy(tree.keys[tree.ply], position.keys, sizeof(position.keys))
    for index in range(tree.shape.move_count):
        tree.landing[index] = cell_of(position, index)
    for index in range(tree.ply, tree.shape.cells):
        tree.killers[index] = tree.order[0]
    tally_lines(tree.lines, position, tree.tallies)
    for index in range(tree.lines.count):
        total += tree.worths[tree.tallies[index]]
    tree.total = -total if tree.ply & 1 else total


cdef void plant(
    Tree* tree, const Shape* shape, const Lines* lines, const int* weights, int ideas
) noexcept nogil:
    # Readies a zeroed Tree for one game and one set of weights.
    cdef int cell, symmetry, other
    tree.shape, tree.lines, tree.ideas = shape, lines, ideas
    tree.fall = shape.width if shape.gravity else MAX_CELLS
    tree.symmetries = shape.symmetries if ideas >= SYMMETRY else 1
    for symmetry in range(shape.symmetries):
        for other in range(shape.symmetries):
            if undoes(shape, other, symmetry):
                tree.inverse[symmetry] = other
    for cell in range(shape.cells):
        tree.move_at[cell] = cell % shape.move_count
    order_moves(tree)
    weigh_tallies(tree, weights)


cdef bint undoes(const Shape* shape, int second, int first) noexcept nogil:
    cdef int cell
    for cell in range(shape.cells):
        if shape.image[second][shape.image[first][cell]] != cell:
            return False
    return True


cdef void order_moves(Tree* tree) noexcept nogil:
    # Moves whose cells lie on many lines come first.
    cdef int[MAX_CELLS] ranks
    cdef int move, cell
    for move in range(tree.shape.move_count):
        ranks[move] = move
    for cell in range(tree.shape.cells if tree.ideas >= ORDERING else 0):
        ranks[tree.move_at[cell]] -= (tree.lines.first[cell + 1] - tree.lines.first[cell]) << MOVE_BITS
    sort(&ranks[0], &ranks[0] + tree.shape.move_count)
    for move in range(tree.shape.move_count):
        tree.order[move] = ranks[move] & ((1 << MOVE_BITS) - 1)


cdef void weigh_tallies(Tree* tree, const int* weights) noexcept nogil:
    cdef int side, own, opposing, tally, gain, k = tree.shape.k
    for side in range(2):
        for own in range(k):
            for opposing in range(k - own):
                tally = tally_of(side, own, opposing)
                tree.worths[tally] = worth(weights, tally)
                if own == k - 1:
                    gain = COMPLETES
                else:
                    gain = worth(weights, tally_of(0, own + 1, opposing))
                    gain -= worth(weights, tally_of(0, own, opposing))
                tree.gains[side][tally] = gain
                if tree.ideas >= ORDERING:
                    tree.urges[side][tally] = gain + (BLOCKS if opposing == k - 1 else 0)
