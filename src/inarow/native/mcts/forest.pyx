"""A tree for each position of a batch. Each runs until it needs the network, so they ask together."""

# The included files use some of these names, which the linter cannot see.
from collections import namedtuple
from functools import partial

from cpython.exc cimport PyErr_CheckSignals
from libc.float cimport FLT_MAX, FLT_MIN  # no-cython-lint
from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, expf, logf, sqrtf  # no-cython-lint
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t  # no-cython-lint
from libc.string cimport memcpy, memset  # no-cython-lint

from inarow.native.core.cells cimport load
from inarow.native.core.generator cimport Generator, below, seeded, uniform  # no-cython-lint
from inarow.native.core.playout cimport playout  # no-cython-lint
from inarow.native.core.position cimport (  # no-cython-lint
    MAX_CELLS, MAX_SIDE, Position, Rules, cell_of, completes_line, is_caro, is_over, is_restricted,
    legal_cell, rules_of, turn, wins_at
)
from inarow.native.core.primitives cimport clock_seconds, highest_bit, prefetch, require  # no-cython-lint

import numpy as np

include "threats.pxi"
include "tree.pxi"
include "simulation.pxi"
include "root.pxi"

cdef enum:
    MOST_BYTES = 1 << 27  # of a tree's nodes, and again of its edges
    PREFETCHED = 64  # nodes
    STRIDE = 32  # steps between looks at the clock
    SHARE = 1 << 16  # the cells of leaves that make a thread worth waking

cdef double SLICE_SECONDS = 0.05  # between looks for Ctrl-C

Harvest = namedtuple("Harvest", "policy value proven simulations moves")


cdef Settings sized(int moves, int64_t simulations):
    # A simulation adds one node with its edges, and a node with one edge for each forced parry on the way.
    cdef int64_t nodes = min(3 * simulations + 2 * moves + 32, MOST_BYTES // sizeof(Node))
    cdef int64_t edges = min((simulations + 3 + MOST_PARRIES) * moves + nodes, MOST_BYTES // sizeof(Edge))
    return Settings(0, 0, nodes, edges, 0, False, False)


def tree_bytes(game, simulations):
    """The most memory that one tree takes."""
    cdef Settings settings = sized(game.move_count, simulations)
    cdef size_t root = game.move_count * (2 * sizeof(int32_t) + sizeof(float))
    return sizeof(Tree) + root + settings.node_room * sizeof(Node) + settings.edge_room * sizeof(Edge)


cdef class Forest:
    """Room for `size` searches. `plant` them, `advance` and `answer` until no leaves are left, and `harvest`.

    `width` moves take part in the first round. With `noise` they are drawn from the policy, for self-play.
    A tree stops growing when it has filled the room that `room` simulations would need.
    """

    cdef Rules rules
    cdef Settings settings
    cdef Tree* trees
    cdef uint8_t[::1] memory  # the trees, and then what they point to
    cdef int size, count, asked
    cdef int32_t[::1] rows  # by tree: its row of the answer that is due, or -1
    cdef uint8_t[:, ::1] leaves  # by tree: the cells that it asks about, and then the side to move or 0
    cdef const float[:, ::1] logits
    cdef const float[::1] values

    def __cinit__(
        self, game, int size, int simulations, int width, *, bint playouts=False, bint noise=False,
        int room=INT_MAX
    ):
        cdef Settings* settings = &self.settings
        if min(size, simulations, width, room) < 1:
            raise ValueError("a forest needs a size, simulations, a width and room")
        room = min(room, simulations)
        self.rules, self.settings = rules_of(game), sized(game.move_count, room)
        settings.simulations, settings.width = simulations, width
        settings.playouts = playouts
        settings.noise = 1 if noise else 0.001  # A trace of it breaks ties.
        self.rows = np.empty(size, np.int32)
        self.leaves = np.empty((size, game.cells + 1), np.uint8)
        self.memory = np.empty(size * tree_bytes(game, room), np.uint8)
        self.trees = <Tree*>&self.memory[0]
        self.size, self.logits = size, None
        self._lay_out()

    cdef void _lay_out(self) noexcept:
        cdef void* rest = self.trees + self.size
        cdef int index, moves = self.rules.shape.move_count
        cdef Tree* tree
        for index in range(self.size):
            tree = &self.trees[index]
            tree.settings, tree.noise = &self.settings, <float*>rest
            tree.round.contenders = <int32_t*>(tree.noise + moves)
            tree.children = tree.round.contenders + moves
            tree.nodes = <Node*>(tree.children + moves)
            tree.edges = <Edge*>(tree.nodes + self.settings.node_room)
            rest = tree.edges + self.settings.edge_room

    def plant(self, const uint8_t[:, ::1] cells not None, uint64_t seed, const int64_t[::1] streams not None):
        """Starts a search for each row of cells. Each draws from its own stream of the seed."""
        cdef Tree* tree
        cdef int row
        if cells.shape[1] != self.rules.shape.cells or not cells.shape[0] == streams.shape[0] <= self.size:
            raise ValueError("the arrays do not match")
        self.count, self.asked, self.logits = 0, 0, None
        with nogil:
            for row in range(cells.shape[0]):
                tree = &self.trees[row]
                if not load(&tree.position, &self.rules.shape, &cells[row, 0]):
                    raise ValueError(f"row {row} is no position")
                tree.generator, tree.state, self.rows[row] = seeded(seed, streams[row]), RUNNING, -1
                plant_root(tree)
        self.count = cells.shape[0]

    def advance(self, pool=None, int threads=1):
        """Runs each search until it ends or needs the network. Returns the leaves' cells and turns."""
        cdef int shares = self.asked * self.rules.shape.cells // SHARE
        cdef int parts = max(min(threads, self.count if self.settings.playouts else shares), 1)
        spread = pool.map if parts > 1 else map
        while not all(list(spread(partial(self._run_part, parts), range(parts)))):
            PyErr_CheckSignals()
        self.logits = None
        return self._leaves()

    def answer(self, const float[:, ::1] logits not None, const float[::1] values not None):
        """Takes a row for each leaf, with no NaN and no +inf."""
        if logits.shape[1] != self.rules.shape.move_count or not len(logits) == len(values) == self.asked:
            raise ValueError("the arrays do not match")
        self.logits, self.values = logits, values

    def harvest(self):
        """What the searches found. The move of a finished game is -1."""
        cdef int row
        for row in range(self.count):
            if self.trees[row].state != FINISHED:
                raise ValueError("a search is unfinished")
        found = Harvest(
            np.zeros((self.count, self.rules.shape.move_count), np.float32),
            *[np.empty(self.count, kind) for kind in (np.float32, np.bool_, np.int64, np.int64)],
        )
        cdef float[:, ::1] policy = found.policy
        cdef float[::1] value = found.value
        cdef uint8_t[::1] proven = found.proven.view(np.uint8)
        cdef int64_t[::1] simulations = found.simulations, moves = found.moves
        for row in range(self.count):
            moves[row] = conclude(&self.trees[row], &policy[row, 0], &value[row])
            proven[row] = self.trees[row].nodes[0].proof != OPEN
            simulations[row] = self.trees[row].simulations
        return found

    def _run_part(self, int parts, int part):
        cdef int64_t count = self.count
        cdef bint answered = self.logits is not None, resting
        with nogil:
            resting = self._run(count * part // parts, count * (part + 1) // parts, answered)
        return resting

    cdef bint _run(self, int first, int end, bint answered) noexcept nogil:
        # One thread's trees, for a slice of time. Have they all come to rest?
        cdef double deadline = clock_seconds() + SLICE_SECONDS
        cdef int index, row, offset, length = self.rules.shape.cells
        cdef Tree* tree
        cdef const Tree* coming
        for index in range(first, end):
            tree, row = &self.trees[index], self.rows[index]
            # A batch outgrows the cache, and a descent would wait for each node in turn. GCC drops a call
            # that only prefetches, so this is no function.
            coming = &self.trees[min(index + 1, end - 1)]
            for offset in range(0, min(coming.node_count + 2, PREFETCHED) * <int>sizeof(Node), 64):
                prefetch(<const char*>coming.nodes + offset)
            prefetch(coming.edges + coming.edge_count)
            prefetch(coming.edges + coming.edge_count + 8)
            prefetch(coming.children)
            coming = &self.trees[min(index + 2, end - 1)]
            for offset in range(0, sizeof(Tree) - MAX_CELLS + length, 64):
                prefetch(<const char*>coming + offset)

            if row >= 0 and answered:
                take_answer(tree, &self.logits[row, 0], self.values[row])
                self.rows[index] = -1
            while not run(tree, STRIDE):
                if clock_seconds() > deadline:
                    return False
            memcpy(&self.leaves[index, 0], tree.position.cells, length)
            self.leaves[index, length] = turn(&tree.position) if tree.state == ASKING else 0
        return True

    cdef tuple _leaves(self):
        cdef int index, length = self.rules.shape.cells
        arrays = np.empty((self.count, length), np.uint8), np.empty(self.count, np.uint8)
        cdef uint8_t[:, ::1] cells = arrays[0]
        cdef uint8_t[::1] turns = arrays[1]
        self.asked = 0
        for index in range(self.count):
            if self.leaves[index, length]:
                memcpy(&cells[self.asked, 0], &self.leaves[index, 0], length)
                turns[self.asked], self.rows[index] = self.leaves[index, length], self.asked
                self.asked += 1
        return arrays[0][: self.asked], arrays[1][: self.asked]
