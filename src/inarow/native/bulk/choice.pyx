"""The move of a level, chosen without the GIL.

This is the handicapped half of `inarow._root.choice`, with its `RootMoves` and `RootBounds`, step for step.
With no chance in the handicap the two choose the same move, and a test holds them to that.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcmp, memset

from inarow.native.bulk.job cimport Worker
from inarow.native.core.control cimport Counters, limit_nodes
from inarow.native.core.lines cimport MAX_ESTIMATE, WIN
from inarow.native.core.position cimport (
    MAX_CELLS, MAX_SYMMETRIES, Position, Shape, cell_of, completes_line, is_caro, legal_cell, turn, win_score,
    wins_at
)
from inarow.native.core.primitives cimport load_shared
from inarow.native.play.base cimport BaseSearcher

from inarow._root import choice, geometry, moves

cdef int SLIP_CHOICES = choice.SLIP_CHOICES, WIDTH = moves.WIDTH


cdef struct RootMove:
    int move
    int score  # without any search
    int luck
    int lower, upper  # on its exact score


cdef struct Root:
    int count
    RootMove moves[MAX_CELLS]  # in tie-break order
    int order[MAX_CELLS]  # indices of `moves`, best first
    int floor  # on the position's score


cdef class PlayWorker(Worker):
    """Its score for a position, which is not over, is its move there."""

    cdef BaseSearcher searcher
    cdef int depth, blur
    cdef uint64_t nodes, seed, random_state
    cdef double slips
    cdef bint sees_threats
    cdef int central_first[MAX_CELLS]
    cdef Root root

    def __cinit__(self, control, BaseSearcher searcher not None, handicap, uint64_t seed):
        self.searcher, self.seed = searcher, seed
        self.depth, self.nodes, self.blur, self.slips, self.sees_threats = handicap
        distances = geometry.distances(searcher.rules.game)
        for index, move in enumerate(sorted(range(len(distances)), key=distances.__getitem__)):
            self.central_first[index] = move

    cdef int score(self, Position* position) noexcept nogil:
        cdef Root* root = &self.root
        cdef int index
        list_moves(root, position, self.central_first)
        for index in range(root.count):
            if wins_with(position, root.moves[index].move, turn(position)):
                return root.moves[index].move
        # Nothing is carried over from the thread's last row, so the threads cannot change a move.
        self.random_state = mixed(mixed(self.seed) + self.row_number) ^ position.keys[0].low
        cdef bint slips = self.draw(1 << 30) < self.slips * (1 << 30)
        if not slips:
            keep_parries(root, position)
        if root.count == 1:
            return root.moves[0].move
        self.set_root(position)
        if slips:
            return root.moves[root.order[self.draw(min(root.count, SLIP_CHOICES))]].move
        self.search(position)
        self.counters.aborted = load_shared(&self.counters.limits.stopped)
        return chosen(root)

    cdef int draw(self, int count) noexcept nogil:
        self.random_state += 0x9E3779B97F4A7C15ULL
        return (mixed(self.random_state) >> 32) * count >> 32

    cdef void set_root(self, const Position* position) noexcept nogil:
        cdef Root* root = &self.root
        cdef int index, place
        self.searcher.position = position[0]
        self.searcher.start(self.sees_threats)
        root.floor = -score_of_win(position, position.ply + 2)
        for index in range(root.count):
            root.moves[index].score = self.searcher.rate_move(root.moves[index].move)
            root.moves[index].luck = self.draw(self.blur + 1)
            root.moves[index].lower = root.floor
            root.moves[index].upper = score_of_win(position, position.ply + 3)
            place = index
            while place and root.moves[root.order[place - 1]].score < root.moves[index].score:
                root.order[place] = root.order[place - 1]
                place -= 1
            root.order[place] = index

    cdef void search(self, const Position* position) noexcept nogil:
        cdef Counters* counters = &self.searcher.control.counters
        cdef int depth, deepest = min(self.depth, position.shape.cells - position.ply)
        if not position.ply and not position.shape.gravity and position.shape.k >= 5:
            deepest = 1
        memset(self.searcher.table.words, 0, self.searcher.table.used_bytes)
        counters[0] = self.counters  # No nodes yet, and the job's stop switch.
        limit_nodes(counters, self.nodes)
        for depth in range(1, deepest + 1):
            if is_settled(&self.root) or not self.deepen(position, depth):
                return

    cdef bint deepen(self, const Position* position, int depth) noexcept nogil:
        # False once the nodes have run out.
        cdef Root* root = &self.root
        cdef RootMove* move
        cdef int place, index, alpha, value, best = -WIN, width = WIDTH, bar = contenders_bar(root)
        for place in range(root.count):
            index = root.order[place]
            move = &root.moves[index]
            if move.upper < bar:
                continue
            alpha = best - (index < root.order[0])  # A move that would win the tie-break need only match.
            alpha = max(alpha - move.luck * is_estimate(alpha), -WIN)
            value = self.searcher.value_move(move.move, depth, alpha)
            if self.searcher.control.counters.aborted:
                return False
            record_value(root, move, position, value, alpha)
            if value > alpha:
                best = value + move.luck * is_estimate(value)
                move_to_front(root.order, place)
            width -= value >= -MAX_ESTIMATE and best >= -MAX_ESTIMATE
            if not width:
                break
        return True


cdef void list_moves(Root* root, const Position* position, const int* central_first) noexcept nogil:
    # The legal moves, but only the first of those that the position's own symmetry makes equal.
    cdef const Shape* shape = position.shape
    cdef bint[MAX_CELLS] seen
    cdef bint[MAX_SYMMETRIES] is_own
    cdef int index, move, symmetry
    memset(seen, 0, shape.move_count * sizeof(bint))
    for symmetry in range(shape.symmetries):
        is_own[symmetry] = not memcmp(&position.keys[symmetry], position.keys, sizeof(position.keys[0]))
    root.count = 0
    for index in range(shape.move_count):
        move = central_first[index]
        if not seen[move] and legal_cell(position, move) >= 0:
            root.moves[root.count].move = move
            root.count += 1
            for symmetry in range(shape.symmetries):
                seen[shape.image[symmetry][move]] |= is_own[symmetry]


cdef inline bint wins_with(const Position* position, int move, int player) noexcept nogil:
    return completes_line(position, cell_of(position, move), player)


cdef void keep_parries(Root* root, Position* position) noexcept nogil:
    # As `inarow._root.parries`.
    cdef int index, block = 0, kept = 0
    while not wins_with(position, root.moves[block].move, 3 - turn(position)):
        block += 1
        if block == root.count:
            return
    cdef int threat = root.moves[block].move
    if is_caro(position.shape.rule):
        for index in range(root.count):
            if stops_every_five(position, root.moves[index].move, threat):
                root.moves[kept].move = root.moves[index].move
                kept += 1
    if not kept:
        root.moves[0].move = threat
    root.count = max(kept, 1)


cdef bint stops_every_five(Position* position, int move, int threat) noexcept nogil:
    cdef int cell = 0, opponent = 3 - turn(position)
    position.cells[move] = 3 - opponent
    cdef bint stopped = move == threat or not wins_at(position, threat, opponent)
    while stopped and cell < position.shape.cells:
        stopped = position.cells[cell] != 0 or not wins_at(position, cell, opponent)
        cell += 1
    position.cells[move] = 0
    return stopped


cdef void record_value(
    Root* root, RootMove* move, const Position* position, int value, int alpha
) noexcept nogil:
    if value < -MAX_ESTIMATE:
        move.upper = min(move.upper, -score_of_win(position, WIN + value))
        root.floor = min(root.floor, ceiling_of(root))
    elif value > max(<int>MAX_ESTIMATE, alpha):
        move.lower = max(move.lower, score_of_win(position, WIN - value))
        root.floor = max(root.floor, move.lower)


cdef int ceiling_of(const Root* root) noexcept nogil:
    cdef int index, ceiling = -WIN
    for index in range(root.count):
        ceiling = max(ceiling, root.moves[index].upper)
    return ceiling


cdef inline int contenders_bar(const Root* root) noexcept nogil:
    # A move whose upper bound is less is known to be worse than another.
    return max(root.floor, min(ceiling_of(root), 0))


cdef bint is_settled(const Root* root) noexcept nogil:
    cdef int index, first = -1
    for index in range(root.count):
        if root.moves[index].upper >= root.floor:
            if first >= 0:
                return root.moves[first].lower >= ceiling_of(root)
            first = index
    return True


cdef int chosen(const Root* root) noexcept nogil:
    # The first contender, unless another is proven to draw, win or hold out longer.
    cdef int place, ceiling = ceiling_of(root), bar = contenders_bar(root)
    cdef const RootMove* move
    cdef const RootMove* first = NULL
    cdef const RootMove* surest = NULL
    for place in range(root.count):
        move = &root.moves[place if root.floor == ceiling else root.order[place]]
        if move.upper >= bar:
            if not first:
                first = move
            if not surest or move.lower > surest.lower:
                surest = move
    if surest and surest.lower >= min(root.floor, 0) and (root.floor >= 0 or ceiling < 0):
        return surest.move
    return first.move if first else root.moves[root.order[0]].move


cdef inline void move_to_front(int* order, int place) noexcept nogil:
    while place:
        order[place], order[place - 1] = order[place - 1], order[place]
        place -= 1


cdef inline int score_of_win(const Position* position, int stone) noexcept nogil:
    return max(win_score(position.shape.cells, stone), 0)


cdef inline bint is_estimate(int value) noexcept nogil:
    return abs(value) <= MAX_ESTIMATE


cdef inline uint64_t mixed(uint64_t word) noexcept nogil:
    # SplitMix64's finaliser.
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31
