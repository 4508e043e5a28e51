"""CSV and its relatives: finding the delimiter and the headings, and reading the rows under them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from inarow._datasets.cells import is_code, named_cells
from inarow._datasets.rows import (
    BOARD_NAMES,
    MAX_COLUMNS,
    MOVES_NAMES,
    TOO_LONG,
    Dataset,
    DatasetError,
    Row,
    find_column,
    plain_name,
)
from inarow._io.text import Line
from inarow.game import Game

_DELIMITERS = "\t;,| "


def read_table(head: list[Line], lines: Iterator[Line], game: Game, column: str | None) -> Dataset | None:
    """The table whose first lines are `head`, or None for a plain list of positions.

    Whatever stands above the headings is a title.
    """
    readings = [(mark, [row for row in _split(head, mark) if row.fault is None]) for mark in _DELIMITERS]
    readings.sort(key=lambda reading: (reading[0] == " ", -_usual_width(reading[1])))
    wanted = [*MOVES_NAMES, *BOARD_NAMES, *filter(None, [column])]
    for mark, rows in readings:
        width = _usual_width(rows)
        for row in rows:
            # The words of a title or a comment are not headings.
            if mark == " " and (len(row.values) != width or row.values[0].startswith("#")):
                continue
            if find_column(row.values, *wanted) is not None or named_cells(game, row.values):
                return _table(lines, mark, row, headed=True)
    for mark, rows in readings:
        width = _usual_width(rows)
        full = [row for row in rows if len(row.values) == width]
        data = [row for row in full if sum(map(is_code, row.values)) >= game.cells and _filled(row) > 1]
        if 2 * len(data) >= max(len(full), 1):
            above = [row for row in full if row.number < data[0].number and 2 * _filled(row) > width]
            # Headings that number the columns hold a few codes, and a damaged row holds mostly codes.
            most = max(4, width - game.cells + 3)
            headings = [row for row in above if sum(map(is_code, row.values)) <= most]
            return _table(lines, mark, (headings or above or data)[0], headed=bool(headings))
    mark, rows = readings[0]
    full = [row for row in rows if len(row.values) == _usual_width(rows) > 1]
    if full and (column or any(map(_is_word, full[0].values))):
        return _table(lines, mark, full[0], headed=all(map(_is_word, filter(None, full[0].values))))
    return None


def _is_word(text: str) -> bool:
    """Could this be a heading or a label, and not moves or a score?"""
    name = plain_name(text)
    return name != "start" and any(letter in name for letter in "_opqrstuvwxyz") and not name.startswith("#")


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.values) for row in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 0


def _filled(row: Row) -> int:
    return sum(1 for value in row.values if value.strip())


def _table(lines: Iterator[Line], mark: str, first: Row, *, headed: bool) -> Dataset:
    width = len(first.values)
    if width > MAX_COLUMNS:
        raise DatasetError(f"a data set has at most {MAX_COLUMNS:,} columns")

    def rows() -> Iterator[Row]:
        for row in _split(dropwhile(lambda line: line.number < first.number, lines), mark):
            values = row.values
            if headed and values == first.values:  # Files that were joined repeat their headings.
                continue
            if len(values) == 1 and values[0].lstrip().startswith("# "):
                continue
            if len(values) != width:
                fault = f"the row has {len(values)} cells, and the table {width} columns"
                spills = "".join(values[width:]).strip()
                values = (values + [""] * width)[:width]
                row = row._replace(values=values, fault=row.fault or (fault if spills else None))
            yield row

    columns = first.values if headed else [f"column{number}" for number in range(1, width + 1)]
    return Dataset(columns, rows())


def _split(lines: Iterable[Line], mark: str) -> Iterator[Row]:
    """The rows that are not empty. One in quotes may span lines."""
    spanned: list[Line] = []

    def texts() -> Iterator[str]:
        for line in lines:
            spanned.append(line)
            yield (line.text.strip() if mark == " " else line.text) + "\n"

    reader = csv.reader(texts(), delimiter=mark, skipinitialspace=True, strict=True)
    while True:
        try:
            values = next(reader, None)
        except csv.Error:  # The quotes do not pair up, so they are just text.
            found = [(line, line.text.split(mark)) for line in spanned]
        else:
            if values is None:
                return
            found = [(spanned[0], values)]
        for line, values in found:
            if text := "".join(values).strip():
                yield Row(line.number, values, len(text), TOO_LONG if line.too_long else None)
        spanned.clear()
