"""The exact solver for games with gravity: null-window alpha-beta on bitboards."""

from inarow.native._solver cimport Solver, is_marked, mark, unmark
from inarow.native._table cimport NARROW_BUCKET_WORDS, WIDE_BUCKET_WORDS, work_of
from inarow.native._watch cimport tick
from inarow.native.primitives cimport highest_bit, lowest_bit

include "bitboard.pxi"
include "rules.pxi"
include "node.pxi"
include "order.pxi"

cdef enum:
    UNDECIDED = 1000
    # A search with fewer plies than this left is quicker than a visit to the table.
    TABLE_HORIZON = 6
    # Racing threads share out the moves of nodes with at least this many plies left.
    SHARING_HORIZON = 16


cdef int alphabeta(Search* search, const Node* node, int guess) noexcept nogil:
    # Is the node worth more than the guess? A result above the guess is a lower bound on its score, and
    # any other is an upper bound.
    cdef const Grid* grid = search.grid
    cdef Meter* meter = search.meter
    cdef uint64_t nodes_before = meter.nodes
    if tick(meter):
        return 0
    search.move = first_bit(node.safe)
    if node.ply >= cells_of(grid) - 2:  # Neither of the last two stones wins.
        return 0
    cdef int score = -win_on(grid, node.ply + 4)  # A safe move survives the next stone.
    if score > guess:
        return score

    cdef int horizon = cells_of(grid) - 2 * max(guess, -1 - guess) - node.ply
    cdef Children children
    list_moves(search, node, &children, horizon > TABLE_HORIZON)
    score = look_ahead(search, node, &children, guess)
    if score == UNDECIDED:
        score = try_moves(search, node, &children, guess, horizon)
        if meter.aborted:
            return 0
    meter.cutoffs += score > guess

    cdef Bounds bounds = Bounds(score, node.known.upper) if score > guess else Bounds(node.known.lower, score)
    if horizon >= TABLE_HORIZON:
        remember(search, least(node.key, node.mirror_key), bounds, work_of(meter.nodes - nodes_before))
    return score


cdef inline void list_moves(const Search* search, const Node* node, Children* children, bint tabled) noexcept nogil:
    cdef bits moves = node.safe
    cdef const Square* square
    cdef int count = 0
    while any_bit(moves):
        children.bit[count] = first_bit(moves)
        square = &search.grid.squares[children.bit[count]]
        children.keys[count] = least(
            with_stone(node.key, square.keys[node.ply & 1]),
            with_stone(node.mirror_key, square.mirror_keys[node.ply & 1]),
        )
        if tabled:
            fetch(search, children.keys[count])
        moves &= moves - 1
        count += 1
    children.count = count


cdef inline int look_ahead(Search* search, const Node* node, Children* children, int guess) noexcept nogil:
    # Plays every move at once. Returns a bound if the rules then answer the guess, and otherwise UNDECIDED.
    cdef const Grid* grid = search.grid
    cdef bits taken = node.own | node.other, rest = node.safe
    cdef bint even = (cells_of(grid) - node.ply) & 1  # the number of empty cells after the move
    cdef lanes moves, own, empty, playable, threats, replies
    cdef FollowUp plan
    cdef unsigned present = (1u << children.count) - 1, found
    cdef int group = 0, score
    while present:
        moves = deal(&rest)
        own, empty = spread(node.own) | moves, spread(grid.board & ~taken) ^ moves
        playable = (spread(playable_cells(grid, taken)) | moves << 1) & empty
        threats = winning_cells(grid, own) & empty
        replies = safe_moves(playable, threats)
        found = empty_lanes(replies) & present
        if found:  # The opponent has no safe reply.
            search.move = children.bit[group * LANES + lowest_bit(found)]
            return win_on(grid, node.ply + 3)
        children.threats[group], children.replies[group] = threats, replies

        if guess < 4:
            plan = follow_up(grid, own, empty, playable, threats, even)
            found = follower_is_safe(grid, &plan) & present
            while found:
                score = follower_score(grid, &plan, own, lowest_bit(found))
                if score > guess:
                    search.move = children.bit[group * LANES + lowest_bit(found)]
                    return score
                found &= found - 1
        group += 1
        present >>= LANES
    score = win_on(grid, node.ply + 5)  # No move wins sooner.
    return score if score <= guess else UNDECIDED


cdef inline int try_moves(
    Search* search, const Node* node, Children* children, int guess, int horizon
) noexcept nogil:
    cdef const Grid* grid = search.grid
    cdef int[MAX_SIDE] ranks
    cdef int index, score, rank, place, count = 0, best = -win_on(grid, node.ply + 4)
    cdef int best_move = children.bit[0]
    cdef Node child
    for index in range(children.count):
        ranks[index] = promise(grid, node, children, index) * 32 + index
    for index in range(children.count):
        children.known[index] = nothing_known()
        if horizon > TABLE_HORIZON:
            recall(search, children.keys[index], node.ply + 1, &children.known[index])
        if -children.known[index].upper > guess:
            search.move = children.bit[index]
            return -children.known[index].upper
        if -children.known[index].lower <= guess:
            best = max(best, -children.known[index].lower)
        else:
            ranks[count] = ranks[index]
            count += 1
    while count:
        place, rank = 0, ranks[0]
        for index in range(1, count):
            if ranks[index] > rank:
                place, rank = index, ranks[index]
        count -= 1
        ranks[place] = ranks[count]
        index = rank & 31
        enter(grid, &child, node, children, index)
        score = -alphabeta(search, &child, -1 - guess)
        if search.meter.aborted:
            return 0
        if score > best:
            best, best_move = score, children.bit[index]
            if score > guess:
                break
    search.move = best_move
    return best


cdef class Kernel(Solver):
    cdef Grid grid
    cdef Buckets buckets

    def __cinit__(self, game, table, book):
        cdef const Shape* shape = &self.rules.shape
        lay_out(&self.grid, shape)
        number_lines(&self.grid, game, shape)
        bucket_words = NARROW_BUCKET_WORDS if WORDS == 1 else WIDE_BUCKET_WORDS
        self.buckets = self.table.claim(self.token, bucket_words, shape.key_bits)

    cdef int probe(self, const Position* position, int guess, int* move, Meter* meter) noexcept nogil:
        cdef const Grid* grid = &self.grid
        cdef Search search = Search(grid, self.buckets, &self.book, NULL, meter, 0)
        cdef Node root
        cdef bits playable
        cdef int score
        if meter.race_over != NULL:
            search.marks = self.marks
        set_root(grid, &root, position)
        root.known = nothing_known()
        if any_bit(root.safe):
            score = alphabeta(&search, &root, guess)
        else:  # All is lost, but block a threat if there is one.
            tick(meter)
            playable = playable_cells(grid, root.own | root.other)
            search.move = first_bit(playable & root.other_threats if any_bit(playable & root.other_threats) else playable)
            score = -win_on(grid, root.ply + 2)
        move[0] = grid.squares[search.move].column
        return score
