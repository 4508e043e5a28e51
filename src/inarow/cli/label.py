"""`inarow label`."""

from pathlib import Path
from typing import Any

import click

from inarow import _checks
from inarow._core.book import Book
from inarow._core.evaluation import checked_weights
from inarow._core.limits import MAX_DEPTH
from inarow._core.words import counted
from inarow._datasets.job import label
from inarow._datasets.rows import Hints
from inarow._datasets.writers import writer_for
from inarow._io.pipes import as_regular_file
from inarow.batch.cluster import cluster_executor
from inarow.batch.runners import Runner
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
    type=_options.FILE,
    required=True,
    callback=_options.checked(_output),
    help="A .csv, .tsv, .jsonl, .npz or .parquet file.",
)
@_options.game
@click.option("--per-move", is_flag=True, help="Score every move too.")
@_positions.weak
@_options.integer("--depth", 1, MAX_DEPTH, metavar="PLIES", help="Search this deep, and do not solve.")
@_options.time("Leave a position blank after this long. A later run keeps what this one proves.")
@_options.nodes("Leave a position blank after this many nodes, whatever the machine and the threads.")
@_positions.reading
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
    time: float | None,
    nodes: int | None,
    base: int,
    threads: int | None,
    hash_mb: float,
    no_book: bool,
    book: Book | None,
    scheduler: str | None,
    **hints: Any,
) -> None:
    """Add exact scores to each row of a data set.

    INPUT is a list of positions, CSV, TSV or JSON, plain or gzipped, or .npy, .npz, Parquet or .xlsx. The
    output keeps its columns and its order. If the run is stopped, the same command carries on.

    \b
    inarow label games.csv -o labelled.csv
    inarow label boards.npy -o labels.npz --per-move
    inarow label cells.tsv.gz -o labelled.jsonl --cells 0,2,1
    """
    if weak and depth is not None:
        raise click.UsageError("--weak is for exact scores, so it does not go with --depth")
    limits = [flag for flag, limit in (("--time", time), ("--nodes", nodes)) if limit is not None]
    if limits and depth is not None:
        raise click.UsageError(f"{limits[0]} is for exact scores, so it does not go with --depth")
    question = Question(
        game, per_move, weak, depth, checked_weights(game, None), _checks.seconds(time), nodes
    )
    complaints = 0

    def complain(fault: str) -> None:
        nonlocal complaints
        if (complaints := complaints + 1) <= _MOST_COMPLAINTS:
            click.echo(fault, err=True)

    with (
        as_regular_file(input) as path,
        cluster_executor(scheduler, _bulk.note) as executor,
        _bulk.progress_bar("labelling") as progress,
    ):
        runner = Runner(question, threads, hash_mb, _options.book_option(no_book, book), executor)
        rows, bad, unproven = label(
            path,
            output,
            runner,
            Hints(base, **hints),
            progress=lambda share: progress(1e6 * share, 1e6),
            complain=complain,
            note=_bulk.note,
        )
    summary = f"{output}: {counted(rows - bad - unproven, 'row')} labelled"
    summary += f", and {counted(bad, 'bad one')} left blank" * bool(bad)
    summary += (
        f", and {unproven:,} not proven: run again with more {' and '.join(limits)} to carry on"
        * bool(unproven)
    )
    if bad or unproven:
        raise click.ClickException(summary)
    click.echo(summary, err=True)
