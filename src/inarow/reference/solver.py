"""Exact scores by alpha-beta with a Zobrist-hashed transposition table."""

from inarow._core.book import Book
from inarow._core.geometry import lines_through
from inarow.game import Game
from inarow.reference.board import Board
from inarow.reference.control import SearchControl

ENTRY_BYTES = 256  # about what Python spends on one entry


class Solver:
    """Proves scores in one game, and remembers what it has proven."""

    def __init__(self, game: Game, table_bytes: int, book: Book | None, control: SearchControl) -> None:
        self.game = game
        self._book = book
        self._control = control
        self._slots = table_bytes // ENTRY_BYTES | 1
        self._table: dict[int, tuple[int, int, int]] = {}  # slot: key, lower bound, upper bound
        self._line_counts = [len(lines) for lines in lines_through(game)]

    def bounds(self, board: Board) -> tuple[int, int]:
        """What is known of the score without searching: the lowest and the highest it can be."""
        if board.is_over:
            score = -self.game.win_score(board.ply) if board.winner else 0
            return score, score
        if self._book and board.ply <= self._book.depth:
            known = self._book.get(board.canonical_key)
            if known is not None:
                return known, known
        # At best the mover wins with the next stone, and at worst loses to the one after.
        return -self.game.win_score(board.ply + 2), self.game.win_score(board.ply + 1)

    def moves(self, board: Board) -> list[int]:
        """The legal moves, likeliest first: a win at once is the only one worth trying."""
        # Cells on many lines come first. With gravity the column's top cell stands for the column.
        moves = sorted(board.legal_moves(), key=lambda move: -self._line_counts[move])
        for move in moves:
            board.push(move)
            won = board.winner is not None
            board.pop()
            if won:
                return [move]
        return moves

    def best_line(self, board: Board, score: int, first: int | None = None) -> list[int]:
        """Perfect play to the end of the game, from a position with this score and perhaps this best move."""
        board, line = board.copy(), list[int]()
        while not board.is_over:
            *moves, last = self.moves(board) if line or first is None else [first]
            line.append(
                next((move for move in moves if self.score_move(board, move, score - 1) >= score), last)
            )
            board.push(line[-1])
            score = -score
        return line

    def score_move(self, board: Board, move: int, guess: int) -> int:
        """A lower bound on the move's score if that is above the guess, and otherwise an upper bound."""
        after = board.copy()
        after.push(move)
        return -self.alphabeta(after, -guess - 1, -guess)

    def alphabeta(self, board: Board, alpha: int, beta: int) -> int:
        """The score if it lies between alpha and beta.

        Otherwise a bound on it: a result at or below alpha is an upper bound, and one at or above beta is
        a lower bound.
        """
        self._control.tick()
        stats = self._control.stats
        lower, upper = self.bounds(board)
        if lower == upper:
            return lower

        key = board.canonical_key
        entry = self._table.get(key % self._slots)
        stats.table_probes += 1
        if entry and entry[0] == key:
            stats.table_hits += 1
            _, lower, upper = entry
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper

        best = -self.game.cells
        for move in self.moves(board):
            board.push(move)
            best = max(best, -self.alphabeta(board, -beta, -max(alpha, best)))
            board.pop()
            if best >= beta:  # The opponent already has a better way than to allow this position.
                stats.cutoffs += 1
                break

        if best > alpha:
            lower = max(lower, best)
        if best < beta:
            upper = min(upper, best)
        self._table[key % self._slots] = key, lower, upper
        return best
