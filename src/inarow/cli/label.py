"""`inarow label`."""

from pathlib import Path

import click

from inarow._core.book import Book
from inarow._core.evaluation import checked_weights
from inarow._core.limits import MAX_DEPTH
from inarow._datasets.cells import ORDERS, parse_codes
from inarow._datasets.job import label
from inarow._datasets.positions import Hints
from inarow._datasets.readers import as_regular_file
from inarow._datasets.writers import writer_for
from inarow.batch._cluster import cluster_executor
from inarow.batch._runners import Runner
from inarow.cli import _bulk, _options, _positions
from inarow.game import Game
from inarow.native.bulk import Question

_MOST_COMPLAINTS = 100


def _output(path: Path) -> Path:
    writer_for(path)
    return path


@click.command("label")
@click.argument("input", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    callback=_options.checked(_output),
    help="A .csv, .tsv, .jsonl or .npz file.",
)
@_options.game
@click.option("--per-move", is_flag=True, help="Score every move too.")
@_positions.weak
@click.option(
    "--depth", type=click.IntRange(1, MAX_DEPTH), metavar="PLIES", help="Search this deep, and do not solve."
)
@click.option(
    "--column",
    metavar="NAME",
    help="The column of the moves, the board or its first cell: a name or a number.",
)
@click.option(
    "--cells",
    metavar="EMPTY,FIRST,SECOND",
    callback=_options.checked(parse_codes),
    help="The codes of an empty cell and of each player's stones.",
)
@click.option(
    "--order",
    type=click.Choice(ORDERS),
    help="The order of the cells: row by row or column by column, from the top or up from the bottom.",
)
@_options.base
@_bulk.threads
@_options.hash_mb
@_options.no_book
@_options.book
@_bulk.scheduler
def command(
    *,
    input: str,
    output: Path,
    game: Game,
    per_move: bool,
    weak: bool,
    depth: int | None,
    column: str | None,
    cells: tuple[str, str, str] | None,
    order: str | None,
    base: int,
    threads: int | None,
    hash_mb: float,
    no_book: bool,
    book: Book | None,
    scheduler: str | None,
) -> None:
    """Add exact scores to each row of a data set.

    INPUT is a list of positions, CSV, TSV or JSON Lines, plain or gzipped, or a .npy array. The output keeps
    its columns and its order. If the run is stopped, the same command carries on.

    \b
    inarow label games.csv -o labelled.csv
    inarow label boards.npy -o labels.npz --per-move
    inarow label cells.tsv.gz -o labelled.jsonl --cells 0,2,1
    """
    if weak and depth is not None:
        raise click.UsageError("--weak is for exact scores, so it does not go with --depth")
    question = Question(game, per_move, weak, depth, checked_weights(game, None))
    complaints = 0

    def complain(fault: str) -> None:
        nonlocal complaints
        if (complaints := complaints + 1) <= _MOST_COMPLAINTS:
            click.echo(fault, err=True)

    with (
        as_regular_file(input) as path,
        cluster_executor(scheduler) as executor,
        _bulk.progress_bar("labelling") as progress,
    ):
        runner = Runner(question, threads, hash_mb, _options.book_option(no_book, book), executor)
        hints = Hints(base, column, cells, order)
        rows, bad = label(
            path, output, runner, hints, progress=lambda share: progress(1e6 * share, 1e6), complain=complain
        )
    if bad:
        raise click.ClickException(f"{output}: {rows - bad:,} rows labelled, and {bad:,} bad ones left blank")
    click.echo(f"{output}: {rows:,} rows labelled", err=True)
