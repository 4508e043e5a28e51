"""An answer about one position, and the four formats that it is printed in."""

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
    stopped: SearchStopped | None = None
    """Why the answer is incomplete, if it is."""


class Formatter:
    def __init__(self, format: str, base: int) -> None:
        self._format, self._base = format, base
        self._first = True

    def __call__(self, position: Position, answer: Answer) -> str:
        """The answer as it is printed, without a final newline."""
        first, self._first = self._first, False
        if self._format == "plain":
            return " ".join([position.moves, *map(str, answer.plain)])
        if self._format == "json":
            return json.dumps({"moves": position.moves, **answer.record})
        if self._format == "csv":
            rows = [{"moves": position.moves, **row} for row in answer.rows or [answer.record]]
            return csv_text([*[rows[0].keys()] * first, *(row.values() for row in rows)])
        board = position.board
        picture = board_text(board.game, board.cells, self._base)
        return "\n" * (not first) + f"{board.game}: {position.moves}\n\n{picture}\n\n{answer.text()}"
