"""Text as rows: a table with its delimiter and its headings, or else a list with a position on each line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._datasets.cells import is_board, is_code, named_cells
from inarow._datasets.drawings import are_drawings, drawn_boards
from inarow._datasets.moves import (
    PADDING,
    SPREADSHEET_ERROR,
    best_score,
    is_fraction,
    is_moves,
    joined_moves,
    only_moves,
    plain,
    score_in,
    split_line,
)
from inarow._datasets.rows import (
    ABSENT,
    BOARD_NAMES,
    MOVES_NAMES,
    TOO_LONG,
    Dataset,
    Hints,
    Row,
    counted_columns,
    find_columns,
    numbered_moves,
)
from inarow._io.text import TextLine
from inarow.errors import InputError
from inarow.game import Game

HEAD_LINES = 50
"""The headings lie within this many lines that are not empty."""

_DELIMITERS = "\t;,| "
_COMMENT = re.compile(r"\s*(#\s+[^\W\d]|#+\s*$|sep=.$)")


class TextReader:
    """`scored` says that lines end in known scores, and `largest` is the largest that one can be.

    With None for `scored` no scores are expected, so `4,4` is two moves unless other lines have scores.
    """

    def __init__(self, game: Game, hints: Hints, scored: bool | None, largest: int) -> None:
        self._game, self._hints, self._scored = game, hints, scored
        self._best, self._largest = best_score(game), largest or best_score(game)

    def has_position(self, line: TextLine) -> bool:
        """Is the line a row of data, in some reading? A pipe's writer may be waiting for its answer."""
        cells = [line.text, *re.split(r"[\t;,|]", line.text), *line.text.split()[-1:]]
        return not _is_comment(line.text) and (
            line.too_long
            or self._is_listed(line)
            or any(self._is_position(cell) for cell in cells)
            or sum(map(is_code, re.split(r"[\s;,|]", line.text))) >= self._game.cells
        )

    def table(self, head: list[TextLine], rest: Iterator[TextLine]) -> Dataset:
        """Judges by the lines that have arrived. Whatever stands above the headings is a title."""
        top = [line for line in head if line.text.strip() and not line.too_long][:HEAD_LINES]
        readings = [(mark, [row for row in _split(top, mark) if not row.fault]) for mark in _DELIMITERS]
        readings.sort(key=lambda reading: (reading[0] == " ", -_usual_width(reading[1])))
        found = self._headings(top, readings)
        lines, base = chain(head, rest), self._hints.base
        if (not found or len(found[1].values) == 1) and are_drawings(self._game, top, base):
            rows, sample = (drawn_boards(self._game, each, base) for each in (lines, head))
            return Dataset(["position"], rows, sample)
        found = found or self._cell_columns(readings) or self._move_columns(*readings[0])
        found = found or self._unnamed(top, *readings[0])
        if found is None:
            flush = [line for line in top if line.text[0] not in " \t,;"]
            with_score = [row for row in self._list(flush) if row.values[1] is not ABSENT]
            texts = {line.number: plain(line.text).partition("#")[0].rstrip(" \t,;") for line in flush}
            sure = any(not only_moves(self._game, texts[row.number], base) for row in with_score)
            rows, sample = (
                self._list(each, sure, bool(self._scored or with_score)) for each in (lines, head)
            )
            return Dataset(["moves", "known"], rows, sample, is_list=True)
        _, first, headed = found
        columns = first.values if headed else [f"column{n}" for n in range(1, len(first.values) + 1)]
        return Dataset(columns, self._rows(lines, *found), self._rows(head, *found))

    def _is_position(self, cell: str) -> bool:
        return is_moves(self._game, cell, self._hints.base) or is_board(self._game, cell)

    def _is_possible(self, known: int) -> bool:
        if self._scored or known <= self._best:
            return abs(known) <= self._largest
        # A search value can be large, but one that nobody asked for may as well be moves.
        return (
            known <= self._largest and not 100 <= known <= MAX_ESTIMATE and not self._is_position(str(known))
        )

    def _is_listed(self, line: TextLine) -> bool:
        row = next(self._list([line]), None)
        return row is not None and not row.fault and is_moves(self._game, row.values[0], self._hints.base)

    def _headings(
        self, top: list[TextLine], readings: list[tuple[str, list[Row]]]
    ) -> tuple[str, Row, bool] | None:
        wanted = [*MOVES_NAMES, *BOARD_NAMES, *filter(None, [self._hints.column])]
        if (self._hints.column or "").isdigit():
            wanted.pop()
        for mark, rows in readings:
            named = [
                row
                for row in rows
                if find_columns(row.values, *wanted)
                or named_cells(self._game, row.values)
                or numbered_moves(row.values, self._game.gravity)
            ]
            for row, after in zip(rows, [*rows[1:], None], strict=False):
                # The words of a title or a comment are not headings.
                wordy = mark == " " or row.values[0].lstrip().startswith("#")
                if row not in named or (after in named and after.values != row.values):
                    continue
                if wordy and len(row.values) != _usual_width(rows[rows.index(row) + 1 :] or [row]):
                    continue
                if not any(self._is_listed(line) for line in top if line.number < row.number):
                    return "," if len(row.values) == 1 else mark, row, True
        return None

    def _cell_columns(self, readings: list[tuple[str, list[Row]]]) -> tuple[str, Row, bool] | None:
        cells = self._game.cells
        for mark, rows in readings:
            width = _usual_width(rows)
            full = [row for row in rows if len(row.values) == width]
            data = [row for row in full if sum(map(is_code, row.values)) >= cells and _filled(row) > 1]
            if 2 * len(data) >= max(len(full), 1):
                above = [row for row in full if row.number < data[0].number and 2 * _filled(row) > width]
                # Headings that number the columns hold a few codes, and a damaged row holds mostly codes.
                headings = [
                    row for row in above if sum(map(is_code, row.values)) <= max(4, width - cells + 3)
                ]
                return mark, (headings or above or data)[0], bool(headings)
        return None

    def _move_columns(self, mark: str, rows: list[Row]) -> tuple[str, Row, bool] | None:
        """A data frame with a column for each move, unless its headings could be moves themselves."""
        columns = counted_columns(rows[0].values) if rows else []
        if not columns or self._hints.column or (rows[0].values[0] == "0" and self._hints.base == 0):
            return None
        games = 0
        for row in rows[1:]:
            with suppress(InputError):
                moves = joined_moves(self._game, row.values[columns[0] :], self._hints.base)
                games += self._is_position(moves)
        return (mark, rows[0], True) if 2 * games >= len(rows) else None

    def _unnamed(self, top: list[TextLine], mark: str, rows: list[Row]) -> tuple[str, Row, bool] | None:
        """A table without any heading that we know, unless its lines read as a list."""
        rows = [row for row in rows if not _is_comment(row.values[0])]
        if _usual_width(rows) < 2 and mark != " ":
            return self._unnamed(top, " ", list(_split(top, " ")))
        full = [row for row in rows if len(row.values) == _usual_width(rows)]
        data = [row for row in full if any(map(self._is_position, row.values))]
        if not data:
            return (mark, full[0], False) if full and self._hints.column else None
        if len(full[0].values) > 1 and full[0] not in data and not "".join(full[0].values[1:]).strip():
            full = full[1:]  # A title, padded to the table's width.
        numbers = {row.number for row in data}
        listed = sum(self._is_listed(line) for line in top if line.number in numbers)
        last_is_moves = len(data[0].values) > 1 and all(self._is_position(row.values[-1]) for row in data)
        headed = full[0].number < data[0].number and len(full[0].values) > 1
        labelled = not self._scored and any(is_fraction(value) for row in data for value in row.values[1:])
        if self._hints.column or labelled or 2 * listed < len(data) or (listed < len(data) and last_is_moves):
            headed = full[0].number < data[0].number and not any(score_in(cell) for cell in full[0].values)
            return mark, full[0], headed
        # Under headings such as `id,opening`, a short last field is no known score.
        if headed and last_is_moves and all(cell.strip().isidentifier() for cell in full[0].values):
            return mark, full[0], True
        return None

    def _list(
        self, lines: Iterable[TextLine], has_scores: bool = False, empty_board: bool = False
    ) -> Iterator[Row]:
        """With `empty_board`, a score that follows a separator alone is that board's, as Pons writes it."""
        for number, text, too_long, _ in lines:
            if text.isalnum() and text.isascii() and not too_long and self._game.width < 10:
                yield Row(number, [text.lower(), ABSENT], len(text))
                continue
            body, comment, _ = plain(text).partition("#")
            if SPREADSHEET_ERROR.match(text):
                body = text
            if not body.strip(" \t,;\"'") or _COMMENT.match(body):
                continue
            alone = score_in(body[1:]) if empty_board and body[0] in " \t,;" else None
            try:
                if too_long and not comment:
                    raise InputError(TOO_LONG)
                if alone is not None and abs(alone) <= self._largest:
                    body = f"start {alone}"
                moves, known, doubt = self._split_line(body, has_scores)
                if known is not None and not self._is_possible(known):
                    raise InputError(
                        f"{self._game} has no score of {known}: write the moves as one word, "
                        "or say which field holds them with --column"
                    )
                yield Row(number, [moves, ABSENT if known is None else known], len(text), None, doubt)
            except InputError as error:
                yield Row(number, [text, ABSENT], len(text), str(error))

    def _split_line(self, text: str, has_scores: bool) -> tuple[str, int | None, str | None]:
        """Unless the file has scores, a row that is padded with empty cells has a move in each other."""
        game, base = self._game, self._hints.base
        cells = re.split("[,;\t]", text)
        while len(cells) > 1 and cells[-1].strip(' "').lower() in PADDING:
            cells.pop()
        filled = text[: len(",".join(cells))]
        no_score = self._scored is None or filled != text or (len(cells) > 2 and re.search('[."]', text))
        if no_score and not has_scores and not self._scored and (moves := only_moves(game, filled, base)):
            return moves, None, None
        return split_line(game, text, base, bool(self._scored))

    def _rows(self, lines: Iterable[TextLine], mark: str, first: Row, headed: bool) -> Iterator[Row]:
        width = len(first.values)
        leads = width == 1 or find_columns(first.values[:1], *MOVES_NAMES, *BOARD_NAMES)
        for row in _split(dropwhile(lambda line: line.number < first.number, lines), mark):
            values, start = row.values, row.values[0].strip()
            if headed and values == first.values:  # Files that were joined repeat their headings.
                continue
            # A `#` may also start an id, but not a position.
            if (
                "#" in start
                and _is_comment(start)
                and (len(values) != width or leads or _COMMENT.match(start))
            ):
                continue
            if (
                width == 1
                and (len(values) > 1 or " " in start)
                and not is_board(self._game, ",".join(values))
            ):
                with suppress(InputError):
                    split_line(self._game, ",".join(values), self._hints.base, None)
                    yield row._replace(values=[",".join(values)])
                    continue
                values = values if len(values) > 1 or _is_one_cell(start) else start.split()
            if len(values) != width:
                spills = "".join(values[width:]).strip()
                fault = f"the row has {len(values)} cells, and the table {width} columns" if spills else None
                values = (values + [""] * width)[:width]
                row = row._replace(values=values, fault=row.fault or fault)
            yield row


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "sep=")) and not SPREADSHEET_ERROR.match(text.lstrip())


def _is_one_cell(text: str) -> bool:
    return any(mark in text for mark in (" #", "[", "\n")) or bool(
        re.fullmatch(r"[0-9]{1,3}( [0-9]{3})+", text)
    )


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.values) for row in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 0


def _filled(row: Row) -> int:
    return sum(1 for value in row.values if value.strip())


def _split(lines: Iterable[TextLine], mark: str) -> Iterator[Row]:
    """The rows that are not empty. One in quotes may span lines."""
    spanned: list[TextLine] = []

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
