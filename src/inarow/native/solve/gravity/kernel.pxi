"""The exact solver for games with gravity. The includes give the order in which to read it."""

import zlib
from functools import lru_cache

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memset

from inarow.native.core.control cimport limit_nodes, start_path
from inarow.native.core.position cimport Rules, rules_of
from inarow.native.core.primitives cimport (
    Pair, highest_bit, is_published, load_pair, load_shared, lowest_bit, prefetch, publish, store_pair,
    store_shared
)
from inarow.native.solve.solver cimport Solver, is_open_question
from inarow.native.tt.table cimport NARROW_BUCKET_WORDS, WIDE_BUCKET_WORDS, Buckets

from inarow.native.solve.gravity.networks import network_for
from inarow.native.solve.gravity.orders import weights_for

include "bitboard.pxi"
include "weights.pxi"
include "features.pxi"
include "network.pxi"
include "rules.pxi"
include "follow_up.pxi"
include "line_sets.pxi"
include "zones.pxi"
include "zone_table.pxi"
include "node.pxi"
include "recall.pxi"
include "reuse.pxi"
include "ordering.pxi"
include "samples.pxi"
include "search.pxi"


cdef enum:
    # Bringing the whole table into memory takes as long as this many nodes, so they use the shallow one.
    WARM_UP_NODES = 50_000
    LEAST_ZONE_BYTES = 2 * 8 * ZONE_BUCKET_WORDS


cdef class Layout:
    """What all solvers of one game share."""

    cdef Masks masks
    cdef bint has_zones
    cdef LineSets line_sets
    cdef OrderingWeights weight_sets[WEIGHT_SETS]
    cdef object network_file  # None if the game has no network
    cdef uint64_t loaded
    cdef Network network

    def __cinit__(self, game, weights, network):
        cdef Rules rules = rules_of(game)
        lay_out(&self.masks, &rules.shape)
        number_lines(&self.masks, game)
        # Connect Four has none in any kernel, so that a limit on nodes buys about as much in each.
        if HAS_ZONES and (game.width, game.height, game.k) != (7, 6, 4):
            self.has_zones = fill_line_sets(&self.line_sets, &self.masks, game)
        for index in range(WEIGHT_SETS):
            values = {name: row[index] for name, row in weights.items()}
            load_weights(&self.weight_sets[index], &self.masks, values)
        self.network_file = network

    cdef const Network* network_for(self, int horizon) noexcept nogil:
        # Unpacking it takes as long as five hundred endgames, so that waits for a search that can use it.
        if self.network_file is None or horizon < CUT_NODE_HORIZON:
            return NULL
        if not is_published(&self.loaded):
            with gil:
                self.load(zlib.decompress(self.network_file))
        return &self.network

    cdef int load(self, bytes weights) except -1:
        if not self.loaded:  # Another thread may have unpacked it meanwhile.
            load_network(&self.network, weights)
            publish(&self.loaded)
        return 0


cdef object fitted_layout = lru_cache(maxsize=8)(
    lambda game: Layout(game, weights_for(game), network_for(game))
)


cdef class GravitySolver(Solver):
    cdef Layout layout
    cdef Buckets buckets, zone_buckets
    cdef uint64_t warm_up  # the nodes searched so far, until they pass WARM_UP_NODES
    cdef Samples samples
    cdef public bint follow_up, zones  # Turning these rules off gives a second opinion on them.
    cdef public bint has_middle_tables

    def __cinit__(self, game, table, book):
        self.layout, self.follow_up, self.zones = fitted_layout(game), True, True
        self.buckets = self.table.claim(
            self.token, bucket_words(), self.rules.shape.key_bits, has_annex=True,
            parts=2 if self.layout.has_zones else 1,
        )
        self.has_middle_tables = self.table.mapped_bytes >> 20 >= VAST_TABLE_MB
        cdef size_t size = self.table.used_bytes
        if self.layout.has_zones and size >= LEAST_ZONE_BYTES:
            self.zone_buckets = Buckets(self.table.words + size // 8, size // 8 // ZONE_BUCKET_WORDS - 1, 0)

    def forget(self):
        self.warm_up = 0

    def order_by(self, weights, network):
        """For fitting: orders moves by weights laid out as in weights.py, and a network's bytes or None."""
        self.layout = Layout(self.rules.game, weights, network)

    def sample(self, room, search):
        """Calls `search`, which uses one thread, and fills zeroed `room` with Samples. Returns how many."""
        cdef Py_buffer view  # A typed memoryview would make every variant slower to compile.
        PyObject_GetBuffer(room, &view, PyBUF_WRITABLE)
        cdef Sample* start = <Sample*>view.buf
        self.samples = Samples(start, start + view.len // sizeof(Sample))
        try:
            search()
            return self.samples.next - start
        finally:
            self.samples = Samples(NULL, NULL)
            PyBuffer_Release(&view)

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        require(is_open_question(position, guess))
        cdef uint64_t start = counters.nodes, limit = counters.node_limit, spent = load_shared(&self.warm_up)
        cdef Buckets shallow
        cdef int score
        if spent < WARM_UP_NODES and counters.answered == NULL:
            counters.node_limit = min(limit, start + WARM_UP_NODES - spent)
            counters.next_poll = min(counters.next_poll, counters.node_limit + 1)
            shallow = inner_table(self.buckets, bucket_words(), SHALLOW_WORDS, counters.thread)
            score = self.search(position, guess, move, counters, shallow)
            counters.node_limit = limit
            store_shared(&self.warm_up, spent + counters.nodes - start)
            if not counters.aborted:
                return score
            limit_nodes(counters, limit)
        return self.search(position, guess, move, counters, self.buckets)

    cdef int search(
        self, const Position* position, int guess, int* move, Counters* counters, Buckets deep
    ) noexcept nogil:
        cdef const Masks* masks = &self.layout.masks
        cdef SearchState search
        search.masks, search.weight_sets, search.book = masks, self.layout.weight_sets, &self.book
        search.counters = counters
        nest_tables(search.tables, deep, bucket_words(), counters.thread)
        search.deep_horizon = <int>MIDDLE_HORIZON if self.has_middle_tables else <int>SHALLOW_HORIZON
        search.network = self.layout.network_for(horizon_of(masks, position.ply, guess))
        search.follows_up = self.follow_up
        search.votes = NULL
        search.line_sets = NULL
        search.ballots.count = 0
        if deep.mask != search.tables[2].mask:  # A short search should touch little memory.
            search.vote_words = self.table.annex_bytes // 8
            search.votes = self.table.words + self.table.mapped_bytes // 8 - search.vote_words
            memset(search.countermoves, 255, sizeof(search.countermoves))
        # Zones gain little on a question about how soon the game ends.
        if self.zones and self.zone_buckets.mask and deep.mask == self.buckets.mask and -1 <= guess <= 0:
            search.line_sets = &self.layout.line_sets
            nest_tables(search.zone_tables, self.zone_buckets, ZONE_BUCKET_WORDS, counters.thread)
        search.busy = NULL
        search.samples = NULL
        search.accumulating, search.move = False, 0
        if counters.answered != NULL:
            search.busy = self.busy
        if self.samples.next != NULL:
            search.samples = &self.samples
        memset(search.killers, 0, sizeof(search.killers))
        cdef Node root
        cdef int score
        set_root(&search, &root, position)
        start_path(counters)
        cdef bits playable = playable_cells(masks, root.own | root.other)
        cdef bits blocks = playable & root.other_threats
        if any_bit(root.safe):
            score = alphabeta(&search, &root, guess)
        else:  # All is lost, but block a threat if there is one.
            tick(counters)
            search.move = first_bit(blocks if any_bit(blocks) else playable)
            score = -win_on(masks, root.ply + 2)
        move[0] = masks.squares[search.move].column
        return score


cdef inline int bucket_words() noexcept nogil:
    return NARROW_BUCKET_WORDS if NARROW else WIDE_BUCKET_WORDS
