"""One recorded game, whatever its format."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from inarow.errors import IllegalMoveError, InputError
from inarow.game import Game
from inarow.native import Board

Result = Literal["p1win", "p2win", "draw"]

EXACT_CARO = (
    "a line of six or more did not end this game, so it is read as exact caro "
    "(earlier releases did not count a six that is closed at both ends)"
)


class RecordError(InputError):
    """A file that is no game record, or a recorded game that cannot be played."""


@dataclass(frozen=True, slots=True)
class Record:
    """A game from a file or a match: its `moves`, its `players` and its `result`. `board()` plays it."""

    game: Game
    moves: tuple[int, ...]
    players: tuple[str, str]
    """The first player's name and the second's. One that the file lacks is empty."""
    result: Result | None
    """By the board if the game ended there, and otherwise by the file. None if neither says."""
    start: Board | None = None
    """The position before the moves, if it was set up."""
    opening_plies: int = 0
    """How many of the moves were given to the players, and not chosen by them."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What was guessed or left out in reading the game."""
    side_lines: tuple[tuple[int, ...], ...] = field(default=(), compare=False)
    """Other lines of play, each with all its moves from the start. Only SGF holds them."""
    comments: Mapping[tuple[int, ...], str] = field(default_factory=dict, compare=False)
    """By the moves that lead to their position. Only SGF holds them."""

    def board(self) -> Board:
        """A new board with the moves played."""
        board = Board(self.game) if self.start is None else self.start.copy()
        for move in self.moves:
            board.push(move)
        return board


def player_name(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no file could then hold."""
    return "" if value is None else str(value).encode(errors="replace").decode()


def win_of(player: int) -> Result:
    return "p1win" if player == 1 else "p2win"


def result_on(board: Board) -> Result | None:
    return win_of(board.winner) if board.winner else "draw" if board.is_over else None


def _set_state(record: Record, state: list[Any]) -> None:
    """Unpickles a record. One without notes is from a release in which a closed six did not win at caro."""
    Record.__init__(record, *state)
    if len(state) == 6 and record.game.rule == "caro" and not _ends_as_stated(record):
        game, moves, players, result, start, opening_plies = state
        game = replace(game, rule="caro-exact")
        start = None if start is None else Board.from_array(game, start.cells, start.turn)
        Record.__init__(record, game, moves, players, result, start, opening_plies, (EXACT_CARO,))
        warnings.warn(EXACT_CARO, stacklevel=2)


def _ends_as_stated(record: Record) -> bool:
    try:
        return result_on(record.board()) in (None, record.result)
    except IllegalMoveError:
        return False


Record.__setstate__ = _set_state  # type: ignore[attr-defined]  # Before Python 3.11.4, dataclass replaces a method.
