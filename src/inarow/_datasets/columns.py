"""Finding the position in a table's rows, without guessing between two legal readings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from inarow._core.diagrams import is_diagram
from inarow._datasets.cells import (
    EMPTY_CODES,
    ORDERS,
    STONE_CODES,
    Reading,
    code_of,
    is_board,
    is_code,
    named_cells,
)
from inarow._datasets.layouts import Boards, Moves, codes_in
from inarow._datasets.moves import is_fraction, is_moves, score_in
from inarow._datasets.rows import (
    BOARD_NAMES,
    MOVES_NAMES,
    Dataset,
    DatasetError,
    Hints,
    Row,
    counted_columns,
    find_columns,
    numbered_moves,
)
from inarow._datasets.turns import Turns, find_turns, is_turn_heading, note_unknown_turns
from inarow.batch.positions import Positions
from inarow.errors import brief
from inarow.game import Game

_MOST_PLACES = 12
_LABEL = re.compile(r"(inarow_)*(score|value)(s|_\w+)?|known")
_ADVICE = "check --game, and say how the cells are written with --cells and --order"


def find_layout(game: Game, table: Dataset, hints: Hints) -> Moves | Boards:
    """Judges by the headings and by the table's sample."""
    if table.is_list and hints.column in (None, "1", "moves"):
        return Moves(game, 0, hints.base)
    turns = find_turns(game, table, hints)
    # With gravity, or after moves, the stones decide: so only a sure column is worth a refusal.
    layout = _find_position(game, table, hints, turns if turns and (turns.sure or not game.gravity) else None)
    if not game.gravity and not turns:
        note_unknown_turns(table, layout.columns)
    if turns and not turns.sure:
        with_turns, without = (replace(layout, turns=each).read(table.sample)[0] for each in (turns, None))
        if isinstance(layout, Moves) and with_turns.bad.sum() > without.bad.sum():
            layout = replace(layout, turns=None)
        if (with_turns.cells != without.cells).any() or (with_turns.bad != without.bad).any():
            table.note(
                f"the column {brief(table.columns[turns.column])} disagrees with the counts of stones, and "
                f"{'is' if layout.turns else 'is not'} taken for the side to move"
            )
    return layout


def _find_position(game: Game, table: Dataset, hints: Hints, turns: Turns | None) -> Moves | Boards:
    names, sample, rows = table.columns, table.sample, table.sample[:100]

    def mostly(test: Callable[[Any], bool], column: int) -> bool:
        return 2 * sum(test(row.values[column]) for row in rows) >= len(rows) > 0

    def holds_moves(column: int) -> bool:
        return mostly(lambda value: is_moves(game, value, hints.base), column)

    def layout_of(column: int) -> Moves | Boards:
        drawn = any(_is_drawn(game, row.values[column]) for row in rows)
        if drawn and not (hints.cells or hints.order):
            return Moves(game, column, hints.base, turns)
        boards = mostly(lambda value: is_board(game, value), column)
        headed = column in find_columns(names, *BOARD_NAMES)
        if (boards and headed) or ((boards or headed) and not holds_moves(column)):
            return _only_reading(game, sample, [[column]], hints, turns)
        if drawn and (
            hints.order not in (None, "rows") or (hints.cells and hints.cells[1] not in ("1", "x"))
        ):
            raise DatasetError(
                "a drawn board has its top row first, and x or 1 moves first: "
                "to use --cells or --order, put each board on one line"
            )
        return Moves(game, column, hints.base, turns)

    runs = _runs_of_cells(game, rows, names, hints)
    if hints.column is not None:
        column = _chosen_column(names, hints.column)
        runs = [run for run in runs if run[0] == column]
        return _only_reading(game, sample, runs, hints, turns) if runs else layout_of(column)
    if cells := named_cells(game, names):
        return _only_reading(game, sample, [cells], hints, turns, order="rows")
    boards, named = find_columns(names, *BOARD_NAMES), find_columns(names, *MOVES_NAMES)
    others = [at for at, name in enumerate(names) if not _is_label(name) and at not in boards + named]
    for column in boards + named + others * (not boards + named):
        if mostly(lambda value: is_board(game, value), column):
            return layout_of(column)
    others = [at for at in others[:20] if not any(is_fraction(row.values[at]) for row in rows)]
    if not runs and (each_move := _column_for_each_move(game, table, hints)):
        return Moves(game, each_move[0], hints.base, turns, each_move[1:])
    legal = [column for column in named + boards + others if holds_moves(column)]
    rivals = [Moves(game, column, hints.base) for column in legal]
    if runs and all(_are_counts(game, rows, column) for column in named):
        return _only_reading(game, sample, runs, hints, turns)
    if named or boards:
        wanted = [rival for rival in rivals if rival.column in named + boards]
        return layout_of(_only_moves(table, rows, wanted, rivals) if wanted else (named + boards)[0])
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


def _column_for_each_move(game: Game, table: Dataset, hints: Hints) -> list[int]:
    """Columns with numbered headings, or those without any after the one that is headed `moves`."""
    names = table.columns
    named = find_columns(names, *MOVES_NAMES)
    blank = takewhile(lambda at: not names[at].strip(), range(named[0] + 1, len(names))) if named else ()
    numbered = [] if named else numbered_moves(names, game.gravity)
    columns = [*named, *blank] or numbered or counted_columns(names)
    if len(columns) < 2 or len(named) > 1:
        return []
    rows = table.sample[:100]
    faults = Moves(game, columns[0], hints.base, later=columns[1:]).read(rows)[1]
    return columns if 2 * len(faults) < len(rows) or numbered else []


def _is_label(heading: str) -> bool:
    return bool(_LABEL.fullmatch(heading)) or is_turn_heading(heading)


def _is_drawn(game: Game, value: Any) -> bool:
    return isinstance(value, str) and "\n" in value.strip() and is_diagram(value) and is_moves(game, value, 1)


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


def _only_moves(table: Dataset, rows: list[Row], wanted: list[Moves], rivals: list[Moves]) -> int:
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
        table.note("these moves could also be counts: if so, name the position with --column")
    return first.column


def _runs_of_cells(game: Game, rows: list[Row], names: list[str], hints: Hints) -> list[list[int]]:
    """Each run of neighbouring columns that could hold a board, a cell in each."""

    def holds_codes(column: int) -> bool:
        values = [row.values[column] for row in rows]
        known = [code_of(value) in hints.cells if hints.cells else is_code(value) for value in values]
        return 4 * sum(known) >= 3 * len(known) > 0 and not _is_label(names[column])

    coded = [holds_codes(column) for column in range(len(names))] if len(names) >= game.cells else []
    starts = range(len(coded) - game.cells + 1)
    return [list(range(at, at + game.cells)) for at in starts if all(coded[at : at + game.cells])]


def _only_reading(
    game: Game,
    sample: list[Row],
    places: list[list[int]],
    hints: Hints,
    turns: Turns | None,
    order: str | None = None,
) -> Boards:
    """The one layout under which the sample is legal. A list of cells is an array, and so has a default."""
    if len(places) > _MOST_PLACES:
        raise DatasetError("many columns could be cells: give the first with --column")
    order = order or hints.order
    is_array = len(places[0]) == 1
    tried: list[tuple[Boards, Positions]] = []
    bad: list[int] = []
    for columns in places:
        for each_order in [order] if order else ORDERS[:1] if is_array else ORDERS:
            found, faults = codes_in(game, sample, columns, each_order)
            sound = [row for index, row in enumerate(found) if index not in faults]
            for reading in _readings(game, sound, hints, each_order, is_array):
                layout, cells = Boards(columns, reading, turns), reading.boards(found)
                tried.append((layout, positions := layout.survey(cells, sample)))
                # A stated turn allows any counts of stones, but the usual counts are likelier.
                unusual = ~positions.bad & (positions.cells[:, 0] != cells[:, 0])
                bad.append(int(2 * positions.bad.sum() + unusual.sum()))
    if sample and all(positions.bad.all() for _, positions in tried):
        fault = tried[0][0].read(sample[:1])[1][0]
        raise DatasetError(f"none of the first rows is a position of {game} ({fault}): {_ADVICE}")
    # A few damaged rows must not settle it.
    legal = [
        pair for pair, count in zip(tried, bad, strict=True) if count <= min(bad) + 2 * (len(sample) // 100)
    ]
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
        yield Reading(game, *hints.cells, order)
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
