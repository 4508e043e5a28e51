"""Piskvork's records: a heading, a 1-based `x,y,milliseconds` for each move, the names, and notes."""

import re

from inarow.errors import brief
from inarow.game import Game
from inarow.records._record import Record, RecordError, five_in_a_row, replayed

START = re.compile(r"^[ \t]*(?=piskvorky\b)", re.IGNORECASE | re.MULTILINE)

_SIZE = re.compile(r"piskvorky\s+([0-9]{1,9})\s*x\s*([0-9]{1,9})", re.IGNORECASE)
_MOVE = re.compile(r"([0-9]{1,9})\s*,\s*([0-9]{1,9})(?:\s*,\s*-?[0-9]*)?")
_LIKE_A_MOVE = re.compile(r"[0-9]+(?:[,;\s]+[0-9]|,.*,)")
_NOTE = re.compile(r"-?[0-9]+\s*(?:,(.*))?")  # a status, or a round and its tournament
_RULE = re.compile(r"standard|renju|caro", re.IGNORECASE)


def split(text: str) -> list[str]:
    return START.split(text)[1:]


def record(text: str, given: Game | None) -> Record:
    heading, *lines = filter(None, map(str.strip, text.split("\n")))
    if not (size := _SIZE.match(heading)):
        raise RecordError(f"the heading {brief(heading)} has no size, as 'Piskvorky 15x15, 11:11, 0' has")
    width, height = int(size[1]), int(size[2])
    moves: list[int] = []
    for line in lines:
        if not (move := _MOVE.fullmatch(line)):
            break
        x, y = int(move[1]), int(move[2])
        if not (1 <= x <= width and 1 <= y <= height):
            raise RecordError(f"move {len(moves) + 1}: {x},{y} is off the board, whose corner is 1,1")
        moves.append((y - 1) * width + x - 1)
    names, rule = [], "freestyle"
    rest = lines[len(moves) :]
    for line in rest:
        if _LIKE_A_MOVE.match(line):
            raise RecordError(f"move {len(moves) + 1}: {brief(rest[0])} is not x,y,milliseconds")
        if not (note := _NOTE.fullmatch(line)):
            names.append(line)
        elif found := _RULE.search(note[1] or ""):
            rule = found[0].lower()
    first, second = names[:2] if len(names) > 1 else ("", "")
    return replayed(five_in_a_row(width, height, rule, given), moves, (first, second))
