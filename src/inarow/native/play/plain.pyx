"""A PlaySearcher for any rule, over the full-width alpha-beta of `Engine.search`."""

from libc.stdint cimport uint16_t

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
        """Starts on a position of the game that is not over."""
        self.copy_root(root)
        tally_lines(self.minimax.state.lines, &self.position, self.tallies)
        self.lines = {}

    def features(self):
        """None, as it has no network to show them to."""

    def winning_moves(self, int player):
        cdef int cell
        return [
            cell for cell in range(self.rules.shape.cells)
            if not self.position.cells[cell] and wins_at(&self.position, cell, player)
        ]

    def move_score(self, int move):
        cdef const SearchState* search = self.minimax.state
        cdef int index, tally, score = 0
        for index in range(search.lines.first[move], search.lines.first[move + 1]):
            tally = self.tallies[search.lines.through[index]]
            score += abs(search.worths[tally]) if tally else 1
        return score

    def search_move(self, int move, int depth, int alpha):
        cdef SearchState* search = self.minimax.state
        cdef Position child = self.position
        cdef int value, ply
        search.counters.next_poll = 0
        tick(search.counters)
        self.check()
        place(&child, move, turn(&child))
        if is_over(&child):
            return WIN - child.ply if child.winner else 0
        set_root(search, &child)
        depth = min(depth - 1, child.shape.cells - child.ply)
        if depth <= 0:
            return -as_estimate(search.total)
        with nogil:
            value = -alphabeta(search, depth, -WIN, -alpha)
        self.check()
        if value > alpha:
            self.lines[move] = [
                search.best_lines[child.ply][ply] for ply in range(child.ply, search.line_ends[child.ply])
            ]
        return value

    def line(self, int move):
        return [move, *self.lines.get(move, ())]
