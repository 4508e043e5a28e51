"""`inarow evidence`."""

import json
from pathlib import Path

import click

from inarow import evidence
from inarow._backends import EngineSettings
from inarow._core import words
from inarow._io.spreadsheets import csv_text
from inarow._proofs.evidence import position_word
from inarow.cli import _bulk, _options

_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.group("evidence")
def command() -> None:
    """Check or export a proof, as `inarow solve --evidence` writes it."""


@command.command()
@_file
@_options.integer("--sample", 0, default=20, help="Solve this many leaves.")
@click.option("--all", "everything", is_flag=True, help="Solve every leaf.")
@click.option("--strict", is_flag=True, help="Exit with status 1 unless the result is proven.")
@click.option("--seed", type=int, help="Choose the same leaves each time.")
@_options.time("Give up on a leaf after this long.")
@_options.threads
@_options.hash_mb
@_options.backend
def check(
    *,
    file: Path,
    sample: int,
    everything: bool,
    strict: bool,
    seed: int | None,
    time: float | None,
    threads: int,
    hash_mb: float,
    backend: str,
) -> None:
    """Check each step of a proof.

    Complete evidence is checked whole, without the engine. Of the top of a proof, some leaves are also solved
    afresh, with no book.
    """
    engine = EngineSettings(hash_mb=hash_mb, threads=threads, book=False, backend=backend).engine()
    with _bulk.progress_bar("checking") as progress:
        report = evidence.check(
            file,
            sample=None if everything else sample,
            time=time,
            seed=seed,
            engine=engine,
            progress=progress,
        )
    found, board = report.evidence, report.evidence.board
    result = f"{words.outcome(board, found.score, weak=found.weak)}; score {found.score}"
    if report.proven:
        click.echo(f"Proven: {result}")
    else:
        unchecked = len(found.leaves) - report.confirmed
        click.echo(f"Not proven: {unchecked:,} of {len(found.leaves):,} leaves are taken on trust")
        click.echo(f"The file claims: {result}")
    click.echo(f"{board.game}: {position_word(board)}")
    if found.leaves:
        click.echo("Each step is right, so the result holds if every leaf does")
        click.echo(f"{report.confirmed:,} of {len(found.leaves):,} leaves were solved afresh, and hold")
    else:
        click.echo("Each step is right, and every defence is answered")
    if report.unfinished:
        raise click.ClickException(f"{report.unfinished:,} more ran out of time")
    if strict and not report.proven:
        raise click.ClickException("the result is not proven: --all solves every leaf")


@command.command()
@_file
@click.option(
    "--format",
    type=click.Choice(["csv", "json", "plain"]),
    default="csv",
    show_default=True,
    help="plain has the positions without their bounds.",
)
@_options.base
def export(*, file: Path, format: str, base: int) -> None:
    """Print the leaves as a position file.

    Each row has the bound that its score must keep.
    """
    leaves = evidence.read(file).leaves
    if not leaves:
        click.echo("Note: this evidence has no leaves, so `inarow evidence check` proves it whole.", err=True)
    rows = [
        {"moves": position_word(leaf.board, base), "lower": leaf.lower, "upper": leaf.upper}
        for leaf in leaves
    ]
    if format == "csv":
        click.echo(csv_text([("moves", "lower", "upper"), *(row.values() for row in rows)]))
    else:
        for row in rows:
            click.echo(json.dumps(row) if format == "json" else row["moves"])
