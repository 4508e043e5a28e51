"""A rough measure of how far a null-window search has come, from the moves that have failed near its root."""

from collections.abc import Sequence
from dataclasses import dataclass

from inarow.results import Progress, ProofProgress

Fork = tuple[int, int]
"""A node on the way from the root to where a search is: its moves that have failed, and all its moves."""

_LEAST_SHARE = 0.01  # Less than this says nothing of the time left.
_MOST_SHARE = 0.99


@dataclass
class Estimator:
    step_start: float = 0.0
    """On the clock of `Stats.seconds`. It is below 0 for a step that an earlier run began."""
    _guess: int | None = None

    def report(self, progress: Progress, guess: int, path: Sequence[Fork]) -> ProofProgress:
        now, done = progress.stats.seconds, min(_share_done(path), _MOST_SHARE)
        if self._guess not in (None, guess):
            self.step_start = now
        self._guess = guess
        # Once the bounds meet, the searches are for a move or for evidence, and the path is of a small part.
        share = done if done >= _LEAST_SHARE and progress.lower < progress.upper else None
        left = share and (now - self.step_start) * (1 - share) / share
        return ProofProgress(progress.lower, progress.upper, progress.stats, guess, share, left)


def _share_done(path: Sequence[Fork]) -> float:
    """From the deepest fork up. One at which every move seems set to fail is a cutoff for the one above."""
    share, all_fail = 0.0, False
    for failed, moves in reversed(path):
        if all_fail and failed < 2:
            share, all_fail = (failed + share) / (failed + 1), False
        elif failed or share:
            # Later moves are weaker, and find more in the table: the n-th costs about 1 / n of the first.
            costs = [1 / number for number in range(1, moves + 1)]
            share, all_fail = (sum(costs[:failed]) + share * costs[failed]) / sum(costs), True
    return share
