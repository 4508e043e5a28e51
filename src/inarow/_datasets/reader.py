"""The one reader of position files. A file's content tells its format, so its name does not matter."""

import gzip
import io
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from inarow._datasets import formats
from inarow._datasets.cells import is_board
from inarow._datasets.columns import find_layout
from inarow._datasets.drawings import drawn_row
from inarow._datasets.layouts import Moves
from inarow._datasets.moves import best_score, score_in
from inarow._datasets.rows import (
    BOARD_NAMES,
    CHUNK_CHARACTERS,
    CHUNK_ROWS,
    MAX_ROW,
    MOVES_NAMES,
    Dataset,
    DatasetError,
    Hints,
    find_columns,
    is_missing,
)
from inarow._datasets.tables import HEAD_LINES, TextReader
from inarow._datasets.totals import flag_totals
from inarow._io.pipes import is_regular_file
from inarow._io.text import TextLine, decode, open_binary, split_lines
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.native import Board

_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')
_COMMENTS = re.compile(r"\A(\s*+(#|//).*+\n)*+\s*")
_JSON_ARRAY = re.compile(r'\{\s*\n|\[\s*[\[{"\]\n]')


@dataclass(frozen=True, slots=True)
class Position:
    number: int
    """Its line in the file, or its row in an array."""
    moves: str
    """One word: the moves in the writer's own notation, or else the rows of the board between slashes."""
    board: Board
    known: int | None = None
    doubt: str | None = None
    """A note for the user, if the row could have meant something else."""
    bounds: tuple[int | None, ...] = (None, None)
    """The least and the most that its score is known to be, as in exported evidence."""


@dataclass(frozen=True, slots=True)
class BadRow:
    number: int
    error: InputError


class Reader:
    """A file, or standard input for `-`, in a `with` block. Rows of a pipe come as soon as they arrive.

    `scored` says that known scores are expected, and None that they are of no use. With `largest` they are
    search values up to that size.
    """

    def __init__(
        self,
        name: str | io.BytesIO,
        game: Game,
        hints: Hints,
        *,
        scored: bool | None = False,
        largest: int = 0,
    ) -> None:
        self._name, self._game, self._hints, self._scored, self._largest = name, game, hints, scored, largest
        self._text_reader = TextReader(game, hints, scored, largest)
        self._cleanup = ExitStack()

    def __enter__(self) -> "Reader":
        with ExitStack() as self._cleanup:
            self.stream = self._cleanup.enter_context(open_binary(self._name))
            self.table = self._open()
            self.layout = find_layout(self._game, self.table, self._hints)
            if not self.table.is_list:
                column = self.layout.column if isinstance(self.layout, Moves) else None
                self.table.rows = flag_totals(self.table.rows, column)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def share(self) -> float:
        """How much of a regular file has been read."""
        return self.stream.tell() / max(Path(str(self._name)).stat().st_size, 1)

    def positions(self) -> Iterator[Position | BadRow]:
        """Each row's position, or why it has none."""
        label = "value" if self._largest else "score"
        known = find_columns(self.table.columns, f"inarow_{label}", label, "known", "score")[:1]
        ends = [find_columns(self.table.columns, end) if self._scored else [] for end in ("lower", "upper")]
        for row in self.table.rows:
            try:
                if row.fault:
                    raise DatasetError(row.fault)
                score = (
                    self._known(row.values[known[0]])
                    if known and (self._scored or self.table.is_list)
                    else None
                )
                bounds = tuple(self._known(row.values[end[0]]) if end else None for end in ends)
                yield Position(row.number, *self.layout.position(row), score, row.doubt, bounds)
            except InputError as error:
                yield BadRow(row.number, error)

    def _known(self, value: object) -> int | None:
        score = score_in(value)
        if is_missing(value) or not str(value).strip():
            return None
        if score is None or abs(score) > (self._largest or best_score(self._game)):
            raise DatasetError(f"the known score {brief(value)} is not one that {self._game} can have")
        return score

    def _open(self) -> Dataset:
        start = self.stream.read1(1 << 16)
        if not start.startswith((b"\x93NUMPY", b"PK\x03\x04", b"PAR1")):
            return self._text(self._texts(start))
        folder = Path(self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        path = folder / "input"
        if isinstance(self._name, str) and self._name != "-" and is_regular_file(self.stream):
            path = Path(self._name)
        if not path.exists():  # These formats are read from their end.
            with path.open("wb") as copy:
                shutil.copyfileobj(_Rejoined(start, self.stream), copy)
        if start.startswith(b"PAR1"):
            return formats.parquet_table(path)
        arrays = formats.unpack_arrays(path, folder) if start.startswith(b"PK") else {"": path}
        if arrays is None:
            return self._text(
                formats.sheet_texts(path, self._hints.sheet, self._may_be_positions), whole=True
            )
        return formats.numpy_table(arrays, self._game)

    def _may_be_positions(self, cells: list[str]) -> bool:
        named = find_columns(cells, *MOVES_NAMES, *BOARD_NAMES, self._hints.column or "moves")
        return bool(named) or self._text_reader.has_position(TextLine(0, "\t".join(cells)))

    def _texts(self, start: bytes) -> Iterator[str]:
        stream = _Rejoined(start, self.stream)
        try:
            for text in decode(gzip.GzipFile(fileobj=stream) if start.startswith(b"\x1f\x8b") else stream):
                if "\0" in text:
                    raise DatasetError(
                        "this is not a text file, nor a format that inarow knows, or it is UTF-16 or UTF-32 "
                        "without a byte-order mark: save it as CSV in UTF-8"
                    )
                yield text
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise DatasetError(f"the gzip file is damaged or cut short: {error}") from None

    def _text(self, texts: Iterator[str], whole: bool = False) -> Dataset:
        first = start = ""
        for text in texts:
            first += text
            if (start := _COMMENTS.sub("", first.lstrip("\ufeff"))) or len(first) > MAX_ROW:
                break
        # An array of records may be all on one line, so it is not read by lines.
        line = start.partition("\n")[0]
        if _JSON_ARRAY.match(start) and not is_board(self._game, line) and not drawn_row(self._game, line):
            records = formats.json_values(chain([start], texts))
            return formats.json_table(list(islice(records, 500)), records, "record")

        reader, lines = self._text_reader, split_lines(chain([first], texts), MAX_ROW)
        head = _head(lines, None if whole or is_regular_file(self.stream) else reader.has_position)
        content = (line.text for line in head if line.text.lstrip()[:1] not in ("", "#"))
        if any(_is_json_row(self._game, text) for text in islice(content, 2)):
            return formats.json_table(list(formats.json_lines(head)), formats.json_lines(lines), "line")
        return reader.table(head, lines)


def _is_json_row(game: Game, text: str) -> bool:
    return bool(_JSON_OBJECT.match(text)) or (
        text.lstrip()[0] == "[" and "," in text and is_board(game, text)
    )


def _head(lines: Iterator[TextLine], has_position: Callable[[TextLine], bool] | None) -> list[TextLine]:
    """The lines to judge by. A pipe, which has the test, gives those that came with its first row."""
    head, size, ready = [], 0, False
    for line in lines:
        head.append(line)
        size += len(line.text)
        if has_position and not ready:
            ready = len(head) >= HEAD_LINES or bool(_JSON_OBJECT.match(line.text)) or has_position(line)
        if len(head) >= CHUNK_ROWS or size > CHUNK_CHARACTERS or (ready and not line.more):
            break
    return head


class _Rejoined(io.RawIOBase):
    """A stream, with the bytes that were taken from its start."""

    def __init__(self, start: bytes, rest: io.BufferedIOBase) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def read(self, size: int = -1) -> bytes:
        return self._start.read(size) or self._rest.read1(size)
