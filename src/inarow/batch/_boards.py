"""Many games that advance together."""

from collections.abc import Iterator
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inarow import _checks
from inarow._core.arrays import read_mask, read_moves
from inarow._core.board import refusal
from inarow._core.requests import any_seed
from inarow.batch.positions import Cells, Mask, PositionSource, read_positions
from inarow.errors import IllegalMoveError, brief
from inarow.game import Game
from inarow.native import Board, bulk

MAX_BOARDS = 10**9


class Boards(PositionSource):
    """`n` games in native memory, which start empty. It is accepted wherever `positions` are.

    Each array that it gives is a new one: later steps leave it alone, and writing to it changes no board.
    """

    __slots__ = ("_array", "_game")

    def __init__(self, game: Game | str, n: int) -> None:
        self._game = Game.parse(game)
        self._array = bulk.BoardArray(self._game, _checks.whole("n", n, 0, MAX_BOARDS))

    @classmethod
    def from_positions(cls, game: Game | str, positions: Any, *, base: int = 1) -> Self:
        """Boards that start from these positions, in any form that `batch.solve` takes."""
        base = _checks.whole("base", base, 0, 1)
        rows = read_positions(Game.parse(game), positions, base=base, mask=False, threads=1).cells
        boards = cls(game, len(rows))
        boards._array.load(rows)
        return boards

    @property
    def game(self) -> Game:
        """The `Game` that all the boards play."""
        return self._game

    @property
    def cells(self) -> NDArray[np.int8]:
        """Shape (n, height, width), top row first: 0, 1 or 2."""
        return self._array.cells().reshape(-1, self._game.height, self._game.width)

    @property
    def planes(self) -> Mask:
        """Shape (n, 2, height, width): the stones of the side to move, then the opponent's."""
        return self._array.planes()

    @property
    def legal(self) -> Mask:
        """Shape (n, moves). A finished board has no legal move."""
        return self._array.legal()

    @property
    def turn(self) -> NDArray[np.int8]:
        """The player to move on each board: 1 or 2."""
        return self._array.turns()

    @property
    def winner(self) -> NDArray[np.int8]:
        """1, 2, or 0 for nobody."""
        return self._array.winners()

    @property
    def is_over(self) -> Mask:
        """Shape (n,): whether each game is over."""
        return self._array.finished()

    def step(self, moves: ArrayLike, *, where: ArrayLike | None = None) -> None:
        """Plays one move on each board, or on those where the mask is true.

        A finished board ignores its move. If any other move is illegal, no board changes.
        """
        given = read_moves("moves", moves, len(self))
        row = self._array.step(np.ascontiguousarray(given, np.int64), self._chosen(where))
        if row >= 0:
            raise IllegalMoveError(f"boards[{row}]: {refusal(self[row], int(given[row]))}")

    def reset(self, where: ArrayLike | None = None) -> None:
        """Empties all the boards, or those where the mask is true."""
        self._array.reset(self._chosen(where))

    def random_moves(self, seed: int | None = None) -> NDArray[np.int16]:
        """A legal move for each board, all equally likely: `batch.ILLEGAL` for a finished one."""
        return self._array.random_moves(any_seed(seed) % 2**64, bulk.ILLEGAL)

    def copy(self) -> Self:
        """New boards with the same positions."""
        return self[:]

    def __len__(self) -> int:
        return len(self._array)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Board: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> Self: ...
    def __getitem__(self, index: Any) -> Board | Self:
        """A copy of one position as a `Board`, or as `Boards` of those that a slice, mask or list picks."""
        if (row := _checks.as_int(index)) is not None:
            if not -len(self) <= row < len(self):
                raise IndexError(f"there is no board {brief(row)}: there are {len(self):,}")
            one = self._array.take(np.array([row]))
            return Board.from_array(self._game, one.cells()[0], int(one.turns()[0]))
        rows = np.arange(len(self))[index]
        if rows.ndim != 1:
            raise IndexError(f"boards are picked by an int, a slice, a mask or a list, not {brief(index)}")
        picked = type(self).__new__(type(self))
        picked._game, picked._array = self._game, self._array.take(rows)
        return picked

    def __iter__(self) -> Iterator[Board]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<Boards: {len(self):,} of {self._game}, {np.count_nonzero(self.is_over):,} finished>"

    def __getstate__(self) -> tuple[str, Cells]:
        return str(self._game), self._packed_rows()

    def __setstate__(self, state: tuple[str, Cells]) -> None:
        game, rows = state
        Boards.__init__(self, game, len(rows))
        self._array.load(rows)

    def _packed_rows(self) -> Cells:
        rows = self._array.cells().view(np.uint8)
        if not self._game.gravity:
            rows[:, 0] |= self.turn.view(np.uint8) << bulk.TURN_SHIFT
        return rows

    def _chosen(self, where: ArrayLike | None) -> NDArray[np.uint8]:
        if where is None:
            return np.ones(len(self), np.uint8)
        return read_mask("where", where, len(self)).astype(np.uint8)
