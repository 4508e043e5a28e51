"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from inarow.errors import OptionError, brief

Report = Callable[[int, int], object]
"""A function of the work done and the total."""


def reporting(subject: str, progress: Report | bool | None) -> AbstractContextManager[Report]:
    """What a `progress` option means: True is a bar, a function stands in for it, and False is silence."""
    if progress is True:
        return progress_bar(subject)
    if progress is not False and progress is not None and not callable(progress):
        raise OptionError(f"progress must be True, False or a function, not {brief(progress)}")
    return nullcontext(progress or (lambda done, total: None))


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
