"""Position files: one position a line, as its moves, with a known score after them if there is one.

    # Comments and blank lines are skipped.
    4453 -2
    ddec

A row of headings with a `moves` column, before any position, makes the file a table, as a spreadsheet or
`--format csv` saves it.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from inarow._io.text import TOO_LONG, Line
from inarow.errors import InputError, NotationError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves

_SEPARATORS = " \t,;"
_FIELD = re.compile(r"[^\s,;\"']+")
_SCORE = re.compile(r"[+-]?[0-9]{1,9}(\.0*)?")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|DIV/0|NULL)!)")
_MOVES_HEADINGS = ("moves", "position")


@dataclass(frozen=True, slots=True)
class Position:
    number: int
    """Its line in the file."""
    moves: str
    """One word, in the writer's own notation where that allows it."""
    board: Board
    known: int | None = None
    doubt: str | None = None
    """A note for the user, if the line could have meant something else."""


@dataclass(frozen=True, slots=True)
class BadLine:
    number: int
    error: InputError


def read_moves(game: Game, text: str, *, base: int = 1) -> tuple[str, Board]:
    """The moves as one word that reads back the same, and the board after them."""
    board = Board(game, text, base=base)
    word = "".join(text.lower().replace(",", " ").split())
    if not word or (word.isdigit() and game.width + base > 10):
        word = format_moves(game, board.moves, base=base)
    return word, board


def read_positions(
    lines: Iterable[Line], game: Game, *, base: int = 1, scored: bool = False
) -> Iterator[Position | BadLine]:
    """Each line's position, or why it has none. A file that is not text ends at its first bad line.

    `scored` says that scores are expected, which settles that `4 4 5 3 2` ends in one.
    """
    table: _Table | None = None
    first = True
    for number, raw, too_long in lines:
        if "\0" in raw or raw.startswith(("\x1f\u2039", "PK\x03\x04")):
            yield BadLine(number, NotationError("this is not a text file; if it is compressed, unpack it"))
            return
        text, comment, _ = _plain(raw).partition("#")
        if too_long and not comment:
            yield BadLine(number, NotationError(TOO_LONG))
        elif table and (fault := _SPREADSHEET_ERROR.match(raw, max(0, raw.find("#")))):
            yield BadLine(number, NotationError(f"a cell holds the spreadsheet error {fault[0]}"))
        elif _FIELD.search(text) and not (first and text.startswith("sep=")):
            try:
                moves, known, doubt = table.split(text) if table else _split(game, text, base, scored)
                yield Position(number, *read_moves(game, moves, base=base), known, doubt)
                first = False
            except InputError as error:
                if not (first and table is None and (table := _Table.headed(text))):
                    yield BadLine(number, error)


def _plain(text: str) -> str:
    """Undoes what word processors do to spaces, digits, quotes and minus signs."""
    if text.isascii():
        return text
    text = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text))
    return re.sub("[\u2018-\u201f]", '"', re.sub("[\u200b-\u200f\u2060\ufeff]", "", text))


def _split(game: Game, text: str, base: int, scored: bool) -> tuple[str, int | None, str | None]:
    """A line's moves, its score, and any doubt about which is which."""
    *fields, last = _FIELD.findall(text)
    if not fields or not _SCORE.fullmatch(last):
        return " ".join([*fields, last]), None, None
    if len(fields) > 1 and not scored and not _stands_apart(game, text, fields, last):
        return " ".join([*fields, last]), None, None
    score, doubt = int(float(last)), None
    if len(fields) == 1 and not scored and game.gravity and fields[0].isdigit() and last.isdigit():
        columns = [str(column + base) for column in range(game.width)]
        if (fields[0] in columns and last in columns) or score > game.win_score(1):
            doubt = (
                f"{brief(f'{fields[0]} {last}')} is read as moves and a known score; "
                "if both are moves, write them as one word, in digits or in column letters"
            )
    return " ".join(fields), score, doubt


def _stands_apart(game: Game, text: str, moves: list[str], last: str) -> bool:
    """Is the number after these separated moves plainly not one more of them?"""
    if not last.isdigit():
        return True
    if not game.gravity:
        return moves[-1][-1].isdigit()
    if moves[0].isalpha():
        return True
    if len(last) > 1 and game.width < 10 and all(len(move) == 1 for move in moves):
        return True
    body = text.strip(_SEPARATORS)
    head = body[: body.rindex(last)]
    inside = head.rstrip(_SEPARATORS + "\"'")
    return any(mark in head[len(inside) :] and mark not in inside[1:] for mark in "\t;\"'")


@dataclass(frozen=True, slots=True)
class _Table:
    delimiter: str
    headings: list[str]
    moves_column: int

    @classmethod
    def headed(cls, text: str) -> "_Table | None":
        """The layout that this line names, if it is a row of headings."""
        delimiter = next((mark for mark in "\t;,| " if mark in text.strip()), "\t")
        headings = [cell.lower() for cell in _cells(text, delimiter)]
        column = next((headings.index(name) for name in _MOVES_HEADINGS if name in headings), None)
        return None if column is None else cls(delimiter, headings, column)

    def split(self, text: str) -> tuple[str, int | None, None]:
        cells = _cells(text, self.delimiter)
        if len(cells) <= self.moves_column or any(cells[len(self.headings) :]):
            raise NotationError(f"the row has {len(cells)} cells under {len(self.headings)} headings")
        score = dict(zip(self.headings, cells, strict=False)).get("score")
        if score and not _SCORE.fullmatch(score):
            raise NotationError(f"the score {brief(score)} is not a whole number")
        if not cells[self.moves_column]:
            raise NotationError("the moves are missing: the empty board is `start`")
        return cells[self.moves_column], int(float(score)) if score else None, None


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        text = " ".join(text.split())
    row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip().strip("'") for cell in row]
