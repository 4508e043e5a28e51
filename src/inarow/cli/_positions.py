"""What the commands that answer positions share: where the positions come from, and what a bad one does."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import click

from inarow._core.limits import OUT_OF_NODES
from inarow._datasets.cells import ORDERS, parse_codes
from inarow._datasets.moves import one_word
from inarow._datasets.reader import BadRow, Position, Reader
from inarow._datasets.rows import Hints
from inarow.cli import _options
from inarow.cli._output import FORMATS, Answer, Printer
from inarow.cli._status import CtrlC, Status
from inarow.errors import InputError, OptionError, SearchStopped
from inarow.game import Game
from inarow.native import Board
from inarow.results import weakened

_FILE_NAME = re.compile(r"^-$|[./][^\W\dxory]|[^\W\dxory][./]", re.IGNORECASE)

reading = _options.together(
    click.option(
        "--column",
        metavar="NAME",
        help="The column of the moves, the board or its first cell: a name or a number.",
    ),
    click.option(
        "--cells",
        metavar="EMPTY,FIRST,SECOND",
        callback=_options.checked(parse_codes),
        help="The codes of an empty cell and of each player's stones.",
    ),
    click.option(
        "--order",
        type=click.Choice(ORDERS),
        help="The order of the cells: row by row or column by column, from the top or up from the bottom.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several."),
)
"""The options that say how a file is written: the fields of `Hints` beside `base`."""

options = _options.together(
    click.argument("positions", nargs=-1),
    click.option(
        "--input",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True),
        help="Read the positions of this file. A pipe is read without it.",
    ),
    reading,
    click.option(
        "--format",
        type=click.Choice(FORMATS),
        help="[default: text for arguments, plain for a file or a pipe]",
    ),
)
"""What `answer_each` takes."""

check = click.option("--check", is_flag=True, help="Compare with each row's known score, or its bounds.")
weak = click.option("--weak", is_flag=True, help="Find only win, draw or loss: 1, 0 or -1.")


def answer_each(
    answer: Callable[[Position, Status], Answer],
    *,
    positions: Sequence[str],
    input: str | None,
    format: str | None,
    game: Game,
    base: int,
    check: bool = False,
    weak: bool = False,
    largest: int = 0,
    nodes: int | None = None,
    **hints: Any,
) -> None:
    """Prints each position's answer. Any that fails is reported, and the exit status is then 1."""
    _require_one_source(positions, input, check)
    format = format_for(format, positions)
    printer, positions = Printer(format), with_turns_joined(positions)
    entries, place = _arguments(positions, game, base), "position {}" * (len(positions) > 1)
    checks = _CheckCounts(weak)
    failed = doubted = False
    with Status() as status, ExitStack() as cleanup:
        if not positions:
            reader = Reader(input or "-", game, Hints(base, **hints), scored=check, largest=largest)
            entries, place = cleanup.enter_context(reader).positions(), reader.table.unit + " {}"
        for entry in entries:
            status.subject = place.format(entry.number)
            where = f"{status.subject}: " * bool(place)
            try:
                if isinstance(entry, BadRow):
                    raise entry.error
                if entry.doubt and not doubted:
                    doubted = True
                    status.echo(f"Note: {where}{entry.doubt}", err=True)
                result = answer(entry, status)
                # A plain line has no room for bounds.
                if not (isinstance(result.stopped, SearchStopped) and format == "plain"):
                    status.echo(printer.answer(entry, result, base))
                if result.stopped:
                    raise result.stopped
                fault = checks.compare(entry, result.score) if check else None
            except InputError as error:
                fault = str(error)
            except CtrlC as stop:
                if format == "plain":
                    status.echo(
                        f"{where}stopped: the score is between {stop.lower} and {stop.upper}", err=True
                    )
                raise KeyboardInterrupt from None
            except SearchStopped as stop:
                fault = f"{shortage(stop, nodes)}: the score is between {stop.lower} and {stop.upper}"
            if fault:
                failed = True
                status.echo(f"Error: {where}{fault}", err=True)
            status.show()
        if check:
            status.echo(checks.summary(), err=True)
    if failed or (check and not checks.right):
        raise click.exceptions.Exit(1)


def shortage(stop: SearchStopped, nodes: int | None) -> str:
    return OUT_OF_NODES if stop.stats.nodes == nodes else "out of time"


def format_for(format: str | None, positions: Sequence[str]) -> str:
    return format or ("text" if positions else "plain")


def _require_one_source(positions: Sequence[str], input: str | None, check: bool) -> None:
    if positions and input:
        raise click.UsageError("give positions as arguments or with --input, not both")
    if positions and check:
        raise click.UsageError("--check needs lines with known scores, from --input FILE or a pipe")
    if not positions and not input and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("give a position such as 4453 or start, or --input FILE, or pipe lines in")


def _arguments(positions: Sequence[str], game: Game, base: int) -> Iterator[Position | BadRow]:
    for number, text in enumerate(positions, 1):
        try:
            board = Board.from_text(game, text, base=base)
            yield Position(number, one_word(game, text, base), board)
        except InputError as error:
            yield BadRow(number, with_file_hint(error, text))


def with_file_hint(error: InputError, text: str) -> InputError:
    """The error in a typed position, which also mentions --input if the text looks like a file's name."""
    return type(error)(str(error) + "; to read a file, pass --input FILE" * bool(_FILE_NAME.search(text)))


def sound_boards(reader: Reader, name: str) -> Iterator[tuple[str, Board]]:
    """Each board of a file, after its place there. It refuses a bad row, and prints the first doubt."""
    doubted = False
    for entry in reader.positions():
        place = f"{name}, {reader.table.unit} {entry.number}"
        if isinstance(entry, BadRow):
            raise OptionError(f"{place}: {entry.error}")
        if entry.doubt and not doubted:
            doubted = True
            click.echo(f"Note: {place}: {entry.doubt}", err=True)
        yield place, entry.board


def with_turns_joined(words: Sequence[str]) -> list[str]:
    """The shell parts an unquoted FEN from its side to move."""
    joined: list[str] = []
    for word in words:
        if word.lower() in ("x", "o", "r", "y") and joined and "/" in joined[-1]:
            word = f"{joined.pop()} {word}"
        joined.append(word)
    return joined


class _CheckCounts:
    def __init__(self, weak: bool) -> None:
        self._weak = weak
        self.right = self.wrong = self.unknown = 0

    def compare(self, position: Position, score: int | None) -> str | None:
        """Counts one answer, and says what is wrong with it."""
        lower, upper = position.bounds if position.known is None else (position.known, position.known)
        if score is None or (lower is None and upper is None):
            self.unknown += 1
            return None
        if lower is not None and score < weakened(lower, self._weak):
            claim = f"at least {lower}"
        elif upper is not None and score > weakened(upper, self._weak):
            claim = f"at most {upper}"
        else:
            self.right += 1
            return None
        self.wrong += 1
        return f"the score is {score}, but the line says {claim if position.known is None else lower}"

    def summary(self) -> str:
        checked = self.right + self.wrong
        if not checked:
            return "Error: nothing was checked: no line that was answered has a known score"
        unknown = f"; {self.unknown:,} more had no known score" * bool(self.unknown)
        return f"{self.right:,} of {checked:,} scores match{unknown}"
