"""Many games of self-play by Gumbel MCTS (Danihelka and others, 2022), which share batches of evaluations.

Each game runs until it needs the network, so `advance` takes one answer for each, and asks one question.
Forced blocks are played at once, and a win that the engine's quick VCF finds ends a line. Values are black's.
"""

# The included files use some of these names, which the linter cannot see.
from cython.parallel cimport prange
from libc.math cimport expf, fabsf, logf, sqrtf
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t  # no-cython-lint
from libc.stdlib cimport abs, calloc, free  # no-cython-lint
from libc.string cimport memcpy, memset

from inarow.native.core.primitives cimport lowest_bit, popcount, require  # no-cython-lint

import numpy as np

include "inarow/native/play/gomoku/line_classes.pxi"
include "inarow/native/play/gomoku/board.pxi"
include "inarow/native/play/gomoku/renju.pxi"
include "inarow/native/play/gomoku/moves.pxi"
include "inarow/native/play/gomoku/vcf.pxi"

cdef enum:
    SIDE = 15
    CELLS = SIDE * SIDE
    CHILDREN = 32  # the moves that the network likes best
    MOST_SIMULATIONS = 128
    OPEN = 2  # in place of a proven value

cdef float EXPLORATION = 1.1, FIRST_PLAY_LOSS = 0.2, TEMPERATURE = 1.35, VALUE_SCALE = 0.22, LAMBDA = 0.75


cdef struct Edge:
    float prior, total
    int16_t point, child, visits, proven


cdef struct Node:
    float value
    int side, count, visits
    Edge edges[CHILDREN]


cdef struct Record:  # a position that was searched
    int32_t inputs[CELLS]
    int32_t cells[CHILDREN]
    float policy[CHILDREN]
    float value  # the mover's
    int32_t side


cdef struct Game:
    PatternBoard board
    uint64_t random
    int rule, last_ply
    int points[CELLS]  # the stones, in order
    int root_ply, node_count, simulations, depth
    int path[MOST_SIMULATIONS][2]  # node and edge
    float noisy[CHILDREN]  # the root's logits, plus Gumbel noise
    Node nodes[MOST_SIMULATIONS + 1]
    int recorded, finished
    Record records[CELLS]


cdef struct Schedule:  # Sequential halving: the visits that a root move must have, for each simulation.
    int length
    int visits[MOST_SIMULATIONS]


RULES = "freestyle", "standard", "renju", "caro"
RECORD = np.dtype([
    ("inputs", "i4", CELLS), ("cells", "i4", CHILDREN), ("policy", "f4", CHILDREN), ("value", "f4"),
    ("side", "i4"),
])
cdef LineClasses[4] CLASSES
for number, name in enumerate(RULES):
    fill_classes(&CLASSES[<int>number], name)


cdef class Games:
    """`rules` gives each game's index in RULES."""

    cdef Game* games
    cdef int count
    cdef Schedule schedule

    def __cinit__(self, rules, uint64_t seed):
        self.count, self.games = len(rules), <Game*>calloc(len(rules), sizeof(Game))
        if not self.games:
            raise MemoryError
        cdef int index
        for index in range(self.count):
            self.games[index].rule, self.games[index].node_count = rules[index], -1
            self.games[index].random = (seed << 20) + index
            clear_board(&self.games[index].board, &CLASSES[self.games[index].rule], SIDE, SIDE)

    def __dealloc__(self):
        free(self.games)

    def search_with(self, rounds):
        """For each round of a search, the moves that it keeps and the visits that each of them gets."""
        levels = [moves for moves, visits in rounds for _ in range(visits)]
        wanted = [visits for visits, moves in enumerate(levels) for _ in range(moves)][:MOST_SIMULATIONS]
        self.schedule.length = len(wanted)
        self.schedule.visits = wanted + [0] * (MOST_SIMULATIONS - len(wanted))

    def advance(self, float[::1] values, float[:, ::1] priors, int32_t[:, ::1] cells, int32_t[:, ::1] inputs):
        """Takes the network's answers to the last inputs, and overwrites those. Returns finished games."""
        cdef int index
        cdef Game* game
        for index in prange(self.count, nogil=True, schedule="dynamic", chunksize=8):
            advance(&self.games[index], &self.schedule, values[index], &priors[index, 0], &cells[index, 0])
            describe(&self.games[index], &inputs[index, 0])
        finished = []
        for index in range(self.count):
            game = &self.games[index]
            if game.finished:
                finished.append((<char*>game.records)[: game.finished * sizeof(Record)])
                game.finished = 0
        return finished


cdef void advance(
    Game* game, const Schedule* schedule, float value, const float* priors, const int32_t* cells
) noexcept nogil:
    cdef bint opening = not game.node_count and not game.recorded
    if game.node_count < 0 or (opening and uniform(game) > 0.01 + (1 - fabsf(value)) ** 3):
        open_game(game)  # Most random openings are far from level, and few of those are kept.
        return
    add_node(game, value, priors, cells)
    while game.simulations < schedule.length:
        if not simulate(game, schedule.visits[game.simulations]):
            return
    play_move(game)


cdef void open_game(Game* game) noexcept nogil:
    cdef int stones, x, y, spread, across, down
    while True:
        rewind(game, 0)
        stones, spread = 1 + below(game, 4) + below(game, 5), 2 + below(game, 3)
        spread += 6 * (below(game, 8) == 0)
        x, y = below(game, SIDE), below(game, SIDE)
        while game.board.ply < stones:
            across, down = x + below(game, 2 * spread + 1) - spread, y + below(game, 2 * spread + 1) - spread
            if 0 <= across < SIDE and 0 <= down < SIDE and game.board.vacant[ORIGIN + down * STRIDE + across]:
                push(game, ORIGIN + down * STRIDE + across)
        if settle(game) == OPEN:
            game.node_count, game.recorded, game.last_ply = 0, 0, 90 + below(game, 150)
            return


cdef int settle(Game* game) noexcept nogil:
    # Plays the forced blocks, and gives the value if that is then proven.
    cdef PatternBoard* board = &game.board
    cdef int[MOST_POINTS] points
    cdef int count, win
    cdef uint32_t threats
    while has_legal_move(board):
        threats, win = all_threats(board), 1 - 2 * board.side
        if threats & FIVES:
            return win
        if not threats >> 16 & FIVES:
            if quick_vcf(board, threats, points):
                return win
            return -win if threats >> 16 & TWO_FOURS and not list_defences(board, points) else OPEN
        count = list_blocks(board, points)
        if count != 1:
            return OPEN if count else -win
        push(game, points[0])
    return 0


cdef void describe(Game* game, int32_t* inputs) noexcept nogil:
    # 15 flags for each cell, and above them the variant. teacher.py names them.
    cdef PatternBoard* board = &game.board
    cdef int[MOST_POINTS] points
    cdef int side = board.side, count = NO_THREAT, x, y, point, own, other
    cdef int variant = game.rule + (game.rule > 2 or (game.rule == 2 and side == WHITE))
    for y in range(SIDE):
        for x in range(SIDE):
            point = ORIGIN + y * STRIDE + x
            own = (board.threats[point] & board.vacant[point]) >> 16 * side
            other = (board.threats[point] & board.vacant[point]) >> 16 - 16 * side
            inputs[y * SIDE + x] = (
                board.stones[side][MARGIN + y] >> x & 1 | (board.stones[1 - side][MARGIN + y] >> x & 1) << 1
                | flags(own) << 4 | flags(other) << 9 | (other & TWO_FOURS != 0) << 14 | variant << 15
            )
    if board.classes.renju:
        for x in range(list_points(board, BLACK, SUSPECT, points)):
            inputs[cell_at(board, points[x])] |= is_forbidden(board, points[x]) << 3
    cdef uint32_t threats = all_threats(board) >> 16
    if threats & (FIVES | TWO_FOURS):
        count = list_blocks(board, points) if threats & FIVES else list_defences(board, points)
    if count == NO_THREAT:
        count = list_near(board, True, points) or list_near(board, False, points)
    for x in range(count):
        inputs[((points[x] >> 5) - MARGIN) * SIDE + (points[x] & 31)] |= 4
    if not game.node_count:
        memcpy(game.records[game.recorded].inputs, inputs, CELLS * sizeof(int32_t))


cdef inline int flags(int threats) noexcept nogil:
    return (
        (threats & FOURS != 0) | (threats & THREES != 0) << 1 | (threats & TWO_THREES != 0) << 2
        | (threats & CLOSED_THREES != 0) << 3 | (threats & TWO_CLOSED_THREES != 0) << 4
    )


cdef void add_node(Game* game, float value, const float* priors, const int32_t* cells) noexcept nogil:
    cdef Node* node = &game.nodes[game.node_count]
    cdef int index
    node.side, node.count, node.visits = game.board.side, 0, 0
    node.value = -value if node.side else value
    while node.count < CHILDREN and priors[node.count] > 0:
        node.edges[node.count] = Edge(
            priors[node.count], 0, point_of(&game.board, cells[node.count]), 0, 0, OPEN
        )
        node.count += 1
    if game.node_count:
        edge_at(game, game.depth - 1).child = game.node_count
        back_up(game, node.value, False)
    else:
        game.root_ply, game.simulations = game.board.ply, 0
        for index in range(node.count):
            game.noisy[index] = logf(priors[index]) / TEMPERATURE - logf(-logf(uniform(game)))
    game.node_count += 1


cdef bint simulate(Game* game, int visits) noexcept nogil:
    # False if it stops at a position for the network.
    cdef int node = 0, index = best_at_root(game, visits), value
    cdef Edge* edge
    game.simulations += 1
    game.depth = 0
    while index >= 0:
        game.path[game.depth][0], game.path[game.depth][1] = node, index
        edge = edge_at(game, game.depth)
        game.depth += 1
        value = edge.proven
        if value == OPEN:
            push(game, edge.point)
            value = settle(game)
        if value != OPEN:
            back_up(game, value, True)
            break
        if not edge.child:
            return False
        node = edge.child
        index = select(&game.nodes[node])
    return True


cdef int best_at_root(const Game* game, int visits) noexcept nogil:
    # Among the moves with this many visits, or -1.
    cdef const Node* root = &game.nodes[0]
    cdef int index, best = -1
    cdef float score, highest = -1e9
    for index in range(root.count):
        score = game.noisy[index] + VALUE_SCALE * (50 + visits) * mean(root, index, 0)
        if root.edges[index].visits == visits and score > highest:
            best, highest = index, score
    return best


cdef int select(const Node* node) noexcept nogil:
    # PUCT
    cdef int index, best = 0
    cdef float score, highest = -1e9, unvisited = (1 - 2 * node.side) * node.value - FIRST_PLAY_LOSS
    cdef float weight = EXPLORATION * sqrtf(1 + node.visits)
    for index in range(node.count):
        score = mean(node, index, unvisited)
        score += weight * node.edges[index].prior / (1 + node.edges[index].visits)
        if score > highest and node.edges[index].proven != 2 * node.side - 1:
            best, highest = index, score
    return best


cdef inline float mean(const Node* node, int index, float unvisited) noexcept nogil:
    # For the node's mover.
    cdef const Edge* edge = &node.edges[index]
    if not edge.visits:
        return unvisited
    return (1 - 2 * node.side) * (edge.total / edge.visits if edge.proven == OPEN else edge.proven)


cdef void back_up(Game* game, float value, bint proven) noexcept nogil:
    cdef Node* node
    cdef Edge* edge
    cdef int depth, index
    for depth in reversed(range(game.depth)):
        node, edge = &game.nodes[game.path[depth][0]], edge_at(game, depth)
        node.visits, edge.visits, edge.total = node.visits + 1, edge.visits + 1, edge.total + value
        if proven:
            edge.proven = <int>value
            if edge.proven != 1 - 2 * node.side:
                for index in range(node.count):
                    proven &= node.edges[index].proven == edge.proven
    rewind(game, game.root_ply)


cdef void play_move(Game* game) noexcept nogil:
    cdef const Node* root = &game.nodes[0]
    cdef Record* record = &game.records[game.recorded]
    cdef int index, most = 0, value
    for index in range(root.count):
        most = max(most, root.edges[index].visits)
    record_targets(game, record, VALUE_SCALE * (50 + most))
    game.recorded += 1
    index = best_at_root(game, most)
    while most > 1 and root.edges[index].proven == 2 * root.side - 1:
        most -= 1
        index = max(best_at_root(game, most), 0)
    push(game, root.edges[index].point)
    game.node_count, value = 0, settle(game)
    if value == OPEN and game.board.ply < game.last_ply:
        return
    cdef float target = (1 - 2 * record.side) * record.value if value == OPEN else value
    for index in reversed(range(game.recorded)):  # TD(lambda)
        record = &game.records[index]
        record.value = (1 - LAMBDA) * record.value + LAMBDA * (1 - 2 * record.side) * target
        target = (1 - 2 * record.side) * record.value
    game.finished = game.recorded
    game.node_count = -1  # It sits out one batch, in which its records are collected.


cdef void record_targets(const Game* game, Record* record, float scale) noexcept nogil:
    # The improved policy, with each unvisited move given a mix of the network's value and the search's.
    cdef const Node* root = &game.nodes[0]
    cdef float weight = 0, total = 0, searched = 0
    cdef int index
    for index in range(root.count):
        weight += root.edges[index].prior * (root.edges[index].visits > 0)
        total += root.edges[index].prior * mean(root, index, 0)
    cdef float mixed = ((1 - 2 * root.side) * root.value + root.visits * total / weight) / (1 + root.visits)
    memset(record.cells, 0, sizeof(record.cells))
    memset(record.policy, 0, sizeof(record.policy))
    weight = total = 0
    for index in range(root.count):
        record.cells[index] = cell_at(&game.board, root.edges[index].point)
        record.policy[index] = expf(
            logf(root.edges[index].prior) / TEMPERATURE + scale * mean(root, index, mixed)
        )
        weight += record.policy[index]
        searched += record.policy[index] * (root.edges[index].visits > 0)
        total += record.policy[index] * mean(root, index, 0)
    for index in range(root.count):
        record.policy[index] /= weight
    record.value, record.side = total / searched, root.side


cdef inline Edge* edge_at(Game* game, int depth) noexcept nogil:
    return &game.nodes[game.path[depth][0]].edges[game.path[depth][1]]


cdef inline void push(Game* game, int point) noexcept nogil:
    game.points[game.board.ply] = point
    play(&game.board, point)


cdef inline void rewind(Game* game, int ply) noexcept nogil:
    while game.board.ply > ply:
        take_back(&game.board, game.points[game.board.ply - 1])


cdef inline float uniform(Game* game) noexcept nogil:
    game.random += 0x9E3779B97F4A7C15ULL
    cdef uint64_t mixed = (game.random ^ game.random >> 31) * 0xBF58476D1CE4E5B9ULL
    return (((mixed ^ mixed >> 29) * 0x94D049BB133111EBULL >> 41) + 0.5) / (1 << 23)


cdef inline int below(Game* game, int limit) noexcept nogil:
    return <int>(<double>uniform(game) * limit)
