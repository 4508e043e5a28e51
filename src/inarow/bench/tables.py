"""A benchmark's results as a table."""

from collections.abc import Container, Sequence
from itertools import zip_longest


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
