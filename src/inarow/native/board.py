"""The native Board: compiled rules under the input handling that both backends share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from inarow._core.board import BaseBoard
from inarow._core.evaluation import checked_weights
from inarow._core.requests import any_seed
from inarow.game import Game
from inarow.native.core import lines, position, tactics
from inarow.native.core.cells import set_up
from inarow.native.core.playout import random_winner

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Board(position.Board, BaseBoard):
    """A position of a game, and the moves that led to it.

    `Board("connect4", "4453")` is Connect Four after those four columns. `game` is a `Game` or its name.
    `moves` is text, in which columns count from `base`, or a list of ints, which count from 0. Without
    gravity, a move as text is a cell such as `h8`, and as an int it is `row * width + column`, with row 0 at
    the top.

    Player 1 moves first and is drawn as X. Boards are equal if they have the same stones and side to move.
    """

    __slots__ = ()

    @classmethod
    def from_array(cls, game: Game | str, cells: "ArrayLike", turn: int | None = None) -> Self:
        """The position with these cells, of shape (height, width) or flat, top row first.

        0 is empty, 1 is the first player, and the second is either 2 or -1. Without gravity, a `turn` of
        1 or 2 says who is to move, and allows any counts of stones.
        """
        board, game = cls.__new__(cls), Game.parse(game)
        if (turn is None or (type(turn) is int and 1 <= turn <= 2)) and set_up(board, game, cells, turn or 0):
            return board
        return super().from_array(game, cells, turn)

    def _winning_moves(self, player: int) -> list[int]:
        return tactics.winning_moves(self, player)

    def safe_moves(self) -> list[int]:
        """The legal moves that win, or after which the opponent cannot win at once, in ascending order."""
        return tactics.safe_moves(self)

    def playout(self, seed: int | None = None) -> int | None:
        """The winner of uniformly random play from here, or None for a draw. The board is unchanged."""
        return random_winner(self, any_seed(seed) % 2**64) or None

    def evaluate(self, weights: Iterable[int] | None = None) -> int:
        """The lines still open to the side to move, less those open to the opponent.

        With `weights`, an open line that holds n stones counts `weights[n]`. A won board is worth `-WIN`.
        """
        return lines.evaluate(self, checked_weights(self.game, weights))
