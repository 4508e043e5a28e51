"""The one writer of CSV and TSV, under which text never becomes a spreadsheet's formula."""

import csv
import re
from collections.abc import Iterable
from types import SimpleNamespace

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_HARMLESS = re.compile(r"[+-]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?%?)?")


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",", newline: str = "\n") -> str:
    """The rows, without a final newline. Text that would run as a formula gets a `'` in front."""
    return newline.join(csv_lines((map(_inert, row) for row in rows), delimiter))


def csv_lines(rows: Iterable[Iterable[object]], delimiter: str = ",") -> list[str]:
    """Each row with its cells as they are, so not for a file that a user will open."""
    lines: list[str] = []
    # With any other line end, older Pythons leave a carriage return in a cell unquoted.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(rows)
    return [line.removesuffix("\r\n") for line in lines]


def _inert(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return value if _HARMLESS.fullmatch(value.strip(" ")) else f"'{value}"
    return value
