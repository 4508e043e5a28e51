"""Times solvers side by side on a set of positions, and checks every score."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter

from inarow._core import words
from inarow._datasets.reader import Position
from inarow._io.process import ProcessError
from inarow.bench.contenders import Inarow, Solved, TimedSolver
from inarow.bench.solve_sets import PositionSet
from inarow.errors import SearchStopped
from inarow.results import weakened

# Contenders take turns at blocks of a set, so that a slow spell of the machine falls on all alike.
# Turns at single positions would time little but cache misses on the easy sets.
_TURNS = 10
_LONGEST_BLOCK = 200
_MOST_ROUNDS = 5
_REPEAT_SECONDS = 3.0


@dataclass(slots=True)
class SolverFigures:
    """One contender on one set. Times and nodes are means for a position, and medians over the rounds."""

    name: str
    seconds: float | None = None
    nodes: float | None = None
    nodes_per_second: float | None = None
    ratio: float | None = None
    """Its time over inarow's."""
    wrong: list[str] = field(default_factory=list)
    failure: str | None = None


@dataclass(slots=True)
class SetReport:
    name: str
    positions: int
    checked: int
    """Positions whose score had a witness: the file, another contender, or a second search."""
    rounds: int
    contenders: list[SolverFigures]


@dataclass(slots=True)
class _Entry:
    contender: TimedSolver
    rounds: list[list[Solved]] = field(default_factory=list)
    failure: str | None = None


def measure(
    chosen: PositionSet,
    ours: Inarow,
    others: Sequence[TimedSolver] = (),
    *,
    weak: bool = False,
    clear_each: bool = False,
    rounds: int | None = None,
    progress: Callable[[str], object] = lambda text: None,
) -> SetReport:
    """Tables are emptied before each round, or each position. Without `rounds`, a quick set is repeated."""
    entries = [_Entry(contender) for contender in (ours, *others)]
    done, start = 0, perf_counter()
    while done < (rounds or _MOST_ROUNDS) and (
        rounds or not done or perf_counter() - start < _REPEAT_SECONDS
    ):
        _run_round(chosen.positions, entries, done, clear_each, progress)
        done += 1
    expected, checked = _expected_scores(chosen, ours, entries)
    figures = [_figures(entry, chosen.positions, expected, weak) for entry in entries]
    for each in figures:
        if each.seconds and figures[0].seconds:
            each.ratio = each.seconds / figures[0].seconds
    return SetReport(chosen.name, len(chosen.positions), checked, done, figures)


def _run_round(
    positions: list[Position],
    entries: list[_Entry],
    number: int,
    clear_each: bool,
    progress: Callable[[str], object],
) -> None:
    size = 1 if clear_each else min(math.ceil(len(positions) / _TURNS), _LONGEST_BLOCK)
    for entry in entries:
        entry.rounds.append([])
    for turn, first in enumerate(range(0, len(positions), size), number):
        leader = turn % len(entries)
        for entry in entries[leader:] + entries[:leader]:
            if entry.failure:
                continue
            progress(f"round {number + 1}, position {first + 1} of {len(positions)}, {entry.contender.name}")
            try:
                if clear_each or first == 0:
                    entry.contender.clear()
                entry.rounds[-1] += entry.contender.solve(positions[first : first + size])
            except (ProcessError, SearchStopped) as error:
                entry.failure = str(error) if isinstance(error, ProcessError) else "ran out of time"
                entry.contender.close()


def _expected_scores(
    chosen: PositionSet, ours: Inarow, entries: list[_Entry]
) -> tuple[list[int | None], int]:
    """What each answer is compared with, and for how many positions that is a real check."""
    finished = [entry.rounds[0] for entry in entries if not entry.failure]
    expected = [position.known for position in chosen.positions]
    if len(finished) > 1:
        return [
            solved.score if known is None else known
            for known, solved in zip(expected, finished[0], strict=True)
        ], len(expected)
    if chosen.generated and not entries[0].failure:
        ours.clear()
        return [ours.best_move_score(position) for position in chosen.positions], len(expected)
    return expected, sum(known is not None for known in expected) if finished else 0


def _figures(
    entry: _Entry, positions: list[Position], expected: list[int | None], weak: bool
) -> SolverFigures:
    wrong: dict[int, str] = {}
    for results in entry.rounds:
        for position, score, solved in zip(positions, expected, results, strict=False):
            found = weakened(solved.score, weak)
            if score is not None and found != weakened(score, weak):
                wrong[position.number] = f"{position.moves} scored {found}, not {weakened(score, weak)}"
    figures = SolverFigures(entry.contender.name, wrong=list(wrong.values()), failure=entry.failure)
    if not entry.failure:
        figures.seconds = median(sum(each.seconds for each in run) for run in entry.rounds) / len(positions)
        if entry.rounds[0][0].nodes is not None:
            figures.nodes = median(sum(each.nodes or 0 for each in run) for run in entry.rounds) / len(
                positions
            )
            figures.nodes_per_second = figures.nodes / figures.seconds
    return figures


def faults(report: SetReport) -> list[str]:
    """Each failure, and the first few wrong scores of each contender."""
    return [
        f"{report.name}: {figures.name}{fault}"
        for figures in report.contenders
        for fault in [f" {figures.failure}"] * bool(figures.failure)
        + [f": {text}" for text in figures.wrong[:5]]
    ]


def describe(report: SetReport) -> str:
    """A set's figures as a table."""
    width = max(len(figures.name) for figures in report.contenders)
    checked = "every score" if report.checked == report.positions else f"{report.checked:,} scores"
    lines = [
        f"{report.name}: {words.counted(report.positions, 'position')}, {checked} checked"
        + f", median of {report.rounds} rounds" * (report.rounds > 1),
        f"  {'':{width}}  {'time':>9}  {'nodes':>7}  {'nodes/s':>7}  {'wrong':>5}  {'time / inarow':>13}",
    ]
    for figures in report.contenders:
        time = "failed" if figures.seconds is None else words.duration(figures.seconds)
        nodes, rate = (
            "-" if n is None else words.count(n) for n in (figures.nodes, figures.nodes_per_second)
        )
        ratio = "-" if figures.ratio is None else f"{figures.ratio:.{2 if figures.ratio >= 0.1 else 4}f}"
        row = f"{time:>9}  {nodes:>7}  {rate:>7}  {len(figures.wrong):>5}  {ratio:>13}"
        lines.append(f"  {figures.name:{width}}  {row}")
    return "\n".join(lines)
