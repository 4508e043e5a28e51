"""What `inarow bench search` and `inarow bench pruning` share: their options, and how they report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from inarow import __version__
from inarow._core.hooks import BUILT_IN, Hooks
from inarow.bench import compare as comparison
from inarow.bench import plots, search
from inarow.bench.machine import this_machine
from inarow.bench.searchers import TimedSearch
from inarow.cli import _options
from inarow.cli._output import Printer
from inarow.cli._status import Status
from inarow.errors import PositionError
from inarow.game import Game
from inarow.native import Board

options = _options.together(
    click.option(
        "--game",
        "games",
        multiple=True,
        metavar="NAME",
        callback=_options.checked(lambda names: list(dict.fromkeys(map(Game.parse, names)))),
        help="May be repeated.  [default: connect4, tictactoe and gomoku]",
    ),
    click.option("--moves", help="Search this position, of Connect Four unless --game is given."),
    _options.base,
    _options.integer(
        "--depth",
        least=1,
        most=100,
        metavar="PLIES",
        help="The deepest search, up to 100.  [default: 10, or less on a wide board]",
    ),
    _options.time("Drop a search that takes this long, at this depth and beyond.", default=15),
    _options.formats("text", "json", "csv"),
    _options.plot("Also draw leaves and time by depth, as PNG, SVG or PDF."),
    click.option(
        "--compare",
        type=click.Path(exists=True, dir_okay=False),
        metavar="OLD.json",
        callback=_options.checked(comparison.load),
        help="Show the changes since this earlier --format json output. After a regression, exit with 1.",
    ),
    _options.integer(
        "--tolerance",
        least=0,
        most=10**9,
        default=25,
        metavar="PERCENT",
        help="How much slower a search may be before --compare calls it a regression.",
    ),
)
"""Those that `run` takes."""


def run(
    contenders_for: Callable[[Game], Sequence[TimedSearch]],
    *,
    games: list[Game],
    moves: str | None,
    base: int,
    depth: int | None,
    time: float,
    format: str,
    plot: Path | None,
    compare: Mapping[comparison.Key, comparison.Baseline] | None,
    tolerance: int,
    hooks: Hooks = BUILT_IN,
) -> None:
    usual = ["connect4", "tictactoe", "gomoku"] if moves is None else ["connect4"]
    boards = [Board.from_text(game, moves or "", base=base) for game in games or map(Game.parse, usual)]
    if any(board.is_over for board in boards):
        raise PositionError("the game is over, so there is nothing to search")
    machine, printer = this_machine(), Printer(format)
    rows: list[search.SearchRow] = []
    with Status() as status:
        if format == "text":
            status.echo(f"inarow {__version__} on {machine['cpu']}; every search starts from an empty table")
        for board in boards:
            task, first = search.Workload.up_to(board, depth), len(rows)
            for row in search.measure(task, contenders_for(board.game), time, status.show, hooks):
                if format != "text":
                    status.echo(printer.records(asdict(row) | machine))
                rows.append(row)
            if format == "text":
                status.echo(f"\n{search.describe(rows[first:])}")
    faults, regressions = search.disagreements(rows), 0
    for fault in faults:
        click.echo(f"Error: {fault}", err=True)
    if plot:
        plots.draw(rows, plot)
    if compare:
        table, regressions = comparison.compare(rows, compare, tolerance / 100)
        click.echo(f"\n{table}", err=format != "text")
    if faults or regressions:
        raise click.exceptions.Exit(1)
