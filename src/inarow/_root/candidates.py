"""The best few moves of a position, in order, by what is proven and what a multi-PV search estimates."""

from typing import NamedTuple

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._root.bounds import RootBounds, next_guess
from inarow._root.moves import WIDTH
from inarow._root.searcher import PlaySearcher
from inarow.results import WIN


class Estimate(NamedTuple):
    value: int
    depth: int


class Candidates:
    """The moves come in tie-break order. `played` is searched like the `top` ones, wherever it ranks.

    A move is decided once its outcome is proven, and open until then.
    """

    def __init__(
        self, searcher: PlaySearcher, bounds: RootBounds, moves: list[int], top: int, played: int | None
    ) -> None:
        self._searcher, self._bounds, self._top, self._played = searcher, bounds, top, played
        self._place = {move: place for place, move in enumerate(moves)}
        self._order = sorted(moves, key=searcher.move_score, reverse=True)
        self._sorted = False  # With hundreds of moves, a sort costs as much as a shallow search.
        self._estimates: dict[int, Estimate] = {}
        self._bar = 0  # An open move without an estimate is worth no more than this.
        self.lines: dict[int, list[int]] = {}
        self.depth = 0
        self.finished_depth = 0

    def shown(self) -> list[int]:
        """The top moves, best first, and then the played one if it is not among them."""
        if not self._sorted:
            self._order.sort(key=self._standing, reverse=True)
            self._sorted = True
        best = self._order[: self._top]
        return best if self._played is None or self._played in best else [*best, self._played]

    def estimate(self, move: int) -> Estimate:
        value, depth = self._estimates.get(move, (self._bar, 0))
        return Estimate(self._within_bounds(move, value), depth)

    def is_open(self, move: int) -> bool:
        lower, upper = self._bounds.of(move)
        return lower <= 0 <= upper and lower < upper

    def deepen(self) -> None:
        """Searches one ply deeper. The new values count as soon as the top moves all have one."""
        depth, shown = self.finished_depth + 1, self.shown()
        values = [self._standing(move)[1] for move in self._order if self._is_safe(move)]
        found: dict[int, Estimate] = {}
        moves = [*shown, *(move for move in self._order[self._top :] if move != self._played)]
        width = len(shown) + WIDTH - 1
        for place, move in enumerate(moves, 1):
            alpha = -WIN if place <= len(shown) else self._nth(values)
            if self.is_open(move):
                value = self._search(move, depth, alpha)
                width -= value >= -MAX_ESTIMATE
                if value > max(alpha, -MAX_ESTIMATE - 1):
                    found[move] = Estimate(value, depth)
                    values.append(self._within_bounds(move, min(value, MAX_ESTIMATE)))
                    self._order.remove(move)
                    self._order.insert(0, move)
            if place >= len(shown) and len(values) >= self._top and (move in found or self.depth < depth):
                self._adopt(found, self._nth(values), depth)
            if width <= 0:
                break
        self._adopt(found, self._nth(values), depth)
        self.finished_depth = depth

    def fill(self) -> None:
        """Glances at any move that a late refutation of another has brought into the top."""
        while moves := self._unsearched():
            value = self._search(moves[0], 1, -WIN)
            self._estimates[moves[0]] = Estimate(min(value, self._bar), 1)

    def prove(self, cautious: bool) -> bool:
        """Solves until the top moves have exact scores, and says so, or until one of them needs a search.

        The questions furthest from a draw are the shallowest, so they come first, whichever move they are on.
        """
        while questions := self._questions(cautious):
            reach = max(map(abs, questions.values()))
            for move, guess in questions.items():
                if abs(guess) == reach:
                    self._ask(move, guess)
            if self._unsearched():
                self.finished_depth = max(self.depth - 1, 0)
                return False
        return True

    def _questions(self, cautious: bool) -> dict[int, int]:
        """A guess for each move that matters. Of those outside the top, only upper bounds do."""
        shown = set(self.shown())
        bar = min(self._bounds.of(move)[0] for move in self._order[: self._top])
        questions = {}
        for move in self._order:
            lower, upper = self._bounds.of(move)
            if move not in shown:
                lower = max(lower, bar, min(1 - upper, upper - 1))
            if lower < upper:
                questions[move] = next_guess(lower, upper, cautious)
        return questions

    def _ask(self, move: int, guess: int) -> None:
        was_open = self.is_open(move)
        self._bounds.ask(self._searcher, move, guess)
        lower, upper = self._bounds.of(move)
        self._sorted &= lower < 0 < upper
        if was_open and not self.is_open(move):
            self.lines.pop(move, None)  # The selective search did not see why.

    def _search(self, move: int, depth: int, alpha: int) -> int:
        value = self._searcher.search_move(move, depth, alpha)
        self._sorted = False
        self._bounds.record_value(move, value, alpha)
        if value > alpha or value < -MAX_ESTIMATE:
            self.lines[move] = self._searcher.line(move)
        return value

    def _adopt(self, found: dict[int, Estimate], bar: int, depth: int) -> None:
        self._estimates = {
            move: estimate
            for move, estimate in found.items()
            if move == self._played or self._within_bounds(move, estimate.value) >= bar
        }
        self._bar, self.depth, self._sorted = max(bar, -MAX_ESTIMATE), depth, False

    def _nth(self, values: list[int]) -> int:
        """The value to beat for a place in the top."""
        return sorted(values)[-self._top] if len(values) >= self._top else -WIN

    def _unsearched(self) -> list[int]:
        return [move for move in self.shown() if move not in self._estimates and self.is_open(move)]

    def _is_safe(self, move: int) -> bool:
        return self._bounds.of(move)[0] >= 0 and not self.is_open(move)

    def _within_bounds(self, move: int, value: int) -> int:
        lower, upper = self._bounds.of(move)
        return max(value, 0) if lower >= 0 else min(value, 0) if upper <= 0 else value

    def _standing(self, move: int) -> tuple[int, ...]:
        """Wins, then draws and open moves by value, then losses. At one value, proofs come first."""
        lower, upper = self._bounds.of(move)
        if lower < 0 < upper and move not in self._estimates:  # as most are
            return 0, self._bar, 0
        if lower > 0:
            return 1, MAX_ESTIMATE, lower, upper, -self._place[move]
        if upper < 0:
            return -1, -MAX_ESTIMATE, upper, lower, -self._place[move]
        if lower == upper:
            return 0, 0, 2, -self._place[move]
        value, depth = self.estimate(move)
        return (
            (0, value, 3 if lower == 0 else 1, -self._place[move]) if depth else (0, value, 3 * (not lower))
        )
