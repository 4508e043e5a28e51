"""Numbers in a column of moves that are no moves: a spreadsheet's totals."""

import re
from collections.abc import Iterator

from inarow._datasets.rows import Row

_TOTAL = re.compile(r"\W*(grand |sub-?)?(totals?|sum|summe|gesamt|average|mean)\W*", re.IGNORECASE)
_LEAST_SUM = 100  # Smaller moves add up by chance.


def flag_totals(rows: Iterator[Row], column: int | None) -> Iterator[Row]:
    """Faults a row that is labelled a total, or that adds up the moves and looks unlike the rest."""
    total, count, last = 0, 0 if column is not None else -1, None
    for row in rows:
        label = row.values[0] if row.values and column != 0 else None
        named = isinstance(label, str) and not label.isdigit() and _TOTAL.fullmatch(label)
        adds_up = False
        if count >= 0 and column is not None and not row.fault:
            text = str(row.values[column]).strip().removesuffix(".0")
            if len(text) > 15:  # A sum of such numbers is rounded, and refused for that.
                count = -1
            elif text.isdecimal():
                adds_up = count > 1 and int(text) == total >= _LEAST_SUM
                total, count = total + int(text), count + 1
        if named or (adds_up and last and _kinds(row) != _kinds(last)):
            row = row._replace(fault="this row holds a total, and no position")
        elif adds_up:
            row = row._replace(doubt="these moves are also the sum of those above: is the row a total?")
        yield (last := row)


def _kinds(row: Row) -> list[tuple[bool, bool]]:
    texts = ["" if value is None else str(value).strip(" #-") for value in row.values]
    return [(text == "", text[:1].isdigit()) for text in texts]
