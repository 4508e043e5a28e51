"""From what a file says of a game to a record: the moves are played, under the rule that fits them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from inarow._core.board import refusal
from inarow.errors import IllegalMoveError, InputError
from inarow.game import RULES, Game
from inarow.native import Board
from inarow.records._record import EXACT_CARO, Record, RecordError, Result, result_on, win_of

OFF_THE_BOARD = -1
"""Stands for a move to a point that the board does not have."""

_IN_WORDS = {"p1win": "a win for the first player", "p2win": "a win for the second player", "draw": "a draw"}


@dataclass(frozen=True, slots=True)
class Transcript:
    """What a file says of one game. Its moves may yet prove illegal."""

    game: Game
    moves: Sequence[int]
    players: tuple[str, str]
    result: Result | None = None
    set_up: Callable[[Game], Board] | None = None
    """Makes the position before the moves, under a given rule."""
    opening_plies: int = 0
    notes: Sequence[str] = ()
    states_rule: bool = True
    played_out: bool = False
    """Does the file say that the game ended on the board, though perhaps not who won?"""
    keeps_illegal_move: bool = False
    """Does the format record the illegal move by which a game was lost?"""


class _Playthrough(NamedTuple):
    record: Record
    explains_end: bool
    """Do the moves themselves end the game, and as the file says?"""


def replayed(transcript: Transcript, given: Game | None) -> Record:
    """The record under the first rule that explains the game's end, or else that allows its moves."""
    games = _possible_games(transcript, given)
    has_end = transcript.played_out or transcript.result is not None
    readings: list[_Playthrough] = []
    errors: list[InputError] = []
    for game in games:
        try:
            readings.append(_played(transcript, game))
        except InputError as error:
            errors.append(error)
        else:
            if readings[-1].explains_end or not has_end:
                break
    if not readings:
        raise errors[0]
    record = max(readings, key=lambda reading: reading.explains_end).record
    if record.game == games[0]:
        return record
    guess = f"the file states no rule, so it is read as {record.game}, which fits the game"
    return replace(record, notes=(EXACT_CARO if games[0].rule == "caro" else guess, *record.notes))


def five_in_a_row(width: int, height: int, rule: str, given: Game | None) -> Game:
    """The game of a format that has no k. Only the caller can name one on a board too small for five."""
    if given and max(width, height) < 5:
        return Game(width, height, max(width, height), False)
    return Game(width, height, 5, False, rule)


def _possible_games(transcript: Transcript, given: Game | None) -> list[Game]:
    """The caller's game overrules the file's, but only on the same board."""
    stated = transcript.game
    if given and (given.width, given.height, given.gravity) != (stated.width, stated.height, stated.gravity):
        raise RecordError(f"it is a game of {stated}, whose board is not that of {given}")
    if not (given or transcript.states_rule):
        return [replace(stated, rule=rule) for rule in RULES]
    game = given or stated
    return [game, replace(game, rule="caro-exact")] if game.rule == stated.rule == "caro" else [game]


def _played(transcript: Transcript, game: Game) -> _Playthrough:
    start = transcript.set_up(game) if transcript.set_up else None
    board, notes = Board(game) if start is None else start.copy(), [*transcript.notes]
    try:
        for move in transcript.moves:
            board.push(move)
        ending = result_on(board)
    except IllegalMoveError:
        ending, note = _illegal_move(transcript, board)
        notes.append(note)
    stated = transcript.result
    if ending and stated and ending != stated:
        notes.append(f"the file states {_IN_WORDS[stated]}, but the moves end in {_IN_WORDS[ending]}")
    record = Record(
        game, board.moves, transcript.players, ending or stated, start, transcript.opening_plies, tuple(notes)
    )
    return _Playthrough(record, ending is not None and stated in (None, ending))


def _illegal_move(transcript: Transcript, board: Board) -> tuple[Result | None, str]:
    """The result of the illegal move that comes next, if it decided the game, and a note."""
    move, *later = transcript.moves[len(board.moves) :]
    reason, loss = str(refusal(board, move, 1)), win_of(3 - board.turn)
    if board.is_over:
        raise RecordError(f"{reason}; if the game is not {board.game}, name it")
    if move == OFF_THE_BOARD:
        reason = f"move {board.ply + 1} is off the board"
    is_foul = board.turn == 1 and move in board.forbidden_moves()
    may_lose = is_foul or transcript.keeps_illegal_move
    if not later and (transcript.result == loss or (may_lose and transcript.result is None)):
        return loss, f"{reason}; it loses the game, and is left out"
    if (is_foul and transcript.game.rule == "renju") or (transcript.keeps_illegal_move and not later):
        return None, f"{reason}; the game is left out from there on"
    raise RecordError(reason)
