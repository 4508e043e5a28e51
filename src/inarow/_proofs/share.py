"""A rough measure of how far a null-window search has come, from the moves that have failed near its root."""

from collections.abc import Callable
from dataclasses import dataclass

from inarow._core.board import BaseBoard

_POSITIONS = 400


@dataclass
class Survey:
    has_answered: Callable[[BaseBoard, int], bool]
    """Is there a costly yes to this question?"""
    likely_moves: Callable[[BaseBoard], list[int]]
    """The moves that the search may be in."""

    def share(self, board: BaseBoard, guess: int) -> float:
        return self._visit(board.copy(), guess, _POSITIONS)[0]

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
