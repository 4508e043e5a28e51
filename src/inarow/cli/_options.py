"""The options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import click

from inarow import _checks
from inarow._backends import AnyEngine as AnyEngine
from inarow._backends import engine_class
from inarow._core.book import Book
from inarow.errors import InputError
from inarow.game import Game
from inarow.levels import LEVELS, level_name

_Command = TypeVar("_Command", bound=Callable[..., Any])


def checked(check: Any) -> Any:
    """A Click callback that passes a value through `check`, turning its refusal into a usage error."""

    def callback(ctx: click.Context, param: click.Parameter, value: object) -> object:
        try:
            return None if value is None else check(value)
        except InputError as error:
            raise click.BadParameter(str(error)) from None

    return callback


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
base = click.option(
    "--base",
    type=click.IntRange(0, 1),
    metavar="0|1",
    default=1,
    show_default=True,
    help="The number of the first column, and of the top row in x,y.",
)
letters = click.option(
    "--letters", is_flag=True, help="Write columns in UGI as a, b, c, for programs that read no numbers."
)
threads = click.option(
    "--threads",
    type=click.IntRange(1, _checks.MAX_THREADS),
    metavar="N",
    default=1,
    show_default=True,
    help="Search threads.",
)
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


def time(help: str, default: float | None = None) -> Callable[[_Command], _Command]:
    return click.option(
        "--time",
        type=float,
        default=default,
        show_default=True,
        metavar="SECONDS",
        callback=checked(_checks.seconds),
        help=help,
    )


def make_engine(
    *, backend: str = "native", hash_mb: float, threads: int, no_book: bool, book: Book | None = None
) -> AnyEngine:
    """The engine that the options above describe."""
    return engine_class(backend)(hash_mb, threads, book_option(no_book, book))


def book_option(no_book: bool, book: Book | None) -> bool | Book:
    """What `--no-book` and `--book` mean to an engine."""
    return False if no_book else True if book is None else book


def engine(command: Callable[..., None]) -> Callable[..., None]:
    """Adds all the options that describe an engine, and passes the command that engine as `engine`."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        own = {name: options.pop(name) for name in ("backend", "hash_mb", "threads", "no_book", "book")}
        command(engine=make_engine(**own), **options)

    return threads(hash_mb(no_book(book(backend(run)))))
