"""Opening a data set. Its content tells its format, so its name does not matter."""

import gzip
import math
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow._datasets.positionfile import BadLine, read_positions
from inarow._datasets.rows import (
    ABSENT,
    MAX_COLUMNS,
    MAX_ROW,
    TOO_LONG,
    Dataset,
    DatasetError,
    Row,
    parse_json,
)
from inarow._datasets.tables import read_table
from inarow._io.text import Line, open_binary, read_lines
from inarow.game import Game

_HEAD_LINES = 50
_ARRAY_SLICE = 4096
_JSON_START = re.compile(r'\s*(\{\s*("|}|$)|\[\s*([-0-9"\[{]|$))')


@contextmanager
def as_regular_file(name: str) -> Iterator[Path]:
    """The file, or a copy of what comes down a pipe: a data set is read more than once."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    with open_binary(name) as stream, NamedTemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield Path(copy.name)


class Source:
    """A data set's file. `share` is how much of it has been read, from 0 to 1."""

    def __init__(self, path: Path) -> None:
        self.share = 0.0
        self._path = path
        with path.open("rb") as file:
            self._magic = file.read(6)

    def read(self, game: Game, base: int, column: str | None) -> Dataset:
        if self._magic == b"\x93NUMPY":
            return self._read_array()
        head = list(islice((line for line in self._lines() if line.text.strip()), _HEAD_LINES))
        if any("\0" in line.text or line.text.startswith(("PK\x03\x04", "PAR1")) for line in head[:2]):
            raise DatasetError("this is not text, gzipped text or .npy: save it as CSV, JSON Lines or .npy")
        if any(_JSON_START.match(line.text) for line in islice(filter(_is_content, head), 2)):
            return self._read_json()
        return read_table(head, self._lines(), game, column) or self._read_move_list(game, base)

    def _lines(self) -> Iterator[Line]:
        size, self.share = self._path.stat().st_size, 0.0
        with self._path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if self._magic.startswith(b"\x1f\x8b") else file
            try:
                for line in read_lines(stream, MAX_ROW):
                    if line.number % 256 == 0:
                        self.share = file.tell() / size
                    yield line
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise DatasetError(f"the gzip file is damaged or cut short: {error}") from None
        self.share = 1.0

    def _read_array(self) -> Dataset:
        def mapped() -> NDArray[Any]:
            try:
                array: NDArray[Any] = np.load(self._path, mmap_mode="r")
            except Exception as error:  # A damaged header fails in many ways.
                raise DatasetError(f"NumPy cannot map this array: {str(error)[:200]}") from None
            return array

        def rows() -> Iterator[Row]:
            for start in range(0, shape[0], _ARRAY_SLICE):
                self.share = min((start + _ARRAY_SLICE) / shape[0], 1.0)
                # Mapped afresh each time, so that the pages already read leave memory.
                part = mapped()[start : start + _ARRAY_SLICE]
                for index, value in enumerate((part.astype(str) if kind == "S" else part).tolist(), start):
                    yield Row(index, [value], size)

        shape, kind = mapped().shape, mapped().dtype.kind
        size = math.prod(shape[1:]) * mapped().itemsize
        if (
            not (len(shape) == 1 if kind in "SU" else kind in "iuf" and len(shape) in (2, 3))
            or size > MAX_ROW
        ):
            raise DatasetError(
                "an array holds boards, in shape (n, height, width) or (n, cells), or n move strings; "
                f"this one is {str(mapped().dtype)[:40]} in shape {shape}"
            )
        return Dataset(["moves" if kind in "SU" else "board"], rows(), unit="row")

    def _read_json(self) -> Dataset:
        keys: dict[str, Any] = {}
        for _, record, _ in _records(self._lines()):
            keys.update(record)
            if len(keys) > MAX_COLUMNS:
                raise DatasetError(f"a data set has at most {MAX_COLUMNS:,} columns")
        if not keys:
            raise DatasetError("no line is a JSON object or a board: JSON Lines has a whole row on each line")
        rows = (
            Row(line.number, [record.get(key, ABSENT) for key in keys], len(line.text), fault)
            for line, record, fault in _records(self._lines())
        )
        return Dataset(list(keys), rows)

    def _read_move_list(self, game: Game, base: int) -> Dataset:
        def rows(width: int) -> Iterator[Row]:
            last = Line(0, "")

            def lines() -> Iterator[Line]:
                nonlocal last
                for line in self._lines():
                    yield (last := line)

            for found in read_positions(lines(), game, base=base):
                if isinstance(found, BadLine):
                    yield Row(found.number, [last.text, ABSENT][:width], len(last.text), str(found.error))
                    continue
                known = ABSENT if found.known is None else found.known
                yield Row(found.number, [found.moves, known][:width], len(found.moves))

        bare = all(line.text.isalnum() for line in filter(_is_content, self._lines()))  # a quick test
        scored = not bare and any(row.values[1] is not ABSENT for row in rows(2))
        return Dataset(["moves", "known"][: 1 + scored], rows(1 + scored))


def _is_content(line: Line) -> bool:
    return line.text.lstrip()[:1] not in ("", "#")


def _records(lines: Iterator[Line]) -> Iterator[tuple[Line, dict[str, Any], str | None]]:
    """Each line's object, or else why it has none. A bare list is a board."""
    for line in filter(_is_content, lines):
        try:
            record = _parse(line)
        except ValueError as error:
            yield line, {}, str(error)
        else:
            yield line, record, None


def _parse(line: Line) -> dict[str, Any]:
    if line.too_long:
        raise ValueError(TOO_LONG)
    value = parse_json(line.text)
    if not isinstance(value, dict | list):
        raise ValueError("a row is a JSON object, or a board as a list")
    return value if isinstance(value, dict) else {"board": value}
