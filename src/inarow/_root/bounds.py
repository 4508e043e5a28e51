"""What is proven about each move of a position, and which moves that leaves worth playing."""

from collections.abc import Sequence

from inarow._core.board import BaseBoard
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.expected import proven_value
from inarow._root.searcher import PlaySearcher
from inarow.game import Game
from inarow.results import WIN


class RootBounds:
    """Bounds on the exact score of each move. The moves come in tie-break order.

    None wins at once, unless `restrict` says so.
    """

    def __init__(self, board: BaseBoard, moves: list[int], book_score: int | None) -> None:
        self._board, self._moves = board, moves
        lowest, highest = -self._win_score(board.ply + 2), self._win_score(board.ply + 3)
        self._lower = dict.fromkeys(moves, lowest)
        self._upper = dict.fromkeys(moves, highest if book_score is None else book_score)
        self._floor = lowest if book_score is None else book_score  # some move reaches it

    @property
    def bounds(self) -> tuple[int, int]:
        """On the position's score."""
        return self._floor, max(self._upper.values())

    def of(self, move: int) -> tuple[int, int]:
        return self._lower[move], max(self._lower[move], self._upper[move])

    def restrict(self, move: int, lower: int, upper: int) -> None:
        """Takes in bounds that were proven elsewhere."""
        self._raise(move, lower)
        self._upper[move] = max(self._upper[move], lower)  # for a move that wins at once
        self._cap(move, upper)

    def ask(self, searcher: PlaySearcher, move: int, guess: int) -> None:
        """Has the solver say whether the move scores more than the guess."""
        score = searcher.null_window(move, guess)
        if score > guess:
            self._raise(move, score)
        else:
            self._cap(move, score)

    def contenders(self) -> list[int]:
        """The moves not known to be worse than another. Lost moves count only if all are lost."""
        bar = max(self._floor, min(self.bounds[1], 0))
        return [move for move in self._moves if self._upper[move] >= bar]

    def is_settled(self) -> bool:
        """Is it proven which move is best, ties included?"""
        first, *others = (move for move in self._moves if self._upper[move] >= self._floor)
        return not others or self._lower[first] >= self.bounds[1]

    def choice(self, ordered: Sequence[int]) -> int:
        """The first contender in this order, unless another is proven to draw, win or hold out longer."""
        floor, ceiling = self.bounds
        contenders = set(self.contenders())
        ranked = [move for move in (self._moves if floor == ceiling else ordered) if move in contenders]
        best = max(ranked, key=self._lower.__getitem__)
        return best if self._lower[best] >= min(floor, 0) and (floor >= 0 or ceiling < 0) else ranked[0]

    def value(self, move: int) -> int | None:
        """The move's search value, counted from the root, if its outcome is proven."""
        lower, upper = self._lower[move], self._upper[move]
        if self.is_settled() and upper >= self._floor:
            lower = max(lower, self._floor)
        return proven_value(self._board, lower, upper)

    def record_value(self, move: int, value: int, alpha: int) -> None:
        """Keeps whatever a result of `PlaySearcher.search_move` proves."""
        if value < -MAX_ESTIMATE:
            self._cap(move, -self._win_score(WIN + value))
        elif value > max(MAX_ESTIMATE, alpha):
            self._raise(move, self._win_score(WIN - value))

    def narrow(self, searcher: PlaySearcher, ordered: Sequence[int], cautious: bool) -> None:
        """Solves until the best move is settled, or the first in this order drops out of contention."""
        while not self.is_settled():
            floor, ceiling = self.bounds
            held = max(self._lower.values()) >= floor
            guess = next_guess(floor, ceiling, cautious) if floor < ceiling else floor - 1
            for move in self._moves if floor == ceiling and held else ordered:
                if self._lower[move] <= guess < self._upper[move]:
                    self.ask(searcher, move, guess)
                if self._lower[move] > guess or (floor == ceiling and self.is_settled()):
                    break
            if self._upper[ordered[0]] < 0 <= self.bounds[1] and self._floor < 0:
                return

    def _raise(self, move: int, score: int) -> None:
        self._lower[move] = max(self._lower[move], score)
        self._floor = max(self._floor, score)

    def _cap(self, move: int, score: int) -> None:
        self._upper[move] = min(self._upper[move], score)
        if score < self._floor:  # Even a book that promised too much must leave a contender.
            self._floor = min(self.bounds)

    def _win_score(self, stone: int) -> int:
        return max(self._board.game.win_score(stone), 0)


def looks_solvable(board: BaseBoard) -> bool:
    return board.game.cells - board.ply <= solvable_cells(board.game)


def solvable_cells(game: Game) -> int:
    """With no more empty cells than this, a position is usually solved within seconds."""
    return 42 if game.gravity else 30


def next_guess(floor: int, ceiling: int, cautious: bool) -> int:
    """A question about a quick win or loss is a shallow search, so close in from the end further from a draw.

    Bisection is the quickest way to the score. Where that is out of reach, small steps prove the most.
    """
    stride = max(min((ceiling - floor) // 2, 2 if cautious else max(-floor, ceiling) // 2), 1)
    return floor + stride - 1 if -floor >= ceiling else ceiling - stride
