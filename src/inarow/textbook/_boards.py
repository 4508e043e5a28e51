"""A Board as a game tree."""

import warnings
from collections.abc import Hashable
from math import comb, factorial, prod

from inarow._core.board import BaseBoard, unchecked
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.geometry import lines
from inarow.results import WIN
from inarow.textbook._games import Evaluation, Rules, checked


class BoardRules(Rules):
    """Values are those of `Engine.search`. With `expected` they are outcomes, which can be averaged."""

    def __init__(self, root: BaseBoard, evaluate: Evaluation | None, expected: bool) -> None:
        super().__init__(evaluate)
        self._root, self._expected = root, expected
        self._warned = False

    def moves(self, position: BaseBoard) -> list[int]:
        return position.legal_moves()

    def after(self, position: BaseBoard, move: int) -> BaseBoard:
        board = position.copy()
        board.push(move)
        return board

    def outcome(self, position: BaseBoard, ply: int) -> float:
        if position.winner is None:
            return 0
        return -1 if self._expected else ply - WIN

    def estimate(self, position: BaseBoard, ply: int) -> float:
        if self.evaluate:
            return self._beside_wins(checked(self.evaluate(position)))
        # Scaled so that no estimate outweighs a win.
        return (
            position.evaluate() / (len(lines(position.game)) + 1) if self._expected else position.evaluate()
        )

    def _beside_wins(self, estimate: float) -> float:
        """A user's estimate, which must not pass for a win unnoticed."""
        if abs(estimate) <= (1 if self._expected else MAX_ESTIMATE):
            return estimate
        if self._expected:  # Cutting off at 1 would leave most evaluations nothing to tell apart.
            advice = "a win is worth 1 here, so it outranks a win: scale it to lie between -1 and 1"
        else:
            advice = f"it is cut off at {MAX_ESTIMATE:,} either way, so that it cannot outrank a win"
            estimate = MAX_ESTIMATE if estimate > 0 else -MAX_ESTIMATE
        if not self._warned:
            self._warned = True
            warnings.warn(f"evaluate returned too large a value: {advice}", stacklevel=2)
        return estimate

    def count_games(self, position: BaseBoard) -> int:
        """The orders in which the board can be filled."""
        room = _room(position)
        return factorial(sum(room)) // prod(map(factorial, room))

    def count_positions(self) -> int:
        """An upper bound on the positions that can follow the root."""
        shapes = [1]  # by the number of new stones, how many sets of cells they can cover
        for room in _room(self._root):
            shapes = [sum(shapes[max(0, n - room) : n + 1]) for n in range(len(shapes) + room)]
        return sum(count * comb(stones, stones // 2) for stones, count in enumerate(shapes))

    def key(self, position: BaseBoard) -> Hashable:
        if not isinstance(position, BaseBoard) or position.game != self._root.game:
            return None
        if (position.turn + position.ply - self._root.turn - self._root.ply) % 2:
            return None
        return bytes(position.cells)

    def restore(self, key: bytes) -> BaseBoard:
        root = self._root
        plies = len(key) - key.count(0) - root.ply
        return unchecked(type(root), root.game, tuple(key), 3 - root.turn if plies % 2 else root.turn)


def _room(board: BaseBoard) -> list[int]:
    """For each move, how many more times it can be played. One that is forbidden now may be legal later."""
    cells, count = board.cells, board.game.move_count
    return [] if board.is_over else [cells[move::count].count(0) for move in range(count)]
