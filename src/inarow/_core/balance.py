"""Stones that leave a level game, for opening rules such as Swap2.

Random candidates are searched in rounds of equal length. Each round keeps the most level few of them, so
the last ones are searched longest (successive halving).
"""

from collections.abc import Callable, Iterator
from math import inf
from random import Random
from time import perf_counter
from typing import NamedTuple

from inarow._core.board import BaseBoard
from inarow.results import WIN

_KEPT = 4  # Each round keeps one candidate in so many.
_GLANCE_SHARE = 0.2  # of the time, for the first round, which draws as many candidates as it can
_PATIENCE = 300  # draws in a row that may bring nothing new
_REACH = 4  # Most stones lie within this many cells of another.
_FIRST_SECONDS = 0.25  # of a search without a limit, which starts again for ever longer

Value = Callable[[BaseBoard, float], int]
"""A search of so many seconds, for the side to move in a game that is not over."""


class Balance(NamedTuple):
    moves: tuple[int, ...]
    value: int
    """Of the position after them, for the player who makes the first."""


class Balancer:
    """Looks for the moves that bring the value nearest to `target`. The first is one of `first_moves`."""

    def __init__(
        self, board: BaseBoard, first_moves: list[int], stones: int, target: int, value: Value, rng: Random
    ) -> None:
        self._board, self._first_moves, self._stones = board, first_moves, stones
        self._target, self._value, self._rng = target, value, rng
        self._skipped_some = False  # Did the last first round run out of time?

    def run(self, seconds: float, is_stopped: Callable[[], bool]) -> Balance:
        if seconds < inf:
            return self._choose(seconds, is_stopped)
        best, seconds = None, _FIRST_SECONDS
        while True:
            start, found = perf_counter(), self._choose(seconds, is_stopped)
            if is_stopped():
                return best or found
            may_end = self._stones > 1 or not self._skipped_some  # Single moves are few enough to try all.
            if may_end and perf_counter() < start + seconds / 2:  # Its searches ran to their ends.
                return found
            best, seconds = found, 2 * seconds

    def _choose(self, seconds: float, is_stopped: Callable[[], bool]) -> Balance:
        start, found = perf_counter(), []
        for moves in self._candidates():
            found.append(self._searched(moves, 0))
            self._skipped_some = perf_counter() >= start + _GLANCE_SHARE * seconds
            if self._skipped_some or is_stopped():
                break
        found.sort(key=self._miss)
        sizes = [max(len(found) // _KEPT, min(len(found), _KEPT))]
        while sizes[-1] > _KEPT:
            sizes.append(max(sizes[-1] // _KEPT, _KEPT))
        for index, size in enumerate(sizes):
            now, deeper = perf_counter(), list[Balance]()
            end = now + (start + seconds - now) / (len(sizes) - index)
            for each in found[:size]:
                if is_stopped() or perf_counter() >= start + seconds:
                    return min(deeper, key=self._miss) if len(deeper) > 1 else found[0]
                deeper.append(self._searched(each.moves, max(end - perf_counter(), 0) / (size - len(deeper))))
            found = sorted(deeper, key=self._miss)
        return found[0]

    def _miss(self, balance: Balance) -> tuple[bool, int]:
        """Moves that end the game too soon come last."""
        return len(balance.moves) < self._stones, abs(balance.value - self._target)

    def _searched(self, moves: tuple[int, ...], seconds: float) -> Balance:
        board = self._board.copy()
        for move in moves:
            board.push(move)
        value = -WIN if board.winner else 0 if board.is_over else self._value(board, seconds)
        return Balance(moves, value * (-1) ** len(moves))

    def _candidates(self) -> Iterator[tuple[int, ...]]:
        """No two lead to the same position, or to mirror images."""
        seen, misses = set[int](), 0
        singles = self._rng.sample(self._first_moves, len(self._first_moves))
        while singles if self._stones == 1 else misses < _PATIENCE:
            board, moves = self._board.copy(), list[int]()
            while len(moves) < self._stones and not board.is_over:
                legal = board.legal_moves() if moves else self._first_moves
                moves.append(singles.pop() if self._stones == 1 else self._near_move(board, legal))
                board.push(moves[-1])
            misses = misses + 1 if board.canonical_key in seen else 0
            if not misses:
                seen.add(board.canonical_key)
                yield tuple(moves)

    def _near_move(self, board: BaseBoard, legal: list[int]) -> int:
        width, stones = board.game.width, [cell for cell, stone in enumerate(board.cells) if stone]
        row, column = divmod(self._rng.choice(stones or legal), width)
        for _ in range(8):
            move = self._rng.choice(legal)
            if board.game.gravity or max(abs(move // width - row), abs(move % width - column)) <= _REACH:
                break
        return move
