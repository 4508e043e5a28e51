"""What the commands for long jobs share: all cores or a cluster, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from inarow import _checks

threads = click.option(
    "--threads",
    type=click.IntRange(1, _checks.MAX_THREADS),
    metavar="N",
    help="Solving threads.  [default: all cores; with --scheduler, 1 a task]",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Solve on the Dask cluster whose scheduler is at this address."
)


def note(text: str) -> None:
    click.echo(f"Note: {text}", err=True)


@contextmanager
def progress_bar(subject: str) -> Iterator[Callable[[float, float], None]]:
    """A function of the work done and the total, which draws a bar if standard error is a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = subject, BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=600) as bar:

        def show(done: float, total: float) -> None:
            # What a resumed job starts with must not count towards its speed.
            task = bar.task_ids[0] if bar.task_ids else bar.add_task("", total=total, completed=int(done))
            bar.update(task, completed=done, total=total)

        yield show
