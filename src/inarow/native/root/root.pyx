"""A multi-PV root without the GIL. `play` is its best move, `rank` its list, and a level is noise on it."""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdint cimport UINT64_MAX
from libc.stdlib cimport abs
from libc.string cimport memcmp, memset

from inarow.native.core.control cimport HelperCounters, Limits, limit_nodes, tick
from inarow.native.core.generator cimport below, mixed
from inarow.native.core.lines cimport MAX_ESTIMATE, WIN
from inarow.native.core.position cimport (
    Board, Key, Shape, canonical_key, cell_of, completes_line, is_over, legal_cell, place, turn, win_score,
    wins_at
)
from inarow.native.core.primitives cimport clock_seconds, load_shared, require, store_shared
from inarow.native.solve.book cimport BookIndex, book_probe
from inarow.native.solve.solver cimport NO_MOVE, Proof, Verdict, plain_bounds, plies_left, score_of

from threading import Thread

from inarow._core import limits, requests
from inarow._core.geometry import central_first

cdef uint64_t MAX_NODES = limits.MAX_NODES
cdef int SLIP_CHOICES = requests.SLIP_CHOICES
cdef int[2] SOLVABLE_CELLS = limits.SOLVABLE_CELLS
cdef int HOPELESS_CELLS = 100  # The solver has no chance on a larger empty board.
cdef double MARGIN = 0.0005  # seconds, to notice the deadline and answer
cdef double LINE_SHARE = 0.03  # of the time, kept for the lines of exact moves

include "moves.pxi"
include "deepen.pxi"
include "prove.pxi"
include "wins.pxi"
include "clock.pxi"
include "turns.pxi"
include "helpers.pxi"


cdef class Root:
    """Serves the searcher's game. `helpers` are searchers for more threads, which share its table."""

    def __cinit__(self, Searcher searcher not None, helpers=()):
        self.searcher, self.helpers = searcher, [Root(helper) for helper in helpers]

    def run(self, Board board not None, request, SearchControl control not None, solvers, report):
        """Searches a position that is not over, and returns `rows()`. The caller holds the control.

        `report`, if any, is called after each depth and proof, and at the end.
        """
        cdef double usual = request.seconds_left(), seconds = usual + (request.extra_seconds or 0)
        cdef bint follows = request.scores and request.lines
        self.configure(request)
        self.keeps_lines = request.scores or report is not None
        if not counts_nodes(self):
            self.searcher.fit_table(seconds)
        if not set_up(self, board.checked(), request.seed, &control.counters):
            return self.rows()
        for move, (lower, upper) in request.known.items():
            restrict(self.list.twin[move], lower, upper)

        self.control, self.solvers, self.report, self.quiet_until = control, solvers, report, 0
        control.report = None if report is None else self.flush
        self.wants_helpers = len(self.helpers) and not looks_solvable(&self.list.position)
        cdef double end = clock_seconds() + seconds - MARGIN
        usual = INFINITY if request.extra_seconds is None else usual
        start_clock(self, usual, end - LINE_SHARE * min(seconds, 10) * follows)
        try:
            if request.solves and (request.scores or not is_hopeless(&self.list.position)):
                self.solver, self.has_main_solver = solvers.first(board.game, self.options.nodes)
                consult_book(self)
            if request.proves:
                self.prover = solvers.prover(board.game, self.options.nodes, request.solves)
            with nogil:
                if self.prover is not None:
                    recall_wins(self)
                reorder(&self.list)
                take_turns(self)
                if follows and self.solver is not None:
                    allow(self, max(self.options.nodes - self.solved, 0), end)
                    follow_exact_moves(self)
            if control.helpers:
                hear_helpers(self)
            control.raise_error()
            if report is not None:
                report()
            return self.rows()
        finally:
            self.control = self.solver = self.prover = self.solvers = self.report = None

    def rows(self):
        """The shown moves and their mirror images, best first, and a bound that no move's score exceeds.

        A row has the move, the bounds on its score, its estimate, the depth of that, and its line.
        """
        cdef MoveList* list = &self.list
        cdef const Shape* shape = list.position.shape
        cdef const uint16_t* image
        cdef int index, symmetry
        rows = {}
        for index in range(list.count):
            move = list.order[index]
            value = worth(list, move, move.value if move.depth else list.bar - 1)
            upper = max(min(move.upper, self.proven_ceiling), move.lower)
            depth = move.depth if is_open(move) else self.shown_depth
            for symmetry in range(shape.symmetries if is_shown(list, index) else 0):
                image = shape.image[symmetry]
                if list.symmetric[symmetry] and image[move.move] not in rows:
                    line = [image[step] for step in list.lines[move.move][: move.length]]
                    rows[line[0]] = line[0], move.lower, upper, value, depth, line
        return [*rows.values()], min(list.ceiling, self.proven_ceiling)

    def flush(self):
        if self.has_news:
            report(self)

    cdef int configure(self, request) except -1:
        cdef Options* options = &self.options
        game = self.searcher.rules.game
        handicap = request.handicap.native(game.gravity)
        moves = range(game.move_count) if request.tiebreak == "first" else central_first(game)
        if request.moves is not None:
            moves = [move for move in moves if move in request.moves]
        options.top, options.scores = min(request.top, MAX_CELLS), request.scores
        options.depth, options.nodes = handicap.depth, handicap.nodes
        options.blur, options.slips = handicap.blur * self.searcher.spread, handicap.slips
        options.sees_threats, options.shuffles = handicap.sees_threats, request.tiebreak == "random"
        options.move_count = len(moves)
        for index, move in enumerate(moves):
            options.moves[index] = move
        return 0

    cdef int choose(self, const Position* position, uint64_t seed, Counters* counters) noexcept nogil:
        start_clock(self, INFINITY, INFINITY)
        if set_up(self, position, seed, counters):
            reorder(&self.list)
            take_turns(self)
        counters.aborted = is_stopped(self)
        return self.list.order[0].move


cdef bint set_up(Root root, const Position* position, uint64_t seed, Counters* counters) noexcept nogil:
    # Lists the moves in the order that the searcher suggests. False if a level slips, and moves at once.
    cdef MoveList* list = &root.list
    cdef Options* options = &root.options
    cdef int index, other
    list.position, root.counters = position[0], counters
    list.position.shape = &root.searcher.rules.shape
    root.depth = root.shown_depth = root.searched = root.solved = root.proved = root.has_news = 0
    root.question, root.proven_ceiling = -1, WIN
    # With the position in it, one seed serves a whole game and no two moves draw the same numbers.
    root.generator.state = mixed(seed) ^ position.keys[0].low ^ mixed(position.keys[0].high)
    for index in range(options.move_count if options.shuffles else 0):
        other = below(&root.generator, index + 1)
        options.moves[index], options.moves[other] = options.moves[other], options.moves[index]
    list_moves(list, options)
    if counts_nodes(root) and root.is_table_used:  # A node limit repeats, whatever came before.
        memset(root.searcher.table.words, 0, root.searcher.table.used_bytes)
    root.is_table_used = True
    root.searcher.start(&list.position, options.sees_threats, counters)
    for move in list.order[: list.count]:
        move.luck = below(&root.generator, options.blur + 1)
        move.standing = root.searcher.rate_move(move.move)
    sort_by_standing(list)
    if score_endings(list) or below(&root.generator, 1 << 30) >= options.slips * (1 << 30):
        return True
    list.order[0] = list.order[below(&root.generator, min(list.count, SLIP_CHOICES))]
    return False


cdef inline bint is_hopeless(const Position* position) noexcept nogil:
    return is_first_of_long_game(position) and position.shape.cells > HOPELESS_CELLS


cdef inline void announce(Root root, bint is_news) noexcept nogil:
    # Reports a proof at once, unless reports would then take more than a tenth of the time. The control
    # flushes what is held back.
    root.has_news |= is_news
    if root.has_news and root.shown_depth and root.report is not None and clock_seconds() >= root.quiet_until:
        report(root)


cdef void report(Root root) noexcept nogil:
    if root.report is None or is_stopped(root):
        return
    cdef double start = clock_seconds()
    with gil:
        call_report(root)
    root.has_news, root.quiet_until = False, start + 10 * (clock_seconds() - start)


cdef void call_report(Root root) noexcept:
    try:
        root.report()
    except BaseException as error:
        fail(root, error)


cdef void fail(Root root, object error) noexcept:
    root.control.error = error
    store_shared(&root.control.limits.stopped, True)
