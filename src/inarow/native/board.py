"""The native Board: compiled rules under the input handling that both backends share."""

from collections.abc import Iterable

from inarow._core.board import BaseBoard
from inarow._core.evaluation import checked_weights
from inarow.native.core import lines, position


class Board(position.Board, BaseBoard):
    """A position of a game, and the moves that led to it."""

    __slots__ = ()

    def evaluate(self, weights: Iterable[int] | None = None) -> int:
        """The lines still open to the side to move, less those open to the opponent.

        With `weights`, an open line that holds n stones counts `weights[n]`. A won board is worth `-WIN`.
        """
        return lines.evaluate(self, checked_weights(self.game, weights))
