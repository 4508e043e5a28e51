"""What both backends' boards share: input, errors, copying and display. The rules are each one's own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from inarow._checks import as_int, whole
from inarow._core.arrays import check_stones, read_cells
from inarow._core.diagrams import is_diagram, read_diagram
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
        def forbidden_moves(self) -> list[int]: ...
        def evaluate(self, weights: Iterable[int] | None = None) -> int: ...
        def push(self, move: int) -> None: ...
        def pop(self) -> int: ...
        def copy(self) -> Self: ...
        def _set_up(self, game: Game, cells: tuple[int, ...], mover: int = 0) -> None:
            """Starts afresh from these cells, if any. Without a `mover`, their number says who moves."""

        def _wins_at(self, cell: int, player: int) -> bool:
            """Would the player's stone on this cell lie in a line that wins? It may be there already."""

    def __init__(
        self, game: Game | str = "connect4", moves: str | Iterable[int] = (), *, base: int = 1
    ) -> None:
        game = Game.parse(game)
        base = whole("base", base, 0, 1)
        self._set_up(game, ())
        self._push_all(moves, base)

    def _push_all(self, moves: str | Iterable[int], base: int) -> None:
        is_text = isinstance(moves, str)
        for move in parse_moves(self.game, moves, base=base) if isinstance(moves, str) else _in_order(moves):
            try:
                self.push(move)
            except IllegalMoveError:
                raise self._refusal(move, base if is_text else None) from None

    @classmethod
    def from_array(cls, game: Game | str, cells: "ArrayLike", turn: int | None = None) -> Self:
        """The position with these cells, of shape (height, width) or flat, top row first.

        0 is empty, 1 is the first player, and the second is either 2 or -1. Without gravity, a `turn` of
        1 or 2 says who is to move, and allows any counts of stones.
        """
        game = Game.parse(game)
        return cls._from_cells(game, read_cells(game, cells), _checked_turn(turn))

    @classmethod
    def from_diagram(cls, game: Game | str, text: str, turn: int | None = None) -> Self:
        """The position in rows of X, O and ., top row first, in what `print(board)` gives, or in a FEN.

        `turn` is as for `from_array`. The text may state it too, as a FEN does or by a last line `O to move`.
        """
        game, turn = Game.parse(game), _checked_turn(turn)
        cells, stated = read_diagram(game, text)
        if turn and stated and turn != stated:
            raise PositionError(f"turn is {turn}, but the diagram says that player {stated} is to move")
        return cls._from_cells(game, cells, turn or stated)

    @classmethod
    def _from_text(cls, game: Game, text: str, base: int) -> Self:
        """A position as commands take it: moves, or a diagram and then perhaps `moves ...`."""
        if not is_diagram(text):
            return cls(game, text, base=base)
        diagram, _, moves = text.partition("moves")
        board = cls.from_diagram(game, diagram)
        board._push_all(moves, base)
        return board

    @classmethod
    def _from_cells(cls, game: Game, cells: tuple[int, ...], turn: int | None) -> Self:
        check_stones(game, cells, turn)
        board = cls._restore(game, cells, (), turn or 0)
        if board.winner:
            board._check_win()
        return board

    def _check_win(self) -> None:
        """Refuses a won position unless one stone, of the player who moved last, can have won it."""
        game, cells = self.game, self.cells
        stones = [cell for cell, player in enumerate(cells) if player and self._wins_at(cell, player)]
        if len({cells[cell] for cell in stones}) == 2:
            raise PositionError(f"both players have {game.k} in a row: a game has one winner")
        if game.gravity:
            stones = [cell for cell in stones if cell < game.width or not cells[cell - game.width]]
        before = (self._restore(game, (*cells[:cell], 0, *cells[cell + 1 :]), ()) for cell in stones)
        if self.winner == self.turn or all(board.winner for board in before):
            raise PositionError(f"player {self.winner} has {game.k} in a row, but play went on after the win")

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
        return cls._restore(board.game, *board._history())

    @classmethod
    def _restore(
        cls, game: Game | str, origin: tuple[int, ...], moves: tuple[int, ...], turn: int = 0
    ) -> Self:
        # Stored pickles name this method and its arguments. `turn` is the origin's, or 0 to go by its stones.
        board = cls.__new__(cls)
        board._set_up(Game.parse(game), origin, turn)
        for move in moves:
            board.push(move)
        return board

    def _history(self) -> tuple[Any, ...]:
        """The arguments of `_restore` after the game."""
        moves = self.moves
        if self.turn == 1 + self.ply % 2:
            return self._origin(), moves
        return self._origin(), moves, 3 - self.turn if len(moves) % 2 else self.turn

    def _stated_turn(self) -> int | None:
        """The side to move, if it must be stated: if alternate moves from the empty board do not give it."""
        cells = self.cells
        return None if cells.count(1) - cells.count(2) == self.turn - 1 else self.turn

    def _ending(self) -> str:
        """Why the game is over."""
        if self.winner:
            return f"player {self.winner} has won"
        return "the board is full" if self.ply == self.game.cells else "player 1 has only forbidden moves"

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
            reason = f"the game is over: {self._ending()}"
        elif not 0 <= index < game.move_count:
            reason = f"{brief(index)} is off the board: moves run from 0 to {game.move_count - 1}"
        else:
            name = format_move(game, index, base=1 if base is None else base)
            reason = f"column {name} is full" if game.gravity else f"{name} is taken"
            if not self.cells[index]:
                reason = f"{name} is forbidden in renju: it makes an overline, two fours or two threes"
            reason += f" (index {index})" if base is None else ""
        return IllegalMoveError(f"move {self.ply + 1}: {reason}")

    def _nothing_to_pop(self) -> IllegalMoveError:
        return IllegalMoveError(
            "there is no move to take back" + (": the board came from an array" * (self.ply > 0))
        )

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their games, cells and turns are, whatever the order of the moves."""
        if not isinstance(other, BaseBoard):
            return NotImplemented
        return self.game == other.game and self.cells == other.cells and self.turn == other.turn

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restore, (str(self.game), *self._history())

    def __repr__(self) -> str:
        if turn := self._stated_turn():
            return f"Board.from_array({str(self.game)!r}, {list(self.cells)}, turn={turn})"
        if len(self.moves) < self.ply:
            return f"Board.from_array({str(self.game)!r}, {list(self.cells)})"
        return f"Board({str(self.game)!r}, {format_moves(self.game, self.moves)!r})"

    def __str__(self) -> str:
        from inarow.render.text import STONES, board_text

        turn = self._stated_turn()
        return board_text(self.game, self.cells) + (f"\n{STONES[turn]} to move" if turn else "")

    def _repr_svg_(self) -> str:
        from inarow.render.svg import board_svg

        return board_svg(self.game, self.cells)


def _checked_turn(turn: object) -> int | None:
    return None if turn is None else whole("turn", turn, 1, 2)
