"""What the commands for long jobs share: all cores or a cluster, and a progress bar."""

import click

from inarow import _checks
from inarow._io.progress import progress_bar as progress_bar
from inarow.cli import _options

threads = _options.integer(
    "--threads",
    least=1,
    most=_checks.MAX_THREADS,
    help="Solving threads.  [default: all cores; with --scheduler, 1 a task]",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Solve on the Dask cluster whose scheduler is at this address."
)


def note(text: str) -> None:
    click.echo(f"Note: {text}", err=True)
