"""A rough measure of how far a null-window search has come, from the moves that have failed near its root."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from inarow._core.board import BaseBoard
from inarow.results import Progress, ProofProgress

SURVEY_SECONDS = 1.0
_SURVEY_SHARE = 0.02  # of the time, at most
_POSITIONS = 400


@dataclass
class Estimator:
    board: BaseBoard
    has_answered: Callable[[BaseBoard, int], bool]
    """Is there a costly yes to this question?"""
    likely_moves: Callable[[BaseBoard], list[int]]
    """The moves that the search may be in."""
    step_start: float = 0.0
    """On the clock of `Stats.seconds`. It is below 0 for a step that an earlier run began."""
    _guess: int | None = None
    _share: float = 0.0
    _due: float = 0.0

    def report(self, progress: Progress, guess: int) -> ProofProgress:
        now, start = progress.stats.seconds, perf_counter()
        if self._guess not in (None, guess):
            self.step_start, self._share = now, 0.0
        self._guess = guess
        if now >= max(self._due, SURVEY_SECONDS):
            self._share = min(self._visit(self.board.copy(), guess, _POSITIONS)[0], 0.99)
            self._due = now + max(SURVEY_SECONDS, (perf_counter() - start) / _SURVEY_SHARE)
        share = self._share or None
        left = share and (now - self.step_start) * (1 - share) / share
        return ProofProgress(progress.lower, progress.upper, progress.stats, guess, share, left)

    def _visit(self, board: BaseBoard, guess: int, room: float) -> tuple[float, bool]:
        """The share done, and whether it looks like an all-node: one at which every move will fail."""
        keys, failed = {}, set()
        for move in board.legal_moves():
            board.push(move)
            keys[move] = board.canonical_key
            if self.has_answered(board, -1 - guess):
                failed.add(keys[move])
            board.pop()
        likely = [move for move in self.likely_moves(board) if keys[move] not in failed]
        part, is_cut = 0.0, False
        for move in likely if room >= len(likely) + 1 else ():
            board.push(move)
            part, is_cut = max((part, is_cut), self._visit(board, -1 - guess, (room - 1) / len(likely)))
            board.pop()
        if not (failed or part):
            return 0.0, False
        if is_cut and len(failed) < 2:
            return (len(failed) + part) / (len(failed) + 1), False
        # Later moves are weaker, and find more in the table: the n-th costs about 1 / n of the first.
        costs = [1 / (index + 1) for index in range(len(set(keys.values())))]
        done = sum(costs[: len(failed)]) + part * sum(costs[len(failed) : len(failed) + 1])
        return done / sum(costs), True
