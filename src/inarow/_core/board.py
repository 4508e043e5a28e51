"""What both backends' boards share: input, errors, copying and display. The rules are each one's own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from inarow._checks import as_int, flag, whole
from inarow._core.arrays import check_stones, read_cells
from inarow._core.diagrams import is_diagram, read_diagram, write_fen
from inarow._io.old_caro import warn_of_old_caro
from inarow.errors import IllegalMoveError, PositionError, brief
from inarow.game import Game
from inarow.notation import format_move, format_moves, in_order, parse_moves

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_B = TypeVar("_B", bound="BaseBoard")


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
        def safe_moves(self) -> list[int]: ...
        def playout(self, seed: int | None = None) -> int | None: ...
        def evaluate(self, weights: Iterable[int] | None = None) -> int: ...
        def push(self, move: int) -> None: ...
        def pop(self) -> int: ...
        def copy(self) -> Self: ...
        def _set_up(self, game: Game, cells: tuple[int, ...], mover: int = 0) -> None:
            """Starts afresh from these cells, if any. Without a `mover`, their number says who moves."""

        def _winning_moves(self, player: int) -> list[int]: ...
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
        for move in parse_moves(self.game, moves, base=base) if isinstance(moves, str) else in_order(moves):
            try:
                self.push(move)
            except IllegalMoveError:
                raise refusal(self, move, base if is_text else None) from None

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
    def from_text(cls, game: Game | str, text: str, *, base: int = 1) -> Self:
        """A position as commands take it: moves, or a FEN or a diagram and then perhaps `moves ...`."""
        if not isinstance(text, str):
            raise PositionError(f"a position as text is a str, such as '4453', not {brief(text)}")
        if not is_diagram(text):
            return cls(game, text, base=base)
        diagram, _, moves = text.partition("moves")
        board = cls.from_diagram(game, diagram)
        board._push_all(moves, base)
        return board

    @classmethod
    def _from_cells(cls, game: Game, cells: tuple[int, ...], turn: int | None) -> Self:
        check_stones(game, cells, turn)
        board = unchecked(cls, game, cells, turn or 0)
        if board.winner:
            board._check_win()
        return board

    def _check_win(self) -> None:
        """Refuses a won position unless one stone, of the player who moved last, can have won it."""
        game, cells = self.game, self.cells
        stones = winning_cells(self)
        if len({cells[cell] for cell in stones}) == 2:
            raise PositionError(f"both players have {game.k} in a row: a game has one winner")
        if game.gravity:
            stones = [cell for cell in stones if cell < game.width or not cells[cell - game.width]]
        before = (unchecked(type(self), game, (*cells[:cell], 0, *cells[cell + 1 :])) for cell in stones)
        if self.winner == self.turn or all(board.winner for board in before):
            raise PositionError(f"player {self.winner} has {game.k} in a row, but play went on after the win")

    def winning_moves(self, player: int | None = None) -> list[int]:
        """The moves that would win at once for the side to move, or for `player`, in ascending order."""
        return self._winning_moves(self.turn if player is None else whole("player", player, 1, 2))

    def to_fen(self) -> str:
        """The position on one line, such as `7/7/7/7/3o3/2oxx2 x`, which `from_diagram` reads."""
        return write_fen(self.game, self.cells, self.turn)

    def to_svg(self, numbers: bool = False) -> str:
        """A picture of the board. With `numbers`, the stones of `moves` show their order, from 1."""
        from inarow.render.svg import board_svg

        return board_svg(self.game, self.cells, self._played_cells() if flag("numbers", numbers) else [])

    def _played_cells(self) -> list[int]:
        cells, played = list(self.cells), []
        for move in reversed(self.moves):  # With gravity, the last move filled its column's highest stone.
            played.append(next(at for at in range(move, len(cells), self.game.width) if cells[at]))
            cells[played[-1]] = 0
        return played[::-1]

    def to_array(self) -> "NDArray[np.int8]":
        """The cells, of shape (height, width), top row first."""
        import numpy as np

        return np.array(self.cells, dtype=np.int8).reshape(self.game.height, self.game.width)

    @classmethod
    def _restore(
        cls, game: Game | str, origin: tuple[int, ...], moves: tuple[int, ...], turn: int = 0
    ) -> Self:
        # Stored pickles name this method and its arguments. `turn` is the origin's, or 0 to go by its stones.
        board, left = unchecked(cls, Game.parse(game), origin, turn), list(moves)
        is_caro = board.game.rule == "caro"
        while left and not (is_caro and board.winner):
            board.push(left.pop(0))
        if is_caro and (left or board.winner == board.turn):
            board._end_at_closed_six(left)
        return board

    def _end_at_closed_six(self, left: list[int]) -> None:
        """For a pickle in which play went on, as the old reading of caro allowed."""
        lost = f", without the moves {format_moves(self.game, left)}" if left else ""
        warn_of_old_caro("a pickled Board", self.game, f"the game now ends at that six{lost}")
        if self.winner == self.turn:  # The six was set up. In a finished game it is the loser's turn.
            self._set_up(self.game, self.cells, 3 - self.turn)

    def _refusal(self, move: object) -> IllegalMoveError:
        return refusal(self, move)

    def _nothing_to_pop(self) -> IllegalMoveError:
        return IllegalMoveError(
            "there is no move to take back" + (": the position was set up" * (self.ply > 0))
        )

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their games, cells and turns are, whatever the order of the moves."""
        if not isinstance(other, BaseBoard):
            return NotImplemented
        return self.game == other.game and self.cells == other.cells and self.turn == other.turn

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restore, (str(self.game), *history(self))

    def __repr__(self) -> str:
        if turn := stated_turn(self):
            return f"Board.from_array({str(self.game)!r}, {list(self.cells)}, turn={turn})"
        if len(self.moves) < self.ply:
            return f"Board.from_array({str(self.game)!r}, {list(self.cells)})"
        return f"Board({str(self.game)!r}, {format_moves(self.game, self.moves)!r})"

    def __str__(self) -> str:
        from inarow.render.text import STONES, board_text

        turn = stated_turn(self)
        return board_text(self.game, self.cells) + (f"\n{STONES[turn]} to move" if turn else "")

    def _repr_svg_(self) -> str:
        return self.to_svg()


def as_board(cls: type[_B], board: object) -> _B:
    """The board itself if it is of this backend's class, and otherwise its like in that class."""
    if isinstance(board, cls):
        return board
    if not isinstance(board, BaseBoard):
        raise PositionError(f"expected a Board, such as Board('connect4', '4453'), not {brief(board)}")
    origin, moves, *turn = history(board)
    like = unchecked(cls, board.game, origin, *turn)
    for move in moves:
        like.push(move)
    return like


def unchecked(cls: type[_B], game: Game, cells: tuple[int, ...], turn: int = 0) -> _B:
    """A board with these cells and this side to move, whether or not a game could reach it."""
    board = cls.__new__(cls)
    board._set_up(game, cells, turn)
    return board


def rewound(board: _B, moves: int = 0) -> _B:
    """A copy of the board with only so many of its moves played."""
    earlier = board.copy()
    for _ in board.moves[moves:]:
        earlier.pop()
    return earlier


def start_of(board: _B) -> _B | None:
    """The position before the board's moves, if that was set up."""
    start = rewound(board)
    return start if start.ply or start.turn == 2 else None


def history(board: BaseBoard) -> tuple[Any, ...]:
    """Any cells that were set up, the moves since, and the first mover if the cells do not show it."""
    moves = board.moves
    origin = () if len(moves) == board.ply else rewound(board).cells
    if board.turn == 1 + board.ply % 2:
        return origin, moves
    return origin, moves, 3 - board.turn if len(moves) % 2 else board.turn


def stated_turn(board: BaseBoard) -> int | None:
    """The side to move, if it must be stated: if alternate moves from the empty board do not give it."""
    cells = board.cells
    return None if cells.count(1) - cells.count(2) == board.turn - 1 else board.turn


def winning_cells(board: BaseBoard) -> list[int]:
    """The stones that lie in a line that wins."""
    return [cell for cell, player in enumerate(board.cells) if player and board._wins_at(cell, player)]


def ending(board: BaseBoard) -> str:
    """Why the game is over."""
    if board.winner:
        return f"player {board.winner} has won"
    return "the board is full" if board.ply == board.game.cells else "player 1 has only forbidden moves"


def refusal(board: BaseBoard, move: object, base: int | None = None) -> IllegalMoveError:
    """Why `move` is illegal here. `base` is given if the move came as text."""
    index, game = as_int(move), board.game
    if index is None:
        reason = f"a move is an int, not {brief(move)}"
    elif board.is_over:
        reason = f"the game is over: {ending(board)}"
    elif not 0 <= index < game.move_count:
        reason = f"{brief(index)} is off the board: moves run from 0 to {game.move_count - 1}"
    else:
        name = format_move(game, index, base=1 if base is None else base)
        reason = f"column {name} is full" if game.gravity else f"{name} is taken"
        if not board.cells[index]:
            reason = f"{name} is forbidden in renju: it makes an overline, two fours or two threes"
        reason += f" (index {index})" if base is None else ""
    return IllegalMoveError(f"move {board.ply + 1}: {reason}")


def _checked_turn(turn: object) -> int | None:
    return None if turn is None else whole("turn", turn, 1, 2)
