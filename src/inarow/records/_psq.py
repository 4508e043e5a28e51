"""Piskvork's records: a heading, a 1-based `x,y,milliseconds` for each move, the names, and a status.

Gomocup's judge adds a last line with the result and the tournament's name.
"""

import re
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from inarow.errors import brief
from inarow.game import Game
from inarow.records._record import Record, RecordError, Result, win_of
from inarow.records._replay import OFF_THE_BOARD, Transcript, five_in_a_row, replayed

START = re.compile(r"^[ \t]*(?=piskvorky\b)", re.IGNORECASE | re.MULTILINE)

_SIZE = re.compile(r"piskvorky\s+([0-9]{1,9})\s*x\s*([0-9]{1,9})", re.IGNORECASE)
_SECOND_SEAT_BEGAN = re.compile(r":\s*[0-9]+\s*,\s*1\b")
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})(?:\s*,\s*(-?[0-9]*))?")
_LIKE_A_MOVE = re.compile(r"[0-9]+(?:[,;\s]+[0-9]|,.*,)")
_NUMBERED = re.compile(r"(-?[0-9]+)\s*(?:,(.*))?")  # a status, or a result and its tournament
_RULE = re.compile(r"freestyle|standard|renju|caro", re.IGNORECASE)
_PLAYED_OUT, _TIMED_OUT = "0", "15"  # Piskvork's statuses


class _Footer(NamedTuple):
    names: list[str]
    """By seat."""
    status: str
    winner: str
    """1 or 2, or 0 for a draw."""
    tournament: str


def split(text: str) -> list[str]:
    return START.split(text)[1:]


def record(text: str, given: Game | None) -> Record:
    heading, *lines = filter(None, map(str.strip, text.split("\n")))
    if not (size := _SIZE.match(heading)):
        raise RecordError(f"the heading {brief(heading)} has no size, as 'Piskvorky 15x15, 11:11, 0' has")
    width, height = int(size[1]), int(size[2])
    written = [*filter(None, takewhile(bool, map(_MOVE.fullmatch, lines)))]
    footer = _footer(lines[len(written) :], len(written))
    rule = _RULE.search(footer.tournament)
    first, second = (1, 0) if _SECOND_SEAT_BEGAN.search(heading) else (0, 1)
    names = footer.names if len(footer.names) > 1 else ["", ""]
    results: dict[str, Result] = {"0": "draw", "1": win_of(first + 1), "2": win_of(second + 1)}
    stated = results.get(footer.winner)
    # Gomocup's judge gives an opening, whose moves take no time, and swaps 1 and 2 if its length is odd.
    # Whatever the number, a game that it stopped early was lost by the side to move.
    times = [move[3] for move in written]
    judged = stated in ("p1win", "p2win") and times[:3] == ["0"] * 3 and set(times) != {"0"}
    transcript = Transcript(
        five_in_a_row(width, height, rule[0].lower() if rule else "freestyle", given),
        _cells(written, width, height),
        (names[first], names[second]),
        None if judged else stated,
        notes=["the file names only one player, who is left out"] * (len(footer.names) == 1),
        states_rule=bool(rule),
        played_out=footer.status == _PLAYED_OUT,
        keeps_illegal_move=True,
    )
    found = replayed(transcript, given)
    if found.result or not (judged or footer.status == _TIMED_OUT):
        return found
    result = win_of(2 - len(found.moves) % 2)
    note = "the game stops early, so the side to move is taken to have lost"
    return replace(found, result=result, notes=found.notes + (note,) * (result != stated))


def write(record: Record) -> str:
    """With a last line like that of Gomocup's judge, which is the only place for the rule."""
    game, winner = record.game, {"p1win": 1, "p2win": 2, "draw": 0, None: -1}[record.result]
    lines = [f"Piskvorky {game.width}x{game.height}, 11:11, 0"]
    lines += [f"{move % game.width + 1},{move // game.width + 1},0" for move in record.moves]
    lines += record.players if any(record.players) else ()
    return "\n".join([*lines, "-1", f"{winner},{game.rule.capitalize()}"])


def _cells(written: list[re.Match[str]], width: int, height: int) -> list[int]:
    """Only the last move may be off the board, as it lost the game."""
    cells = []
    for number, move in enumerate(written, 1):
        x, y = int(move[1]), int(move[2])
        if 1 <= x <= width and 1 <= y <= height:
            cells.append((y - 1) * width + x - 1)
        elif 1 < number == len(written):
            cells.append(OFF_THE_BOARD)
        else:
            raise RecordError(f"move {number}: {x},{y} is off the board, whose corner is 1,1")
    return cells


def _footer(lines: list[str], moves: int) -> _Footer:
    names: list[str] = []
    status = winner = tournament = ""
    for line in lines:
        if not (status and len(names) > 1) and _LIKE_A_MOVE.match(line):
            raise RecordError(f"move {moves + 1}: {brief(lines[0])} is not x,y,milliseconds")
        if not (numbered := _NUMBERED.fullmatch(line)):
            names.append(line)
        elif numbered[2] is None:
            status = numbered[1]
        else:
            winner, tournament = numbered[1], numbered[2]
    return _Footer(names, status, winner, tournament)
