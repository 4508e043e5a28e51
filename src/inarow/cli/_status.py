"""Live progress: one line on standard error, rewritten in place, and only on a terminal."""

import os
import sys
from time import monotonic
from typing import Self

import click

from inarow._reports import words
from inarow.results import Progress, Stats

_FIRST_SECONDS = 0.25  # Quick work finishes without a flicker.
_NEXT_SECONDS = 0.09


class Status:
    """Use it in a `with` block, so that the line is gone before an error or the prompt appears."""

    def __init__(self) -> None:
        self.live = sys.stderr is not None and sys.stderr.isatty()
        self.subject = ""
        """What is being worked on. It starts the line."""
        self._due = monotonic() + _FIRST_SECONDS
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str = "") -> None:
        """Shows the text, unless the last one is too fresh to replace."""
        if not self.live or monotonic() < self._due:
            return
        self._due = monotonic() + _NEXT_SECONDS
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        line = ": ".join(filter(None, (self.subject, text)))[: columns - 1]
        self._width = max(self._width, len(line))  # first, so that a Ctrl-C at any moment still clears it
        click.echo("\r" + line.ljust(self._width), nl=False, err=True)

    def bounds(self, progress: Progress) -> None:
        """The `progress` callback for `solve` and `analyse`."""
        self.show(f"score {progress.lower} to {progress.upper}, {effort(progress.stats)}")

    def clear(self) -> None:
        if self._width:
            click.echo("\r" + " " * self._width + "\r", nl=False, err=True)
            self._width = 0

    def echo(self, text: str, *, err: bool = False) -> None:
        """Prints and flushes a line that stays."""
        if self._width and (err or sys.stdout.isatty()):
            self.clear()
        click.echo(text, err=err)


def effort(stats: Stats) -> str:
    return (
        f"{words.count(stats.nodes)} nodes in {words.duration(stats.seconds)}, "
        f"{words.count(stats.nodes_per_second)} nodes/s"
    )
