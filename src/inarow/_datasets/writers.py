"""The output formats. Each takes chunks of rows with their labels, and holds one chunk in memory."""

import gzip
import json
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from inarow._datasets.formats import library
from inarow._datasets.rows import ABSENT, Row, is_missing
from inarow._io.spreadsheets import csv_text
from inarow.batch.positions import Mask, Scores
from inarow.errors import OptionError
from inarow.native.bulk import ILLEGAL

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Headings:
    """The user's columns, and the names of the labels. No label has the name of a column."""

    columns: list[str]
    text_columns: Sequence[int]
    """Those whose digits are not numbers."""
    score: str
    moves: list[str]
    """Empty, unless each move is scored."""

    @property
    def scores(self) -> str:
        return f"{self.score}s"

    def unique_columns(self) -> list[str]:
        """For the formats that cannot repeat a name."""
        names: dict[str, None] = {}
        for name in self.columns:
            while name in names:
                name += "_"
            names[name] = None
        return list(names)


class Chunk(NamedTuple):
    rows: list[Row]
    labels: Scores
    """For each row, its score and then that of each move."""
    blank: Mask
    """The labels that a bad row or an illegal move lacks."""

    def label_lists(self) -> list[list[int | None]]:
        labels = self.labels.astype(object)
        labels[self.blank] = None
        return list(labels.tolist())


Writer = Callable[[IO[bytes], Headings, Iterable[Chunk]], None]


def writer_for(path: Path) -> Writer:
    """The format that the file's name asks for."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if name.endswith(".npz"):
        return _write_npz
    if name.endswith(".parquet"):
        library("pyarrow.parquet", "Parquet")
        return _write_parquet
    if suffix not in (".csv", ".tsv", ".jsonl", ".ndjson"):
        raise OptionError(
            f"{path.name} must end in .csv, .tsv or .jsonl, with or without .gz, or in .npz or .parquet"
        )

    def write(file: IO[bytes], headings: Headings, chunks: Iterable[Chunk]) -> None:
        packed = gzip.GzipFile("", "wb", 6, file, mtime=0) if name.endswith(".gz") else nullcontext(file)
        if suffix in (".csv", ".tsv"):
            texts = _csv_texts(headings, chunks, "," if suffix == ".csv" else "\t")
        else:
            texts = _json_texts(headings, chunks)
        with packed as stream:
            for text in texts:
                stream.write(text.encode(errors="backslashreplace"))

    return write


_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _text(value: Any) -> str:
    """Dates and the like, which Parquet can hold, are their text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | int | float | list | dict):
        return _encode(value)
    return "" if is_missing(value) else str(value)


def _csv_texts(headings: Headings, chunks: Iterable[Chunk], delimiter: str) -> Iterator[str]:
    def table(rows: Iterable[Iterable[object]]) -> str:
        return csv_text(rows, delimiter, "\r\n") + "\r\n"

    by_move = [f"{headings.score}_{move}" for move in headings.moves]
    yield table([[*headings.columns, headings.score, *by_move]])
    for chunk in chunks:
        pairs = zip(chunk.rows, chunk.label_lists(), strict=True)
        yield table([*map(_text, row.values), *labels] for row, labels in pairs)


def _json_texts(headings: Headings, chunks: Iterable[Chunk]) -> Iterator[str]:
    names = headings.unique_columns()

    def line(row: Row, labels: list[int | None]) -> str:
        record = {name: value for name, value in zip(names, row.values, strict=True) if value is not ABSENT}
        record[headings.score] = labels[0]
        if headings.moves:
            record[headings.scores] = labels[1:]
        return _encode(record) + "\n"

    for chunk in chunks:
        yield "".join(map(line, chunk.rows, chunk.label_lists()))


Parts = Callable[[], Iterator[Any]]


@contextmanager
def _by_column(headings: Headings, chunks: Iterable[Chunk]) -> Iterator[dict[str, Parts]]:
    """Each column's chunks. Its type depends on them all, so they wait in a temporary file."""
    names = [*headings.unique_columns(), headings.score, *[headings.scores] * bool(headings.moves)]
    with TemporaryFile() as spool:
        offsets: list[list[int]] = [[] for _ in names]
        for chunk in chunks:
            labels = np.where(chunk.blank, ILLEGAL, chunk.labels).astype(np.int16)
            parts = *zip(*(row.values for row in chunk.rows), strict=True), labels[:, 0], labels[:, 1:]
            for starts, part in zip(offsets, parts, strict=False):
                starts.append(spool.tell())
                pickle.dump(part, spool)

        def parts_at(starts: list[int]) -> Iterator[Any]:
            for start in starts:
                spool.seek(start)
                yield pickle.load(spool)

        yield {name: partial(parts_at, starts) for name, starts in zip(names, offsets, strict=True)}


def _write_parquet(file: IO[bytes], headings: Headings, chunks: Iterable[Chunk]) -> None:
    arrow = library("pyarrow", "Parquet")

    def as_text(values: Any) -> Any:
        return arrow.array([None if is_missing(value) else _text(value) for value in values], "string")

    def as_numbers(values: Any) -> Any:
        if isinstance(values, np.ndarray):
            flat = arrow.array(values.ravel(), mask=values.ravel() == ILLEGAL)
            return flat if values.ndim == 1 else arrow.FixedSizeListArray.from_arrays(flat, values.shape[1])
        if all(isinstance(value, str) for value in values):
            return arrow.array(_numbers(values))
        return arrow.array([None if value is ABSENT else value for value in values])

    def typed(parts: Parts, is_text: bool) -> tuple[Callable[[Any], Any], Any]:
        with suppress(ValueError, OverflowError, arrow.ArrowException):
            schemas = [] if is_text else [arrow.schema({"": as_numbers(part).type}) for part in parts()]
            kind = arrow.unify_schemas(schemas, promote_options="permissive")[0].type
            return lambda part: as_numbers(part).cast(kind, safe=False), kind
        return as_text, arrow.string()

    with _by_column(headings, chunks) as columns:
        types = [typed(parts, at in headings.text_columns) for at, parts in enumerate(columns.values())]
        schema = arrow.schema(zip(columns, [kind for _, kind in types], strict=True))
        with library("pyarrow.parquet", "Parquet").ParquetWriter(file, schema) as writer:
            for parts in zip(*(parts() for parts in columns.values()), strict=True):
                arrays = [convert(part) for (convert, _), part in zip(types, parts, strict=True)]
                writer.write_batch(arrow.record_batch(arrays, schema=schema))


def _write_npz(file: IO[bytes], headings: Headings, chunks: Iterable[Chunk]) -> None:
    with (
        _by_column(headings, chunks) as columns,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for at, (name, parts) in enumerate(columns.items()):
            with archive.open(name.replace("\0", " ") + ".npy", "w", force_zip64=True) as member:
                _write_column(member, parts, at in headings.text_columns)


def _write_column(file: IO[bytes], parts: Parts, is_text: bool) -> None:
    """An array of numbers if all the values are numbers, or lists of them in one shape. Otherwise text."""
    convert = _texts if is_text else _numbers
    try:
        shapes = [(array.dtype, array.shape) for array in map(convert, parts())]
        if len({shape[1:] for _, shape in shapes}) > 1:
            raise ValueError("the shapes differ")
    except ValueError:
        return _write_column(file, parts, True)
    dtype = np.result_type(*{dtype for dtype, _ in shapes} or [np.int16])
    shape = sum(shape[0] for _, shape in shapes), *(shapes[0][1][1:] if shapes else ())
    np.lib.format.write_array_header_1_0(file, {"descr": dtype.str, "fortran_order": False, "shape": shape})
    for part in parts():
        file.write(convert(part).astype(dtype).tobytes())


def _texts(values: Sequence[Any]) -> NDArray[Any]:
    return np.array([_text(value) for value in values])


def _numbers(values: Sequence[Any]) -> NDArray[Any]:
    if not isinstance(values, np.ndarray) and all(isinstance(value, str) for value in values):
        numbers = {text: json.loads(text) for text in set(values) if _NUMBER.fullmatch(text)}
        values = [numbers.get(text) for text in values]
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError("these are not all numbers")
    return array
