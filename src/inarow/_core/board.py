"""What both backends' boards share: input, errors, copying and display. The rules are each one's own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from inarow._checks import as_int, whole
from inarow._core.arrays import read_cells
from inarow.errors import IllegalMoveError, PositionError, brief
from inarow.game import Game
from inarow.notation import _in_order, format_move, format_moves, parse_moves

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class BaseBoard:
    """A position of a game, and the moves that led to it."""

    __slots__ = ()

    if TYPE_CHECKING:  # What each backend supplies.

        @property
        def game(self) -> Game: ...
        @property
        def cells(self) -> tuple[int, ...]: ...
        @property
        def moves(self) -> tuple[int, ...]: ...
        @property
        def turn(self) -> int: ...
        @property
        def ply(self) -> int: ...
        @property
        def winner(self) -> int | None: ...
        @property
        def is_over(self) -> bool: ...
        @property
        def key(self) -> int: ...
        @property
        def canonical_key(self) -> int: ...
        def legal_moves(self) -> list[int]: ...
        def evaluate(self, weights: Iterable[int] | None = None) -> int: ...
        def push(self, move: int) -> None: ...
        def pop(self) -> int: ...
        def copy(self) -> Self: ...
        def _set_up(self, game: Game, cells: tuple[int, ...]) -> None:
            """Starts afresh from checked cells, or from the empty board if there are none."""

    def __init__(
        self, game: Game | str = "connect4", moves: str | Iterable[int] = (), *, base: int = 1
    ) -> None:
        game = Game.parse(game)
        base = whole("base", base, 0, 1)
        is_text = isinstance(moves, str)
        played = parse_moves(game, moves, base=base) if isinstance(moves, str) else _in_order(moves)
        self._set_up(game, ())
        for move in played:
            try:
                self.push(move)
            except IllegalMoveError:
                raise self._refusal(move, base if is_text else None) from None

    @classmethod
    def from_array(cls, game: Game | str, cells: "ArrayLike") -> Self:
        """The position with these cells, of shape (height, width) or flat, top row first.

        0 is empty, 1 is the first player, and the second is either 2 or -1.
        """
        game = Game.parse(game)
        return cls._restore(game, read_cells(game, cells), ())

    def to_array(self) -> "NDArray[np.int8]":
        """The cells, of shape (height, width), top row first."""
        import numpy as np

        return np.array(self.cells, dtype=np.int8).reshape(self.game.height, self.game.width)

    @classmethod
    def _of(cls, board: object) -> Self:
        """The board itself, or its like in this backend if it comes from the other."""
        if isinstance(board, cls):
            return board
        if not isinstance(board, BaseBoard):
            raise PositionError(f"expected a Board, such as Board('connect4', '4453'), not {brief(board)}")
        return cls._restore(board.game, board._origin(), board.moves)

    @classmethod
    def _restore(cls, game: Game | str, origin: tuple[int, ...], moves: tuple[int, ...]) -> Self:
        # Stored pickles name this method and its arguments.
        board = cls.__new__(cls)
        board._set_up(Game.parse(game), origin)
        for move in moves:
            board.push(move)
        return board

    def _origin(self) -> tuple[int, ...]:
        """The cells from before the recorded moves: none if that is the empty board."""
        if len(self.moves) == self.ply:
            return ()
        board = self.copy()
        for _ in self.moves:
            board.pop()
        return board.cells

    def _refusal(self, move: object, base: int | None = None) -> IllegalMoveError:
        """Why `move` is illegal here. `base` is given if the move came as text."""
        index, game = as_int(move), self.game
        if index is None:
            reason = f"a move is an int, not {brief(move)}"
        elif self.is_over:
            reason = "the game is over: " + (
                f"player {self.winner} has won" if self.winner else "the board is full"
            )
        elif not 0 <= index < game.move_count:
            reason = f"{brief(index)} is off the board: moves run from 0 to {game.move_count - 1}"
        else:
            name = format_move(game, index, base=1 if base is None else base)
            reason = f"column {name} is full" if game.gravity else f"{name} is taken"
            reason += f" (index {index})" if base is None else ""
        return IllegalMoveError(f"move {self.ply + 1}: {reason}")

    def _nothing_to_pop(self) -> IllegalMoveError:
        return IllegalMoveError(
            "there is no move to take back" + (": the board came from an array" * (self.ply > 0))
        )

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their games and cells are, whatever the order of the moves."""
        if not isinstance(other, BaseBoard):
            return NotImplemented
        return self.game == other.game and self.cells == other.cells

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restore, (str(self.game), self._origin(), self.moves)

    def __repr__(self) -> str:
        if len(self.moves) < self.ply:
            return f"Board.from_array({str(self.game)!r}, {list(self.cells)})"
        return f"Board({str(self.game)!r}, {format_moves(self.game, self.moves)!r})"

    def __str__(self) -> str:
        from inarow.render.text import board_text

        return board_text(self.game, self.cells)

    def _repr_svg_(self) -> str:
        from inarow.render.svg import board_svg

        return board_svg(self.game, self.cells)
