"""A PlaySearcher for any rule, over the full-width alpha-beta of `Engine.search`."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport abs

from inarow.native.core.position cimport Board, Position, is_over, place, turn, wins_at
from inarow.native.core.lines cimport MAX_LINES, WIN, as_estimate, tally_lines
from inarow.native.minimax.alphabeta cimport SearchState, alphabeta, set_root
from inarow.native.minimax.deepening cimport MinimaxSearcher
from inarow.native.play.base cimport BaseSearcher
from inarow.native.core.control cimport tick

from inarow.native.tt.pages import use_small_pages

WORTHS = {1: 60, 2: 24, 3: 8, 4: 2}  # of an open line, by the stones that it lacks


cdef class PlainSearcher(BaseSearcher):
    """Serves one game without gravity."""

    cdef MinimaxSearcher minimax
    cdef uint16_t tallies[MAX_LINES]  # the root's
    cdef dict lines  # by move

    def __cinit__(self, game, table, control, solvers):
        weights = [WORTHS.get(game.k - stones, 1) if stones else 0 for stones in range(game.k)]
        self.minimax = MinimaxSearcher(game, table, tuple(weights))
        self.minimax.state.counters = &self.control.counters
        use_small_pages(table)

    def set_root(self, Board root not None, bint sees_threats):
        BaseSearcher.set_root(self, root, sees_threats)
        self.lines = {}

    cdef void start(self, bint sees_threats) noexcept nogil:
        tally_lines(self.minimax.state.lines, &self.position, self.tallies)

    def features(self):
        """None, as it has no network to show them to."""

    def winning_moves(self, int player):
        cdef int cell
        return [
            cell for cell in range(self.rules.shape.cells)
            if not self.position.cells[cell] and wins_at(&self.position, cell, player)
        ]

    cdef int rate_move(self, int move) noexcept nogil:
        cdef const SearchState* search = self.minimax.state
        cdef int index, tally, score = 0
        for index in range(search.lines.first[move], search.lines.first[move + 1]):
            tally = self.tallies[search.lines.through[index]]
            score += abs(search.worths[tally]) if tally else 1
        return score

    cdef int value_move(self, int move, int depth, int alpha) noexcept nogil:
        cdef SearchState* search = self.minimax.state
        cdef Position child = self.position
        search.counters.next_poll = 0
        if tick(search.counters):
            return 0
        place(&child, move, turn(&child))
        search.line_ends[child.ply] = child.ply
        if is_over(&child):
            return WIN - child.ply if child.winner else 0
        set_root(search, &child)
        depth = min(depth - 1, child.shape.cells - child.ply)
        return -as_estimate(search.total) if depth <= 0 else -alphabeta(search, depth, -WIN, -alpha)

    def search_move(self, int move, int depth, int alpha):
        cdef const SearchState* search = self.minimax.state
        cdef int ply, at = self.position.ply + 1
        value = BaseSearcher.search_move(self, move, depth, alpha)
        if value > alpha:
            self.lines[move] = [search.best_lines[at][ply] for ply in range(at, search.line_ends[at])]
        return value

    def line(self, int move):
        return [move, *self.lines.get(move, ())]
