"""A data set as named columns and a stream of rows, whatever file it came from."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from inarow._io.nesting import MAX_NESTING, nests_deeper
from inarow.errors import InputError

MAX_ROW = 100_000
"""Characters in a line of a data set."""
MAX_COLUMNS = 2_000
TOO_LONG = f"a line holds at most {MAX_ROW:,} characters"
MOVES_NAMES = ("moves", "position")
BOARD_NAMES = ("board", "cells")

ABSENT: Any = ...
"""The value of a key that a JSON object lacks."""

_CHUNK_ROWS = 4096
_CHUNK_CHARACTERS = 4 << 20


class DatasetError(InputError):
    """A file that cannot be read as a data set, or can be read in more than one way."""


class Row(NamedTuple):
    number: int
    """Its line in the file, or its index in an array."""
    values: list[Any]
    """One for each column."""
    size: int
    """About how many characters it holds."""
    fault: str | None = None


@dataclass
class Dataset:
    columns: list[str]
    rows: Iterator[Row]
    unit: str = "line"
    """What a row's number counts."""

    def chunks(self) -> Iterator[list[Row]]:
        """The rows, in lists of bounded size."""
        chunk: list[Row] = []
        size = 0
        for row in self.rows:
            chunk.append(row)
            size += row.size + len(row.values)
            if len(chunk) == _CHUNK_ROWS or size > _CHUNK_CHARACTERS:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def sample(self) -> list[Row]:
        """The sound rows of the first chunk, which stays unread."""
        chunk = next(self.chunks(), [])
        self.rows = chain(chunk, self.rows)
        return [row for row in chunk if row.fault is None]


def plain_name(heading: str) -> str:
    return heading.strip().lower()


def find_column(columns: Iterable[str], *wanted: str) -> int | None:
    """The index of the first of the wanted headings, in any case."""
    names = [plain_name(column) for column in columns]
    return next((names.index(name) for name in map(plain_name, wanted) if name in names), None)


def parse_json(text: str) -> Any:
    """The value that the text spells, or a DatasetError."""
    if nests_deeper(text):
        raise DatasetError(f"JSON nests at most {MAX_NESTING} deep")
    try:
        return json.loads(text)
    except ValueError as error:
        raise DatasetError(f"this is not JSON: {getattr(error, 'msg', 'a number is too long')}") from None
