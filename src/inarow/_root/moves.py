"""The order of a position's moves by ever deeper selective searches."""

from collections.abc import Mapping

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._root.bounds import RootBounds
from inarow._root.searcher import PlaySearcher
from inarow.results import WIN

WIDTH = 24  # Only this many moves that do not lose are searched.


class RootMoves:
    """`moves` is best first. It is given in tie-break order, and `luck` is added to each move's estimate."""

    def __init__(
        self, searcher: PlaySearcher, bounds: RootBounds, moves: list[int], luck: Mapping[int, int]
    ) -> None:
        self._searcher, self._bounds, self._luck = searcher, bounds, luck
        self._place = {move: place for place, move in enumerate(moves)}
        self.moves = sorted(moves, key=searcher.move_score, reverse=True)
        self.depth = 0
        self.estimate = 0

    def drop_refuted(self) -> None:
        """Moves the contenders to the front, and starts again from one ply if the best is not among them."""
        contenders = set(self._bounds.contenders())
        if self.moves[0] not in contenders:
            self.depth = 0  # The others were only shown to be worse than it. The table makes the climb short.
        self.moves.sort(key=lambda move: move not in contenders)

    def deepen(self) -> None:
        """Searches the contenders one ply deeper. If it is interrupted, a better move found so far stays."""
        contenders = set(self._bounds.contenders())
        best, width = -WIN, WIDTH
        for move in [move for move in self.moves if move in contenders]:
            # A move that would win the tie-break need only match the best.
            bar = best - (self._place[move] < self._place[self.moves[0]])
            luck = self._luck.get(move, 0)
            alpha = max(bar - luck * _is_estimate(bar), -WIN)
            value = self._searcher.search_move(move, self.depth + 1, alpha)
            self._bounds.record_value(move, value, alpha)
            if value > alpha:
                best = value + luck * _is_estimate(value)
                self.estimate = value if _is_estimate(value) else self.estimate
                self.moves.remove(move)
                self.moves.insert(0, move)
            width -= value >= -MAX_ESTIMATE and best >= -MAX_ESTIMATE
            if not width:
                break
        self.depth += 1


def _is_estimate(value: int) -> bool:
    return abs(value) <= MAX_ESTIMATE
