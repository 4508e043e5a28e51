"""`inarow kaggle`."""

from pathlib import Path

import click

from inarow.bots.submission import build_tag, write_submission
from inarow.cli import _options


@click.command("kaggle")
@click.argument("archive", type=_options.FILE, default="submission.tar.gz")
@_options.time("The most time for a move.  [default: four fifths of Kaggle's limit]")
@_options.level
@_options.threads
@_options.hash_mb
def command(*, archive: Path, time: float | None, level: str | None, threads: int, hash_mb: float) -> None:
    """Write a self-contained Kaggle ConnectX submission.

    ARCHIVE is submission.tar.gz unless named. Run this in a Kaggle notebook, or on Linux x86-64 with
    Kaggle's version of Python: elsewhere the agent falls back on the slow pure-Python engine.
    """
    write_submission(archive, time=time, level=level, hash_mb=hash_mb, threads=threads)
    click.echo(f"Wrote {archive} ({archive.stat().st_size / 1e6:.1f} MB), compiled for {build_tag()}.")
