"""The formats that are not tables of text: JSON, NumPy's, Parquet and Excel's."""

import json
import math
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from inarow._datasets.cells import parse_json
from inarow._datasets.rows import (
    ABSENT,
    BOARD_NAMES,
    CHUNK_ROWS,
    MAX_ROW,
    TOO_LONG,
    Dataset,
    DatasetError,
    Row,
    check_width,
    find_columns,
)
from inarow._io.nesting import nests_deeper
from inarow._io.spreadsheets import csv_lines
from inarow._io.text import TextLine
from inarow.errors import InputError, brief
from inarow.game import Game

_GAP = re.compile(r"[\s,]*")
# A sheet's format for numbers: any zeros in quotes, then the digits, of which each 0 is always shown.
_ZEROS = re.compile(r'((?:"0+"|\\0)*)([0#,]*|General)(\.[0#]*)?')
_DECORATION = re.compile(r'\[[^]]*]|_.|\\?[ -]|"[ -]"')


def library(name: str, task: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise DatasetError(
            f"{task} needs {name.split('.')[0]}: install inarow with its `tables` extra"
        ) from None


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged file fails in many ways.
        raise DatasetError(f"cannot read this as {kind}: {brief(str(error), 200)}") from None


def json_lines(lines: Iterable[TextLine]) -> Iterator[Row]:
    """A row for each line, which holds its one JSON value."""
    for number, text, too_long, _ in lines:
        if text.lstrip()[:1] not in ("", "#"):
            try:
                yield Row(number, [], 0, TOO_LONG) if too_long else Row(number, [parse_json(text)], len(text))
            except DatasetError as error:
                yield Row(number, [], 0, str(error))


def json_values(texts: Iterator[str]) -> Iterator[Row]:
    """The items of an array, or objects that follow each other, however they are laid out in lines."""
    decoder, text, at, number, inside = json.JSONDecoder(), "", 0, 0, False
    while True:
        while len(text) - at <= MAX_ROW and (more := next(texts, None)) is not None:
            text, at = text[at:] + more.lstrip("\ufeff"), 0
        at = _GAP.match(text, at).end()  # type: ignore[union-attr]
        if at == len(text) and not inside:
            return
        if text.startswith("]" if inside else "[", at):
            inside, at = not inside, at + 1
            continue
        number += 1
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large")
            raise DatasetError(
                f"record {number} is not JSON of at most {MAX_ROW:,} characters: {cause}"
            ) from None
        fault = "it is nested too deeply" if nests_deeper(text[at:end]) else None
        yield Row(number, [value], end - at, fault)
        at = end


def json_table(head: list[Row], rest: Iterator[Row], unit: str) -> Dataset:
    """A key joins the columns when it first appears. Bare text is moves, and a bare list is a board."""
    columns = list(dict.fromkeys(key for row in head for key in _fields(row))) or ["moves"]
    seen = set(columns)

    def spread(row: Row) -> Row:
        fields = _fields(row)
        if not fields.keys() <= seen:
            columns.extend(key for key in fields if key not in seen)
            seen.update(fields)
            check_width(columns)
        return Row(row.number, [fields.get(key, ABSENT) for key in columns], row.size, row.fault)

    return Dataset(columns, map(spread, chain(head, rest)), map(spread, head), unit, may_grow=True)


def _fields(row: Row) -> dict[str, Any]:
    value = {} if row.fault else row.values[0]
    return value if isinstance(value, dict) else {"board" if isinstance(value, list) else "moves": value}


def numpy_table(paths: dict[str, Path], game: Game) -> Dataset:
    """A column for each array of the usual length. One alone holds the positions, whatever its name."""

    def saved(name: str) -> Any:
        with _reading(
            "NumPy arrays of numbers or text, which it cannot map if they are objects or cut short"
        ):
            return np.load(paths[name], mmap_mode="r")

    def mapped(name: str) -> Any:
        return saved(name)[np.newaxis] if one_board else saved(name)

    def rows() -> Iterator[Row]:
        for start in range(0, length, CHUNK_ROWS):
            # Mapped afresh each time, so that the pages already read leave memory.
            parts = [np.array(mapped(name)[start : start + CHUNK_ROWS]) for name in names]
            with _reading("text"):
                columns = [(part.astype(str) if part.dtype.kind == "S" else part).tolist() for part in parts]
            for index, values in enumerate(zip(*columns, strict=True), start):
                yield Row(index, list(values), size)

    boards = [name for name in paths if len(paths) == 1 or find_columns([name], *BOARD_NAMES)]
    one_board = any(
        saved(name).shape in ((game.height, game.width), (game.cells,)) and saved(name).dtype.kind in "iuf"
        for name in boards
    )
    lengths = Counter(mapped(name).shape[:1] for name in paths if mapped(name).ndim)
    (length,) = max(lengths, key=lambda each: (lengths[each], each), default=(0,))
    names = [name for name in paths if mapped(name).shape[:1] == (length,)]
    size = sum(math.prod(mapped(name).shape[1:]) * mapped(name).itemsize for name in names)
    columns = names
    if len(names) == 1:
        kind, shape = mapped(names[0]).dtype.kind, mapped(names[0]).shape
        is_moves, is_boards = kind in "SU" and len(shape) == 1, kind in "iuf" and 1 < len(shape) < 4
        columns = ["moves"] if is_moves else ["board"] if is_boards else []
    if not columns or size > MAX_ROW:
        raise DatasetError(
            "an array holds boards, in shape (n, height, width) or (n, cells), or n move strings"
        )
    return Dataset(columns, rows(), unit="row", length=length)


def unpack_arrays(path: Path, folder: Path) -> dict[str, Path] | None:
    """The arrays of an .npz file, each in a file of its own. None for an archive that is a workbook."""
    with _reading("an .npz or .xlsx file: save it as CSV"), ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return None
        if not all(name.endswith(".npy") for name in archive.namelist()):
            raise DatasetError("this archive is neither .npz nor .xlsx: unpack it, or save it as CSV")
        paths = {name[:-4]: folder / str(number) for number, name in enumerate(archive.namelist())}
        for name, target in paths.items():
            with archive.open(f"{name}.npy") as member, target.open("wb") as file:
                shutil.copyfileobj(member, file)
        return paths


def parquet_table(path: Path) -> Dataset:
    def rows() -> Iterator[Row]:
        number = 0
        with _reading("Parquet"), closing(file):
            for batch in file.iter_batches(CHUNK_ROWS, use_threads=False):
                size = batch.nbytes // max(len(batch), 1)
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield Row(number, list(values), size)
                    number += 1

    with _reading("Parquet"):
        file = library("pyarrow.parquet", "Parquet").ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)
    return Dataset(file.schema_arrow.names, rows(), unit="row", length=file.metadata.num_rows)


def sheet_texts(path: Path, name: str | None, is_wanted: Callable[[list[str]], bool]) -> Iterator[str]:
    """A worksheet as CSV, a row at a time: the named one, or the only one with a wanted row."""

    load = library("openpyxl", "An .xlsx file").load_workbook
    with (
        _reading("an .xlsx file"),
        path.open("rb") as file,
        closing(load(file, True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        sheets = {each.title: each for each in book.worksheets if any(any(row) for row in each.values)}
        tops = {title: list(islice(_shown_rows(sheet), 50)) for title, sheet in sheets.items()}
        if name is None:
            wanted = [title for title, rows in tops.items() if any(map(is_wanted, rows))]
            name = wanted[0] if len(wanted) == 1 else None
        if name not in sheets and (name is not None or len(sheets) > 1):
            raise DatasetError(
                f"say which sheet holds the positions with --sheet: {brief(list(sheets), 200)}"
            )
        for title in [name] if name else sheets:
            # A sheet stores no empty cells at the end of a row, but its table has them.
            width = max(map(len, tops[title]))
            for row in _shown_rows(sheets[title]):
                yield csv_lines([row + [""] * (width - len(row))])[0] + "\n"


def _shown_rows(sheet: Any) -> Iterator[list[str]]:
    return ([_shown(cell) for cell in row] for row in sheet.rows)


def _shown(cell: Any) -> str:
    """A cell as text. A whole number has the leading zeros that its format shows."""
    value = cell.value
    if not isinstance(value, int | float) or isinstance(value, bool) or not math.isfinite(value):
        return "" if value is None else str(value)
    if abs(value) >= 1e15 or value % 1:  # 15 digits are all it keeps.
        return str(float(value))
    found = _ZEROS.fullmatch(_DECORATION.sub("", cell.number_format.partition(";")[0]))
    if not found or value < 0:
        return str(int(value))
    return re.sub("[^0]", "", found[1]) + str(int(value)).zfill(found[2].count("0"))
