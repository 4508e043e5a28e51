"""Progress on standard error: one line rewritten in place on a terminal, and a solve's lines in a log."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Self

import click

from inarow._core import words
from inarow.errors import SearchStopped
from inarow.results import Progress, ProofProgress, Stats

_FIRST_SECONDS = 0.25  # Quick work finishes without a flicker.
_NEXT_SECONDS = 0.09
# A log gets a line after each tenth more of the time so far, within these limits.
_LEAST_LOG_SECONDS = 3.0
_MOST_LOG_SECONDS = 600.0


class CtrlC(SearchStopped):
    """An exact search that the user interrupted."""


class Status:
    """Use it in a `with` block, so that the line is gone before an error or the prompt appears."""

    def __init__(self) -> None:
        self.live = sys.stderr is not None and sys.stderr.isatty()
        self.subject = ""
        """What is being worked on. It starts the line."""
        self._due = perf_counter() + _FIRST_SECONDS
        self._width = 0
        self._height = 0  # of the lines above that one
        self._start = perf_counter()
        self._log_due = self._start + _LEAST_LOG_SECONDS
        self._progress: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str = "") -> None:
        """Shows the text, unless the last one is too fresh to replace."""
        if not self.live or perf_counter() < self._due:
            return
        self._due = perf_counter() + _NEXT_SECONDS
        line = ": ".join(filter(None, (self.subject, text)))[: _terminal().columns - 1]
        self._width = max(self._width, len(line))  # first, so that a Ctrl-C at any moment still clears it
        click.echo("\r" + line.ljust(self._width), nl=False, err=True)

    def show_lines(self, text: Callable[[], str]) -> None:
        """As `show`, for several lines. A search reports too seldom for any to be skipped after the first."""
        if not self.live or perf_counter() < self._start + _FIRST_SECONDS:
            return
        columns, rows = _terminal()
        lines = [line[: columns - 1] for line in text().split("\n")][: rows - 2]
        click.echo(self._erasure() + "\n".join(lines) + "\n", nl=False, err=True)
        self._height = len(lines)

    def bounds(self, progress: Progress) -> None:
        """The `progress` callback for `solve` and `analyse`."""
        self._progress, now = progress, perf_counter()
        text = f"score {progress.lower} to {progress.upper}, {_estimate(progress)}{effort(progress.stats)}"
        self.show(text)
        if not self.live and now >= self._log_due and progress.stats.seconds >= _LEAST_LOG_SECONDS:
            self._log_due = now + min(max((now - self._start) / 10, _LEAST_LOG_SECONDS), _MOST_LOG_SECONDS)
            click.echo(": ".join(filter(None, (self.subject, text))), err=True)

    @contextmanager
    def keeping_bounds(self) -> Iterator[None]:
        """Turns a KeyboardInterrupt into a CtrlC with the last `bounds`, if the block has had any."""
        self._progress = None
        try:
            yield
        except KeyboardInterrupt:
            if (last := self._progress) is None:
                raise
            raise CtrlC(last.lower, last.upper, stats=last.stats) from None

    def clear(self) -> None:
        if self._width:
            click.echo("\r" + " " * self._width + "\r", nl=False, err=True)
            self._width = 0
        if self._height:
            click.echo(self._erasure(), nl=False, err=True)
            self._height = 0

    def _erasure(self) -> str:
        return f"\r\x1b[{self._height}A\x1b[J" * bool(self._height)

    def echo(self, text: str, *, err: bool = False) -> None:
        """Prints and flushes a line that stays."""
        if (self._width or self._height) and (err or sys.stdout.isatty()):
            self.clear()
        click.echo(text, err=err)


def _terminal() -> os.terminal_size:
    with suppress(OSError):  # Windows's NUL passes for a terminal.
        if all(size := os.get_terminal_size(sys.stderr.fileno())):
            return size
    return os.terminal_size((80, 24))


def effort(stats: Stats) -> str:
    return (
        f"{words.count(stats.nodes)} nodes in {words.duration(stats.seconds)}, "
        f"{words.count(stats.nodes_per_second)} nodes/s"
    )


def _estimate(progress: Progress) -> str:
    if not isinstance(progress, ProofProgress):
        return ""
    if progress.lower == progress.upper:  # What is left is a move that reaches the score, or the evidence.
        return "finishing, "
    if progress.share is None or progress.seconds_left is None:
        return "step ~0% done, time left unknown, "
    seconds = progress.seconds_left
    size, unit = next(
        (each for each in ((86400, "days"), (3600, "h"), (60, "min")) if seconds >= 2 * each[0]), (1, "s")
    )
    return f"step ~{progress.share:.0%} done, ~{max(seconds / size, 1):,.0f} {unit} left, "
