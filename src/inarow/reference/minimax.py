"""Depth-limited alpha-beta over the open-lines evaluation or the user's, with a table and deepening."""

from collections.abc import Callable
from typing import NamedTuple

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.geometry import lines_through
from inarow._core.hooks import BUILT_IN, Hooks, blame, checked_value
from inarow._core.limits import Interrupted, Limits
from inarow._io.unraisable import catching_unraisable
from inarow.game import Game
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.solver import ENTRY_BYTES
from inarow.results import WIN, SearchResult

TABLE_BYTES = 16 << 20


class Entry(NamedTuple):
    key: int  # the same for all of a position's mirror images, if the evaluation is symmetric
    depth: int
    lower: int
    upper: int
    image: int  # the key of the very image that `move` belongs to
    move: int


class MinimaxSearcher:
    """Searches one game under one set of weights, and remembers what it has found."""

    def __init__(
        self, game: Game, weights: tuple[int, ...], table_bytes: int, control: SearchControl
    ) -> None:
        self.game, self.weights = game, weights
        self._control = control
        self._hooks = BUILT_IN
        self._slots = min(table_bytes, TABLE_BYTES) // ENTRY_BYTES | 1
        self._table: dict[int, Entry] = {}
        self._line_counts = [len(lines) for lines in lines_through(game)]

    def deepen(
        self, board: Board, limits: Limits, hooks: Hooks, report: Callable[[SearchResult], object]
    ) -> SearchResult:
        """Reports each iteration that finishes, and returns the last. There is always one."""
        self._hooks = hooks
        if board.is_over or limits.depth == 0:
            move = None if board.is_over else self._glance(board).move
            self._control.stats.nodes += board.is_over
            value = -WIN if board.winner else self._estimate(board)
            report(result := SearchResult(value, move, [], limits.depth or 0, self._control.read()))
            return result
        empty = self.game.cells - board.ply
        last = min(limits.depth or empty, empty)
        first = (last - 1) % limits.step + 1 if limits.depth else min(limits.step, last)
        self._control.node_limit = limits.nodes
        for depth in [*range(first, last, limits.step), last]:
            try:
                result = self._iterate(board, depth)
            except Interrupted:
                if depth == first:
                    report(result := self._glance(board))
                break
            # No deeper search can change a win, a loss, or a value found with every cell filled.
            settled = abs(result.value) > MAX_ESTIMATE or depth == empty
            if settled and limits.depth:
                result.depth = limits.depth
            report(result)
            if settled:
                break
        return result

    def _glance(self, board: Board) -> SearchResult:
        """A search of one ply, which no limit cuts short."""
        with self._control.unlimited():
            return self._iterate(board, 1)

    def _iterate(self, board: Board, depth: int) -> SearchResult:
        value, line = self._alphabeta(board.copy(), depth, -WIN, WIN)
        if abs(value) > MAX_ESTIMATE:
            value += board.ply if value > 0 else -board.ply
        return SearchResult(value, line[0], line, depth, self._control.read())

    def _alphabeta(self, board: Board, depth: int, alpha: int, beta: int) -> tuple[int, list[int]]:
        """The value and the line that leads to it, if the value lies between alpha and beta.

        Otherwise a bound: a result at or below alpha is an upper bound, and one at or above beta is a
        lower bound. Wins count from the start of the game, so that an entry serves any root.
        """
        self._control.tick()
        stats = self._control.stats
        if depth == 0 or board.is_over:
            stats.leaves += 1
            return (board.ply - WIN if board.winner else self._estimate(board)), []

        key, first = board.canonical_key if self._hooks.symmetric else board.key, None
        entry = self._table.get(key % self._slots)
        stats.table_probes += 1
        if entry and entry.key == key:
            stats.table_hits += 1
            if entry.depth == depth and entry.lower >= beta:  # A value from another depth is another value.
                return entry.lower, []
            if entry.depth == depth and entry.upper <= alpha:
                return entry.upper, []
            if entry.image == board.key:
                first = entry.move

        moves = sorted(self._moves(board), key=lambda move: move != first)
        best, best_line = -WIN, []
        for move in moves:
            board.push(move)
            reply, line = self._alphabeta(board, depth - 1, -beta, -max(alpha, best))
            board.pop()
            if -reply > best:
                best, best_line = -reply, [move, *line]
            if best >= beta:
                stats.cutoffs += 1
                stats.first_move_cutoffs += move == moves[0]
                break

        lower, upper = best if best > alpha else -WIN, best if best < beta else WIN
        self._table[key % self._slots] = Entry(key, depth, lower, upper, board.key, best_line[0])
        return best, best_line

    def _moves(self, board: Board) -> list[int]:
        if self._hooks.order is not None:
            return self._hooks.moves(board)
        return sorted(board.legal_moves(), key=lambda move: -self._line_counts[move])

    def _estimate(self, board: Board) -> int:
        """The value of a position that nobody has won."""
        if self._hooks.evaluation is None or board.is_over:
            return board._evaluate(self.weights)
        if self._hooks.address is None:
            return self._hooks.value(board)
        return _call_compiled(self._hooks.address, board)


def _call_compiled(address: int, board: Board) -> int:
    from inarow._core.compiled import Prototype

    errors: list[BaseException] = []
    with catching_unraisable(errors.append):
        value = Prototype(address)(bytes(board.cells), board.game.width, board.game.height, board.turn)
    if errors:
        blame(errors[0], "evaluation", board)
        raise errors[0]
    return checked_value(value, board)
