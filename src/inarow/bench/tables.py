"""A benchmark's results as a table, as JSON and as CSV."""

import json
from collections.abc import Container, Mapping, Sequence
from itertools import zip_longest

from inarow._io.spreadsheets import csv_text


def aligned(rows: Sequence[Sequence[str]], left: Container[int] = ()) -> str:
    """Columns are set to the right, except those numbered in `left`. Rows may be short."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[index]) if index in left else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in rows
    )


def record_line(record: Mapping[str, object], format: str, first: bool) -> str:
    """A JSON object or a CSV row. The first row comes with the header."""
    if format == "json":
        return json.dumps(record)
    return csv_text([record.keys()] * first + [record.values()])
