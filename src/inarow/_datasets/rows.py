"""A file as named columns and a stream of rows, whatever its format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import InitVar, dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from inarow.errors import InputError

MAX_ROW = 100_000
"""Characters in a line."""
MAX_COLUMNS = 2_000
TOO_LONG = f"a line holds at most {MAX_ROW:,} characters"
MOVES_NAMES = ("moves", "position", "positions", "fen")
BOARD_NAMES = ("board", "cells", "boards", "diagram")

ABSENT: Any = ...
"""The value of a key that a JSON object lacks."""

CHUNK_ROWS = 4096
CHUNK_CHARACTERS = 4 << 20


class DatasetError(InputError):
    """A file or a row that cannot be read, or can be read in more than one way."""


@dataclass(frozen=True)
class Hints:
    """What the user says of the file, in the options of the same names."""

    base: int = 1
    column: str | None = None
    cells: tuple[str, str, str] | None = None
    order: str | None = None
    sheet: str | None = None


class Row(NamedTuple):
    number: int
    """Its line in the file, or its index in an array."""
    values: list[Any]
    """One for each column."""
    size: int
    """About how many characters it holds."""
    fault: str | None = None
    doubt: str | None = None
    """A note for the user, if the row could have meant something else."""


@dataclass
class Dataset:
    columns: list[str]
    rows: Iterator[Row]
    head: InitVar[Iterable[Row] | None] = None
    """The rows at its start, by default the first chunk. The sound ones are the `sample` to judge by."""
    unit: str = "line"
    """What a row's number counts."""
    is_list: bool = False
    """Is it a list of moves? Its columns are then `moves` and `known`."""
    may_grow: bool = False
    """May later rows add columns?"""
    length: int | None = None
    """The number of rows, where the file tells it."""

    def __post_init__(self, head: Iterable[Row] | None) -> None:
        check_width(self.columns)
        if head is None:
            head = next(self.chunks(), [])
            self.rows = chain(head, self.rows)
        self.sample = [row for row in head if row.fault is None]

    def note(self, doubt: str) -> None:
        """Gives the first row a doubt that concerns them all."""
        rows = self.rows
        noted = (row._replace(doubt="; ".join(filter(None, [row.doubt, doubt]))) for row in islice(rows, 1))
        self.rows = chain(noted, rows)

    def chunks(self) -> Iterator[list[Row]]:
        """The rows, in lists of bounded size."""
        chunk: list[Row] = []
        size = 0
        for row in self.rows:
            chunk.append(row)
            size += row.size + len(row.values)
            if len(chunk) == CHUNK_ROWS or size > CHUNK_CHARACTERS:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk


def is_missing(value: object) -> bool:
    return value is ABSENT or value is None


def check_width(columns: list[str]) -> None:
    if len(columns) > MAX_COLUMNS:
        raise DatasetError(f"a file has at most {MAX_COLUMNS:,} columns")


def plain_name(heading: str) -> str:
    return heading.strip().lower()


def numbered_moves(columns: Iterable[str], gravity: bool) -> list[int]:
    """The columns of a table that has one for each move, under headings such as `move1`, `move2`."""
    word = "m|move|ply" if gravity else "move|ply"  # Without gravity, m1 is a cell.
    found = (re.fullmatch(rf"(?:{word})[ _]?([0-9]{{1,3}})", plain_name(column)) for column in columns)
    numbered = sorted((int(each[1]), index) for index, each in enumerate(found) if each)
    return [index for _, index in numbered] if len(numbered) > 1 else []


def counted_columns(columns: list[str]) -> list[int]:
    """Those that pandas heads 0, 1, 2, or R heads V1, V2, V3. A column of row names may come first."""
    names = [plain_name(column) for column in columns]
    first = int(names[:1] == [""])
    counts = range(len(names) - first)
    is_counted = names[first:] in ([str(n) for n in counts], [f"v{n + 1}" for n in counts])
    return [first + n for n in counts] if is_counted and len(counts) > 2 else []


def find_columns(columns: Iterable[str], *wanted: str) -> list[int]:
    """The columns with the wanted headings, in any case, in the order that they are wanted."""
    names = [plain_name(column) for column in columns]
    return [index for each in map(plain_name, wanted) for index, name in enumerate(names) if name == each]
