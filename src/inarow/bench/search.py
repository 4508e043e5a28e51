"""Runs depth-limited searches side by side, depth by depth, and says what each saved."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from inarow._core import words
from inarow._core.board import stated_turn
from inarow._core.diagrams import diagram_word
from inarow._core.hooks import BUILT_IN, Hooks
from inarow.bench.searchers import Backend, Ideas, Searched, TimedSearch
from inarow.bench.tables import aligned
from inarow.native import Board
from inarow.notation import format_moves

_MOST_ROUNDS = 15
_REPEAT_SECONDS = 0.3
_LARGEST_TREE = 5 * 10**9  # b**d at the deepest default depth


class Workload(NamedTuple):
    board: Board
    depths: Sequence[int]

    @classmethod
    def up_to(cls, board: Board, deepest: int | None) -> "Workload":
        """Every depth if there are few, and otherwise every second.

        By default it goes as deep as plain minimax can, and at most to 10.
        """
        if deepest is None:
            width = len(board.legal_moves())
            deepest = max(depth for depth in range(1, 11) if width**depth <= _LARGEST_TREE)
        deepest = min(deepest, board.game.cells - board.ply)
        return cls(board, range(deepest, 0, -1 if deepest <= 5 else -2)[::-1])


@dataclass(slots=True)
class SearchRow:
    """One search at one depth. What was not measured is None: everything, if the time ran out."""

    game: str
    moves: str
    depth: int
    search: str
    full_leaves: int
    """b**d, where b is the number of moves at the root."""
    best_case_leaves: int
    """Knuth and Moore's count for alpha-beta on a perfectly ordered tree of that shape."""
    value: int | None = None
    nodes: int | None = None
    leaves: int | None = None
    seconds: float | None = None
    nodes_per_second: float | None = None
    pruned: float | None = None
    """The share of plain minimax's nodes that it did without."""
    branching_factor: float | None = None
    first_move_cutoff_rate: float | None = None
    table_hit_rate: float | None = None


def knuth_moore(width: int, depth: int) -> int:
    return int(width ** ((depth + 1) // 2) + width ** (depth // 2) - 1)


def branching_factor(nodes: int, depth: int) -> float:
    """The width of a uniform tree of this depth that has this many nodes."""
    low, high = 0.0, math.pow(nodes, 1 / depth)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(middle**ply for ply in range(depth + 1)) < nodes else (low, middle)
    return round(high, 4)


def backends() -> list[TimedSearch]:
    return [Backend("native"), Backend("reference")]


def measure(
    task: Workload,
    contenders: Sequence[TimedSearch],
    seconds: float,
    progress: Callable[[str], object] = lambda text: None,
    hooks: Hooks = BUILT_IN,
) -> Iterator[SearchRow]:
    """Plain minimax and then the contenders, at each depth. One that runs out of time goes no deeper."""
    board, width = task.board, len(task.board.legal_moves())
    place = str(board.game), format_moves(board.game, board.moves)
    if len(board.moves) < board.ply or stated_turn(board):
        place = str(board.game), diagram_word(board.game, board.cells, board.turn)
    everyone, dropped = [Ideas("minimax", board.game, hooks), *contenders], set()
    for depth in task.depths:
        for contender in everyone:
            row = SearchRow(*place, depth, contender.name, width**depth, knuth_moore(width, depth))
            if contender is everyone[0]:
                minimax = row
            progress(f"{row.game}, depth {depth}, {row.search}")
            timed = None if row.search in dropped else _timed(contender, board, depth, seconds)
            if timed:
                _fill(row, *timed, minimax)
            else:
                dropped.add(row.search)
            yield row


def _timed(contender: TimedSearch, board: Board, depth: int, seconds: float) -> tuple[Searched, float] | None:
    """A quick search is repeated, and its time is the median."""
    times: list[float] = []
    while len(times) < _MOST_ROUNDS and sum(times) < _REPEAT_SECONDS:
        run = contender.prepare(board, depth, seconds)
        start = perf_counter()
        searched = run()
        times.append(perf_counter() - start)
        if searched is None:
            return None
    return searched and (searched, median(times))


def _fill(row: SearchRow, searched: Searched, seconds: float, minimax: SearchRow) -> None:
    stats = searched.stats
    row.value, row.nodes, row.leaves = searched.value, stats.nodes, stats.leaves
    row.seconds, row.nodes_per_second = seconds, stats.nodes / seconds
    row.branching_factor = branching_factor(stats.nodes, row.depth)
    if minimax.nodes:
        row.pruned = 1 - stats.nodes / minimax.nodes
    if stats.cutoffs:
        row.first_move_cutoff_rate = stats.first_move_cutoffs / stats.cutoffs
    if stats.table_probes:
        row.table_hit_rate = stats.table_hits / stats.table_probes


def disagreements(rows: Sequence[SearchRow]) -> list[str]:
    """Each depth at which the searches did not all find the same value."""
    faults = []
    for (game, depth), group in groupby(rows, lambda row: (row.game, row.depth)):
        values = {row.search: row.value for row in group if row.value is not None}
        if len(set(values.values())) > 1:
            found = ", ".join(f"{name} {value}" for name, value in values.items())
            faults.append(f"{game}, depth {depth}: the values differ: {found}")
    return faults


def _percent(share: float) -> str:
    """With enough figures that 99.997% does not read as everything."""
    return f"{share:.{4 if share > 0.9999 else 2 if share > 0.99 else 1}%}"


_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "value": ("value", str),
    "nodes": ("nodes", "{:,}".format),
    "leaves": ("leaves", "{:,}".format),
    "seconds": ("time", words.duration),
    "nodes_per_second": ("nodes/s", words.count),
    "pruned": ("pruned", _percent),
    "branching_factor": ("branching", "{:.2f}".format),
    "first_move_cutoff_rate": ("1st cut", "{:.0%}".format),
    "table_hit_rate": ("hits", "{:.0%}".format),
}


def describe(rows: Sequence[SearchRow]) -> str:
    """One position's rows as a table."""
    lines = [["depth", "search", *(title for title, _ in _COLUMNS.values())]]
    for depth, group in groupby(rows, lambda row: row.depth):
        lines.append([])
        for row in group:
            cells = [
                "-" if (figure := getattr(row, name)) is None else show(figure)
                for name, (_, show) in _COLUMNS.items()
            ]
            lines.append([str(depth), row.search, *(cells if row.nodes else ["", "out of time"])])
        lines.append([str(depth), "(b^d)", "", "", f"{row.full_leaves:,}"])
        lines.append([str(depth), "(Knuth-Moore)", "", "", f"{row.best_case_leaves:,}"])
    return "\n".join([f"{rows[0].game}: {rows[0].moves}", "", aligned(lines, left={1}), *_speed_ups(rows)])


def _speed_ups(rows: Sequence[SearchRow]) -> list[str]:
    """Native against each other program, at the deepest search that both finished."""
    ours = {row.depth: row for row in rows if row.search == "native" and row.nodes}
    deepest = {row.search: row for row in rows if row.nodes and row.depth in ours}
    lines = []
    for name, theirs in deepest.items():
        own = ours[theirs.depth]
        if name not in ("minimax", "native") and own.seconds and theirs.seconds:
            rate = (own.nodes_per_second or 0) / (theirs.nodes_per_second or 1)
            lines.append(
                f"native against {name} at depth {theirs.depth}: {rate:,.0f} times the nodes a second, "
                f"{theirs.seconds / own.seconds:,.0f} times as fast"
            )
    return ["", *lines] if lines else []
