"""The options that put the user's evaluation in a depth-limited search."""

import functools
from collections.abc import Callable
from typing import Any

import click

from inarow._core.hooks import Hooks, is_blamed
from inarow.arena.players.functions import load_named
from inarow.arena.referee import own_traceback
from inarow.cli import _options
from inarow.errors import OptionError


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --evaluate and --symmetric, and passes them to the command as `hooks`."""

    @click.option(
        "--evaluate",
        metavar="MODULE:FUNCTION",
        callback=_options.checked(_load),
        help="Your own evaluation, in Python or compiled, in place of the open lines.",
    )
    @click.option("--symmetric", is_flag=True, help="Your evaluation gives mirror images the same value.")
    @functools.wraps(command)
    def run(*, evaluate: object, symmetric: bool, **others: Any) -> None:
        try:
            command(hooks=Hooks.checked(evaluate, None, symmetric), **others)
        except Exception as error:
            if not is_blamed(error):
                raise
            raise click.ClickException(f"the evaluation failed:\n{own_traceback(error)}") from None

    return run


def _load(name: str) -> object:
    if (evaluate := load_named(name)) is None:
        raise OptionError(f"{name} is None, not an evaluation")
    return Hooks.checked(evaluate).evaluation
