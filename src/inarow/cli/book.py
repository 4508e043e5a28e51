"""`inarow book`."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from inarow import book
from inarow._core.words import counted
from inarow._io.journal import is_journal, resume_path
from inarow.batch.cluster import cluster_executor
from inarow.cli import _bulk, _options
from inarow.game import Game


@click.group("book")
def command() -> None:
    """Build, describe and check opening books.

    \b
    inarow book build --game connect:6x5 --depth 6 -o 6x5.book
    inarow book info 6x5.book
    inarow solve --game connect:6x5 --book 6x5.book start
    """


@command.command()
@_options.game
@_options.integer("--depth", 0, metavar="PLIES", required=True, help="The most stones.")
@click.option("-o", "--output", type=_options.FILE, required=True, help="Where to save the book.")
@click.option(
    "--format-version",
    "version",
    type=click.IntRange(1, 2),
    metavar="1|2",
    help="2 stores no keys. It needs gravity, and width * (height + 1) of at most 64.  "
    "[default: 2 for a large book that it serves]",
)
@_bulk.threads
@_options.hash_mb
@_bulk.scheduler
def build(game: Game, depth: int, output: Path, scheduler: str | None, **options: Any) -> None:
    """Solve every position down to a depth.

    Scores go to FILE.resume every few seconds. If the build is stopped, the same command carries on, and
    `inarow book info FILE.resume` tells how far it has come. A larger --hash makes it quicker.
    """
    with cluster_executor(scheduler, _bulk.note) as executor, _bulk.progress_bar("solving") as progress:
        built = book.build(game, depth, output, executor=executor, progress=progress, **options)
    click.echo(f"{output}: {_summary(built)}")


@command.command()
@click.argument("file", type=_options.FILE, required=False)
def info(file: Path | None) -> None:
    """Describe a book, or a build under way. Without FILE, the Connect Four book that comes with inarow."""
    if file is not None and not file.exists() and resume_path(file).exists():
        file = resume_path(file)
    if file is not None and is_journal(file):
        click.echo(_progress(book.Unfinished.read(file)))
        return
    opened = _open(file)
    click.echo(f"{_summary(opened)}\n\nPositions by the first player's result, mirror images counted apart:")
    for row in [book.PlyCounts._fields, *([f"{n:,}" for n in counts] for counts in book.counts(opened))]:
        click.echo(f"{row[0]:>3}" + "".join(f"{cell:>12}" for cell in row[1:]))


@command.command()
@click.argument("file", type=_options.FILE, required=False)
@_options.integer("--sample", 0, default=100, help="How many of the deepest positions to solve afresh.")
@click.option("--all", "everything", is_flag=True, help="Solve them all, which takes as long as a build.")
@_options.integer("--seed", 0, help="Repeat the same sample.")
@_bulk.threads
@_options.hash_mb
@_bulk.scheduler
def verify(file: Path | None, sample: int, everything: bool, scheduler: str | None, **options: Any) -> None:
    """Check a book. Without FILE, the Connect Four book that comes with inarow.

    Its checksum must match, and it must be complete and consistent. A sample of its scores is checked.
    """
    opened = _open(file)
    with cluster_executor(scheduler, _bulk.note) as executor, _bulk.progress_bar("solving") as progress:
        solved = book.verify(
            opened, sample=None if everything else sample, executor=executor, progress=progress, **options
        )
    click.echo(
        f"{_summary(opened)}\nIntact, complete and consistent; {solved:,} solved afresh, and all agree."
    )


def _open(file: Path | None) -> book.Book:
    opened = book.shipped() if file is None else book.load(file)
    assert opened is not None
    return opened


def _summary(opened: book.Book) -> str:
    return f"{opened.game} through ply {opened.depth}, {counted(len(opened), 'position')}"


def _progress(build: book.Unfinished) -> str:
    text = (
        f"{build.game} through ply {build.depth}, unfinished: "
        f"{build.done:,} of {build.total:,} positions solved in {timedelta(seconds=round(build.seconds))}"
    )
    if not build.done:
        return text
    left = timedelta(seconds=round(build.seconds * (build.total - build.done) / build.done))
    return f"{text}; about {left} left"
