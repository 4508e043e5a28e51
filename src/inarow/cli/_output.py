"""The four formats that results are printed in, and an answer about one position."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from inarow._datasets.reader import Position
from inarow._io.spreadsheets import csv_text
from inarow.errors import SearchStopped
from inarow.render.text import board_text

FORMATS = ("text", "plain", "json", "csv")


@dataclass(frozen=True, slots=True)
class Answer:
    """Every format starts with the position's moves, so they are not repeated here."""

    text: Callable[[], str]
    """The words under the drawn board."""
    plain: Sequence[object]
    record: Mapping[str, object]
    """The JSON object, and the CSV row unless `rows` are given."""
    rows: Sequence[Mapping[str, object]] = ()
    score: int | None = None
    """What `--check` compares with the known score."""
    stopped: SearchStopped | KeyboardInterrupt | None = None
    """Why the answer is incomplete, if it is."""
    line: Sequence[int] = ()
    """Moves to number on the drawn board."""
    marks: Mapping[int, str] | None = None
    """By move, text to draw on the board."""


class Printer:
    """Words a command's results one after another, each without its final newline."""

    def __init__(self, format: str) -> None:
        self.format = format
        self._first = True

    def paragraph(self, text: str) -> str:
        """After a blank line, unless it is the first."""
        first, self._first = self._first, False
        return text if first else f"\n{text}"

    def records(self, *records: Mapping[str, object]) -> str:
        """A JSON object or a CSV row for each. The first row comes with the header."""
        if self.format == "json":
            return "\n".join(map(json.dumps, records))
        first, self._first = self._first, False
        return csv_text([*[records[0].keys()] * first, *(map(_cell, each.values()) for each in records)])

    def answer(self, position: Position, answer: Answer, base: int) -> str:
        moves, board = position.moves, position.board
        if self.format == "plain":
            return " ".join([moves, *map(str, answer.plain)])
        if self.format == "text":
            picture = board_text(board.game, board.cells, base, answer.line, answer.marks)
            return self.paragraph(f"{board.game}: {moves}\n\n{picture}\n\n{answer.text()}")
        rows = answer.rows if answer.rows and self.format == "csv" else [answer.record]
        return self.records(*({"moves": moves, **row} for row in rows))


def _cell(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value
