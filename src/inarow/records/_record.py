"""One recorded game, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from inarow._core.board import refusal
from inarow.errors import IllegalMoveError, InputError
from inarow.game import Game
from inarow.native import Board

Result = Literal["p1win", "p2win", "draw"]


class RecordError(InputError):
    """A file that is no game record, or a recorded game that cannot be played."""


@dataclass(frozen=True, slots=True)
class Record:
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

    def board(self) -> Board:
        """A new board with the moves played."""
        board = Board(self.game) if self.start is None else self.start.copy()
        for move in self.moves:
            board.push(move)
        return board


def replayed(
    game: Game,
    moves: Iterable[int],
    players: tuple[str, str],
    result: Result | None = None,
    start: Board | None = None,
    opening_plies: int = 0,
) -> Record:
    """The record, once its moves have proved legal."""
    board = Board(game) if start is None else start.copy()
    for move in moves:
        try:
            board.push(move)
        except IllegalMoveError:
            hint = f"; if the game is not {game}, name it" * board.is_over
            raise RecordError(f"{refusal(board, move, 1)}{hint}") from None
    if board.is_over:
        result = "draw" if board.winner is None else "p1win" if board.winner == 1 else "p2win"
    return Record(game, board.moves, players, result, start, opening_plies)


def settle_game(stated: Game, given: Game | None) -> Game:
    """The caller's game overrules the file's, but only on the same board."""
    if given and (given.width, given.height, given.gravity) != (stated.width, stated.height, stated.gravity):
        raise RecordError(f"it is a game of {stated}, whose board is not that of {given}")
    return given or stated


def five_in_a_row(width: int, height: int, rule: str, given: Game | None) -> Game:
    """The game of a format that has no k."""
    if given:
        return settle_game(Game(width, height, min(5, max(width, height)), False), given)
    return Game(width, height, 5, False, rule)
