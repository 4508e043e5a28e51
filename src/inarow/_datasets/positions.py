"""Finding the position in a data set's rows, without guessing between two legal readings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from inarow._datasets.cells import EMPTY_CODES, ORDERS, STONE_CODES, Reading, code_of, is_code, named_cells
from inarow._datasets.rows import (
    ABSENT,
    BOARD_NAMES,
    MOVES_NAMES,
    Dataset,
    DatasetError,
    Row,
    find_column,
    parse_json,
)
from inarow.batch._positions import BAD_CELL, Positions, cell_reader, fault_of
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.native import Board

Faults = dict[int, str]
"""What is wrong with some rows of a chunk, by their index in it."""

_MOST_PLACES = 12
_ADVICE = "check --game, and say how the cells are written with --cells and --order"


@dataclass(frozen=True)
class Hints:
    """What the user says of the file, in the options of the same names."""

    base: int = 1
    column: str | None = None
    cells: tuple[str, str, str] | None = None
    order: str | None = None


class Layout(Protocol):
    @property
    def text_columns(self) -> Sequence[int]:
        """The columns whose digits are not numbers."""

    def read(self, rows: list[Row]) -> tuple[Positions, Faults]: ...


def find_layout(game: Game, dataset: Dataset, hints: Hints) -> Layout:
    """Judges by the headings and by the first chunk of rows."""
    sample, columns = dataset.sample(), dataset.columns
    column: int | None
    if hints.column is not None:
        column = _chosen_column(columns, hints.column)
    elif named := named_cells(game, columns):
        return _only_reading(game, sample, [named], hints, order="rows")
    else:
        column = find_column(columns, *BOARD_NAMES, *MOVES_NAMES)
    runs = _runs_of_cells(game, sample, len(columns), hints)
    if runs := [run for run in runs if column in (None, run[0])]:
        return _only_reading(game, sample, runs, hints)
    if column is None:
        raise DatasetError(
            f"no column is headed moves, position or board, and there are no {game.cells} columns of cells "
            f"for {game}: say where the position is with --column, or give the right --game and --cells"
        )
    if find_column([columns[column]], *BOARD_NAMES) is None:
        boards = sum(_is_board(game, row.values[column]) for row in sample)
        if 2 * boards <= len(sample) or find_column([columns[column]], "moves") is not None:
            return _Moves(game, column, hints.base)
    return _only_reading(game, sample, [[column]], hints)


def _chosen_column(columns: list[str], name: str) -> int:
    column = find_column(columns, name)
    if column is None and name in map(str, range(1, len(columns) + 1)):
        column = int(name) - 1
    if column is None:
        raise DatasetError(f"there is no column {brief(name)} among {brief(columns, 200)}")
    return column


def _runs_of_cells(game: Game, sample: list[Row], width: int, hints: Hints) -> list[list[int]]:
    """Each run of neighbouring columns that could hold a board, a cell in each."""
    rows = sample[:100]

    def holds_codes(column: int) -> bool:
        values = [row.values[column] for row in rows]
        known = [code_of(value) in hints.cells if hints.cells else is_code(value) for value in values]
        return 4 * sum(known) >= 3 * len(known) > 0

    coded = [holds_codes(column) for column in range(width)] if width >= game.cells else []
    starts = range(len(coded) - game.cells + 1)
    return [list(range(at, at + game.cells)) for at in starts if all(coded[at : at + game.cells])]


@dataclass(frozen=True)
class _Moves:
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
            if isinstance(moves, list):
                return bytes(Board(self.game, moves).cells)
            if moves is ABSENT or moves is None or not (moves := str(moves).strip()):
                raise DatasetError("the moves are missing: the empty board is `start`")
            # A data frame may have made a float of the digits, which holds 15 of them.
            return cells_of(moves.removesuffix(".0") if len(moves) <= 17 else moves)

        found, faults = _each(rows, cells, bytes([BAD_CELL]) * self.game.cells)
        array = np.frombuffer(b"".join(found), np.uint8).reshape(-1, self.game.cells)
        return Positions.survey(self.game, array), faults


@dataclass(frozen=True)
class _Boards:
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
        found = _flat_board(game, pick(row.values), order) if whole else pick(row.values)
        try:
            hash(tuple(found))
        except TypeError:
            raise DatasetError("a cell holds a list or an object") from None
        return found

    return _each(rows, cells, [None] * game.cells)


def _flat_board(game: Game, board: Any, order: str) -> list[Any]:
    """The cells of a board in one field: a list, a list of lists, or text with a character for each cell."""
    if isinstance(board, str):
        board = board.strip()
        board = parse_json(board) if board.startswith("[") else list(board.replace("/", "").replace(" ", ""))
    if not isinstance(board, list):
        raise DatasetError("the board is missing" if board is ABSENT else f"{brief(board)} is not a board")
    length = game.width if order.startswith("rows") else game.height
    if board and all(isinstance(part, list) and len(part) == length for part in board):
        board = [cell for part in board for cell in part]
    if len(board) != game.cells:
        raise DatasetError(f"a board of {game} is {game.height} rows of {game.width} cells: is --game right?")
    return list(board)


def _is_board(game: Game, value: Any) -> bool:
    with suppress(InputError):
        return len({code_of(cell) for cell in _flat_board(game, value, "rows")}) <= 3
    return False


def _only_reading(
    game: Game, sample: list[Row], places: list[list[int]], hints: Hints, order: str | None = None
) -> Layout:
    """The one layout under which the sample is legal. A list of cells is an array, and so has a default."""
    if len(places) > _MOST_PLACES:
        raise DatasetError("many columns could be cells: give the first with --column")
    order = order or hints.order
    is_array = len(places[0]) == 1
    tried: list[tuple[_Boards, Positions]] = []
    for columns in places:
        for each_order in [order] if order else ORDERS[:1] if is_array else ORDERS:
            found, faults = _codes(game, sample, columns, each_order)
            sound = [row for index, row in enumerate(found) if index not in faults]
            for reading in _readings(game, sound, hints, each_order, is_array):
                tried.append((_Boards(columns, reading), Positions.survey(game, reading.boards(found))))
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


def _difference(layout: _Boards, other: _Boards) -> str:
    options = (
        f"--column {layout.columns[0] + 1}" * (layout.columns != other.columns),
        f"--cells {layout.reading.codes}" * (layout.reading.codes != other.reading.codes),
        f"--order {layout.reading.order}" * (layout.reading.order != other.reading.order),
    )
    return " ".join(filter(None, options))
