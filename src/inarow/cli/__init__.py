"""The `inarow` command. Each subcommand is a module here that defines `command`, loaded only when needed."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from inarow import __version__
from inarow.errors import InputError, OutdatedWarning, SearchStopped

# Each group of commands in the help, with a line for each. Showing it loads none of them.
_GROUPS = {
    "Analyse a position": {
        "solve": "Prove the result of perfect play, and give a best move.",
        "analyse": "Prove the result of every move.",
        "rank": "List the best moves, with estimates where there is no proof.",
        "forced-win": "Find a win by threats, as in a gomoku puzzle.",
        "search": "Find the minimax value at a fixed depth.",
        "balance": "Find opening moves that leave a level game.",
    },
    "Play and review": {
        "play": "Play against the engine in the terminal.",
        "review": "See where a game was won and lost.",
        "serve": "Open an analysis board in the browser, with a JSON API.",
    },
    "Work with files": {
        "label": "Add exact scores to each row of a data set.",
        "book": "Build or check an opening book.",
        "evidence": "Check or export a saved proof.",
    },
    "Measure or enter a bot": {
        "match": "Play two players against each other.",
        "gauntlet": "Rate a player by matches against the levels.",
        "grade": "Compare a player's moves with the exact scores.",
        "ugi": "Play through the Universal Game Interface.",
        "gomocup": "Play through the Gomocup (Piskvork) protocol.",
        "kaggle": "Write a submission for Kaggle's ConnectX.",
    },
    "Study search": {
        "tree": "Draw the tree that a classic algorithm searches.",
        "bench": "Measure speed, pruning and strength on this machine.",
    },
}
_COMMANDS = [name for group in _GROUPS.values() for name in group]
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "analyse" if cmd_name == "analyze" else cmd_name
        if name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{name.replace('-', '_')}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for heading, group in _GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), job) for name, job in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for players' names
        try:
            with _plain_warnings():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except (InputError, SearchStopped) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("the system has no more memory: lower --hash or --threads") from None
        except OSError as error:
            if error.errno in _CLOSED_PIPE and not error.filename:
                # The reader has gone. Python would complain again on flushing at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(141)
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """A warning about a user's file needs no line of our source."""
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **options: Any) -> None:
        if category is OutdatedWarning:
            click.echo(f"Warning: {message}", err=True)
        else:
            show_other(message, category, *place, **options)

    with warnings.catch_warnings(action="default", category=OutdatedWarning):
        warnings.showwarning = show
        yield


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="inarow")
def main() -> None:
    """Solve, search and play Connect Four, tic-tac-toe, gomoku and other k-in-a-row games.

    To ask about a position, start with `solve`, or with `analyse` to see every move. Both are exact, so they
    can take too long on a large board. There, use `rank`, which answers in a second. Use `forced-win` for a
    puzzle, and `search` only to study alpha-beta or to try your own evaluation.

    `inarow COMMAND --help` describes a command.
    """


def pbrain() -> None:
    """`inarow gomocup`, under the name that Gomocup managers look for."""
    main(["gomocup", *sys.argv[1:]], prog_name="inarow")
