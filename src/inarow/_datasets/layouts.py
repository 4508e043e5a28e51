"""Finding the position in a table's rows, without guessing between two legal readings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np

from inarow._datasets.cells import (
    EMPTY_CODES,
    ORDERS,
    STONE_CODES,
    Reading,
    code_of,
    flat_board,
    is_board,
    is_code,
    named_cells,
)
from inarow._datasets.moves import is_moves, moves_in, score_in
from inarow._datasets.rows import BOARD_NAMES, MOVES_NAMES, DatasetError, Hints, Row, Table, find_columns
from inarow._datasets.totals import flag_counts
from inarow.batch.positions import BAD_CELL, Positions, cell_reader, fault_of
from inarow.errors import InputError, brief
from inarow.game import Game

Faults = dict[int, str]
"""What is wrong with some rows of a chunk, by their index in it."""

_MOST_PLACES = 12
_LABEL = re.compile(r"(inarow_)*(score|value)(s|_\w+)?|known")
_ADVICE = "check --game, and say how the cells are written with --cells and --order"


def find_layout(game: Game, table: Table, hints: Hints) -> "Moves | Boards":
    """Judges by the headings and by the table's sample."""
    if table.is_list and hints.column in (None, "1", "moves"):
        return Moves(game, 0, hints.base)
    names, sample, rows = table.columns, table.sample, table.sample[:100]

    def mostly(test: Callable[[Any], bool], column: int) -> bool:
        return 2 * sum(test(row.values[column]) for row in rows) >= len(rows) > 0

    def holds_moves(column: int) -> bool:
        return mostly(lambda value: is_moves(game, value, hints.base), column)

    def layout_of(column: int) -> Moves | Boards:
        boards, headed = (
            mostly(lambda value: is_board(game, value), column),
            find_columns(names, *BOARD_NAMES),
        )
        if (boards and column in headed) or ((boards or column in headed) and not holds_moves(column)):
            return _only_reading(game, sample, [[column]], hints)
        return Moves(game, column, hints.base)

    runs = _runs_of_cells(game, rows, names, hints)
    if hints.column is not None:
        column = _chosen_column(names, hints.column)
        runs = [run for run in runs if run[0] == column]
        return _only_reading(game, sample, runs, hints) if runs else layout_of(column)
    if cells := named_cells(game, names):
        return _only_reading(game, sample, [cells], hints, order="rows")
    boards, named = find_columns(names, *BOARD_NAMES), find_columns(names, *MOVES_NAMES)
    others = [at for at, name in enumerate(names) if not _LABEL.fullmatch(name) and at not in boards + named]
    for column in boards + named + others * (not boards + named):
        if mostly(lambda value: is_board(game, value), column):
            return layout_of(column)
    legal = [column for column in named + boards + others[:20] if holds_moves(column)]
    rivals = [Moves(game, column, hints.base) for column in legal]
    if runs and all(_are_counts(game, rows, column) for column in named):
        return _only_reading(game, sample, runs, hints)
    if named or boards:
        wanted = [rival for rival in rivals if rival.column in named + boards]
        return _only_moves(table, rows, wanted, rivals) if wanted else layout_of((named + boards)[0])
    if (
        names[:1] == ["column1"]
        and len(legal) == 1
        and (not game.gravity or (legal == [0] and _stands_alone(game, rows)))
    ):
        return rivals[0]
    choices = " or ".join(f"--column {column + 1}" for column in legal) or "--column"
    if names[:1] == ["column1"] and legal and len(names) < 9:  # More may be the cells of another game.
        raise DatasetError(f"the lines have several fields: write the moves as one word, or pass {choices}")
    raise DatasetError(
        f"no column is headed moves, position or board, and there are no {game.cells} columns of cells "
        f"for {game}: say where the position is with {choices}, or give the right --game and --cells"
    )


def _chosen_column(columns: list[str], name: str) -> int:
    found = find_columns(columns, name) + [at for at in range(len(columns)) if name == str(at + 1)]
    if not found:
        raise DatasetError(f"there is no column {brief(name)} among {brief(columns, 200)}")
    return found[0]


def _stands_alone(game: Game, rows: list[Row]) -> bool:
    """Is the first column plainly the moves, and no id beside moves that have a fault?"""
    others = [str(value).strip("- ") for row in rows for value in row.values[1:]]
    return not _are_counts(game, rows, 0) and not any(text.isdigit() and len(text) > 2 for text in others)


def _are_counts(game: Game, rows: list[Row], column: int) -> bool:
    return all(score_in(row.values[column]) in range(game.cells + 1) for row in rows)


def _only_moves(table: Table, rows: list[Row], wanted: list["Moves"], rivals: list["Moves"]) -> "Moves":
    """The one column of moves. Digits that count the moves of another column are legal moves too."""
    names, found = table.columns, {rival.column: rival.read(rows)[0] for rival in rivals}

    def counted(column: int) -> list[int]:
        numbers = np.array([score_in(row.values[column]) or 0 for row in rows])
        stones = {at: np.count_nonzero(each.cells, axis=1) for at, each in found.items() if at != column}
        return [at for at in stones if numbers.max() > 1 and np.mean(stones[at] == numbers) > 0.9]

    kept = [each for each in wanted if not counted(each.column)]
    doubts = [each.column for each in kept] or [wanted[0].column, *counted(wanted[0].column)]
    if not kept or any((found[at].keys != found[doubts[0]].keys).any() for at in doubts):
        choices = " or ".join(f"--column {brief(names[at])}" for at in doubts)
        raise DatasetError(f"more than one column could hold the moves, so give one of them: {choices}")
    first = kept[0]
    if len(names) > 1 and len(rows) > 1 and _are_counts(first.game, rows, first.column):
        if found[first.column].bad.any():
            name = brief(names[first.column])
            raise DatasetError(f"the column {name} seems to count moves: name the position with --column")
        table.rows = flag_counts(table.rows)
    return first


def _runs_of_cells(game: Game, rows: list[Row], names: list[str], hints: Hints) -> list[list[int]]:
    """Each run of neighbouring columns that could hold a board, a cell in each."""

    def holds_codes(column: int) -> bool:
        values = [row.values[column] for row in rows]
        known = [code_of(value) in hints.cells if hints.cells else is_code(value) for value in values]
        return 4 * sum(known) >= 3 * len(known) > 0 and not _LABEL.fullmatch(names[column])

    coded = [holds_codes(column) for column in range(len(names))] if len(names) >= game.cells else []
    starts = range(len(coded) - game.cells + 1)
    return [list(range(at, at + game.cells)) for at in starts if all(coded[at : at + game.cells])]


@dataclass(frozen=True)
class Moves:
    game: Game
    column: int
    base: int

    @property
    def text_columns(self) -> Sequence[int]:
        return [self.column]

    def read(self, rows: list[Row]) -> tuple[Positions, Faults]:
        cells_of = cell_reader(self.game, self.base)

        def cells(row: Row) -> bytes:
            moves = row.values[self.column]
            is_word = type(moves) is str and moves.isalnum() and moves.isascii()
            return cells_of(moves if is_word else moves_in(self.game, moves, self.base))

        found, faults = _each(rows, cells, bytes([BAD_CELL]) * self.game.cells)
        array = np.frombuffer(b"".join(found), np.uint8).reshape(-1, self.game.cells)
        return Positions.survey(self.game, array, packed=True), faults


@dataclass(frozen=True)
class Boards:
    columns: list[int]
    """One for each cell, or one for the whole board."""
    reading: Reading
    text_columns: Sequence[int] = ()

    def read(self, rows: list[Row]) -> tuple[Positions, Faults]:
        game = self.reading.game
        found, faults = _codes(game, rows, self.columns, self.reading.order)
        positions = Positions.survey(game, self.reading.boards(found))
        for index in set(np.flatnonzero(positions.bad).tolist()) - faults.keys():
            unknown = self.reading.unknown_code(found[index])
            faults[index] = unknown or str(fault_of(game, positions.cells[index]))
        return positions, faults


def _each(rows: list[Row], read: Callable[[Row], Any], blank: Any) -> tuple[list[Any], Faults]:
    found, faults = [], {}
    for index, row in enumerate(rows):
        try:
            if row.fault:
                raise DatasetError(row.fault)
            found.append(read(row))
        except InputError as error:
            found.append(blank)
            faults[index] = str(error)
    return found, faults


def _codes(game: Game, rows: list[Row], columns: list[int], order: str) -> tuple[list[Any], Faults]:
    """Each row's cells as the file has them, flat."""
    pick, whole = itemgetter(*columns), len(columns) == 1

    def cells(row: Row) -> Sequence[Any]:
        found = flat_board(game, pick(row.values), order) if whole else pick(row.values)
        try:
            hash(tuple(found))
        except TypeError:
            raise DatasetError("a cell holds a list or an object") from None
        return found

    return _each(rows, cells, [None] * game.cells)


def _only_reading(
    game: Game, sample: list[Row], places: list[list[int]], hints: Hints, order: str | None = None
) -> "Boards":
    """The one layout under which the sample is legal. A list of cells is an array, and so has a default."""
    if len(places) > _MOST_PLACES:
        raise DatasetError("many columns could be cells: give the first with --column")
    order = order or hints.order
    is_array = len(places[0]) == 1
    tried: list[tuple[Boards, Positions]] = []
    for columns in places:
        for each_order in [order] if order else ORDERS[:1] if is_array else ORDERS:
            found, faults = _codes(game, sample, columns, each_order)
            sound = [row for index, row in enumerate(found) if index not in faults]
            for reading in _readings(game, sound, hints, each_order, is_array):
                tried.append((Boards(columns, reading), Positions.survey(game, reading.boards(found))))
    bad = [int(positions.bad.sum()) for _, positions in tried]
    if sample and min(bad) == len(sample):
        fault = tried[0][0].read(sample[:1])[1][0]
        raise DatasetError(f"none of the first rows is a position of {game} ({fault}): {_ADVICE}")
    # A few damaged rows must not settle it.
    legal = [pair for pair, count in zip(tried, bad, strict=True) if count <= min(bad) + len(sample) // 100]
    layout, positions = legal[0]
    for other, others in legal[1:]:
        both = ~positions.bad & ~others.bad
        if not both.any() or (positions.keys[both] != others.keys[both]).any():
            raise DatasetError(
                f"the boards are legal in two readings, so give one of them: {_difference(layout, other)} or "
                f"{_difference(other, layout)} (--cells takes the codes of EMPTY,FIRST,SECOND)"
            )
    return layout


def _readings(game: Game, rows: list[Any], hints: Hints, order: str, is_array: bool) -> Iterator[Reading]:
    if hints.cells:
        empty, first, second = hints.cells
        yield Reading(game, empty, first, second, order)
        return
    seen: Counter[str] = Counter()
    for value, count in Counter(cell for row in rows for cell in row).items():
        seen[code_of(value)] += count
    first, second = max(STONE_CODES, key=lambda pair: seen[pair[0]] + seen[pair[1]])
    empty = max(EMPTY_CODES, key=seen.__getitem__)
    yield Reading(game, empty, first, second, order)
    if not is_array and first != "x":  # X moves first, and so does an array's 1.
        yield Reading(game, empty, second, first, order)


def _difference(layout: Boards, other: Boards) -> str:
    options = (
        f"--column {layout.columns[0] + 1}" * (layout.columns != other.columns),
        f"--cells {layout.reading.codes}" * (layout.reading.codes != other.reading.codes),
        f"--order {layout.reading.order}" * (layout.reading.order != other.reading.order),
    )
    return " ".join(filter(None, options))
