"""The options that several commands share."""

import functools
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from inarow import _checks
from inarow._backends import AnyEngine as AnyEngine
from inarow._backends import EngineSettings
from inarow._core.book import Book
from inarow._core.limits import MAX_NODES
from inarow.errors import InputError, OptionError, brief
from inarow.game import Game
from inarow.levels import LEVELS, level_name

_Command = TypeVar("_Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
"""One that need not exist yet."""


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """One decorator for several options, which the help lists in this order."""

    def add(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def is_given(name: str) -> bool:
    """Did the user set this option of the running command?"""
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def checked(check: Any) -> Any:
    """A Click callback that passes a value through `check`, turning its refusal into a usage error."""

    def callback(ctx: click.Context, param: click.Parameter, value: object) -> object:
        try:
            return None if value is None else check(value)
        except InputError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def integer(
    flag: str, least: int, most: int | None = None, *, metavar: str | None = "N", **attributes: Any
) -> Callable[[_Command], _Command]:
    kind = click.IntRange(least, most)
    return click.option(flag, type=kind, metavar=metavar, show_default=True, **attributes)


def seconds(flag: str, help: str, default: float | None = None) -> Callable[[_Command], _Command]:
    return click.option(
        flag,
        type=float,
        default=default,
        show_default=True,
        metavar="SECONDS",
        callback=checked(_checks.seconds),
        help=help,
    )


def time(help: str, default: float | None = None) -> Callable[[_Command], _Command]:
    return seconds("--time", help, default)


def seed(help: str) -> Callable[[_Command], _Command]:
    return click.option("--seed", type=int, default=0, show_default=True, help=help)


def formats(*names: str) -> Callable[[_Command], _Command]:
    """`--format`, whose default is the first name."""
    return click.option("--format", type=click.Choice(names), default=names[0], show_default=True)


def plot(help: str) -> Callable[[_Command], _Command]:
    return click.option("--plot", metavar="FILE", callback=checked(_plot_path), help=help)


def _plot_path(name: str) -> Path:
    """Refuses, before a long run, what drawing would fail on after it."""
    path = Path(name)
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise OptionError(f"a plot's name ends in .png, .svg or .pdf, unlike {brief(name)}")
    if not path.parent.is_dir():
        raise OptionError(f"there is no folder {path.parent}")
    if not find_spec("matplotlib"):
        raise OptionError("plots need Matplotlib: pip install 'inarow[plot]'")
    return path


def _megabytes(value: float) -> float:
    _checks.table_bytes(value)
    return value


game = click.option(
    "--game",
    default="connect4",
    show_default=True,
    metavar="NAME",
    callback=checked(Game.parse),
    help="connect4, tictactoe, gomoku, gomoku:standard, renju, caro, caro:exact, "
    "connect:WxH[:K] or mnk:WxH:K[:RULE].",
)
base = integer(
    "--base",
    least=0,
    most=1,
    default=1,
    metavar="0|1",
    help="The number of the first column, and of the top row in x,y.",
)
letters = click.option(
    "--letters", is_flag=True, help="Write columns in UGI as a, b, c, for programs that read no numbers."
)
threads = integer("--threads", 1, _checks.MAX_THREADS, default=1, help="Search threads.")
hash_mb = click.option(
    "--hash",
    "hash_mb",
    type=float,
    default=64,
    show_default=True,
    metavar="MB",
    callback=checked(_megabytes),
    help="The size of the transposition table.",
)
no_book = click.option("--no-book", is_flag=True, help="Use no opening book.")
book = click.option(
    "--book", metavar="FILE", callback=checked(Book.load), help="An opening book of your own."
)
backend = click.option(
    "--backend",
    type=click.Choice(["native", "reference"]),
    default="native",
    show_default=True,
    help="The compiled engine, or the pure-Python one.",
)
level = click.option(
    "--level",
    metavar="LEVEL",
    default=LEVELS[-1],
    show_default=True,
    callback=checked(level_name),
    help=f"1 to {len(LEVELS)}, or a name: {', '.join(LEVELS)}.",
)


def nodes(help: str) -> Callable[[_Command], _Command]:
    return click.option("--nodes", type=click.IntRange(0, MAX_NODES), metavar="N", help=help)


exact_nodes = nodes("Give up on a position after this many nodes: at the same point in every run.")


def book_option(no_book: bool, book: Book | None) -> bool | Book:
    """What `--no-book` and `--book` mean to an engine."""
    game = click.get_current_context().params.get("game")
    if book is not None and game not in (None, book.game):
        click.echo(f"Note: the book is not used for {game}. It is for --game {book.game}.", err=True)
    return False if no_book else True if book is None else book


def settings(command: Callable[..., None]) -> Callable[..., None]:
    """Adds all the options that describe an engine, and passes them to the command as `settings`."""

    @together(threads, hash_mb, no_book, book, backend)
    @functools.wraps(command)
    def run(*, no_book: bool, book: Book | None, **options: Any) -> None:
        own = {name: options.pop(name) for name in ("threads", "hash_mb", "backend")}
        command(settings=EngineSettings(book=book_option(no_book, book), **own), **options)

    return run


def engine(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the same options, and passes the command their engine as `engine`."""

    @settings
    @functools.wraps(command)
    def run(*, settings: EngineSettings, **options: Any) -> None:
        command(engine=settings.engine(), **options)

    return run
