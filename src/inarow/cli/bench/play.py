"""`inarow bench play`."""

from dataclasses import asdict
from functools import partial

import click

from inarow import __version__
from inarow._io.process import ProcessError
from inarow.bench import play
from inarow.bench.machine import this_machine
from inarow.cli import _options
from inarow.cli._output import Printer
from inarow.cli._status import Status
from inarow.errors import OptionError

_TRIALS = ("first", "accuracy", "mcts", "negamax", "levels", "clock")


def _factor(value: float) -> float:
    if not 0 < value <= 100:
        raise OptionError(f"it must be above 0 and at most 100, not {value:g}")
    return value


_factor_option = partial(click.option, default=1.0, metavar="FACTOR", callback=_options.checked(_factor))


@click.command("play")
@click.argument("trials", nargs=-1, type=click.Choice(_TRIALS), metavar="[TRIALS]...")
@_factor_option("--size", help="Multiply the numbers of games and moves by this.")
@_factor_option("--pace", help="Multiply every time limit by this.")
@_options.seed("The seed of openings and positions.")
@_options.formats("text", "json", "csv")
def command(*, trials: tuple[str, ...], size: float, pace: float, seed: int, format: str) -> None:
    """Measure how strongly and how punctually the engine plays. All the trials take some minutes.

    \b
    first     20 games of Connect Four as first player, at 1 s a move
    accuracy  the share of perfect moves in 300 positions, at 10 ms, 100 ms and 1 s
    mcts      40 games each of 9x7 and gomoku against OpenSpiel's MCTS, at 0.1 s
    negamax   40 games against Kaggle's negamax agent, at 0.1 s
    levels    40 games each of Connect Four and gomoku against the level below
    clock     how many of 1,000 moves come on time

    \b
    inarow bench play
    inarow bench play levels clock --size 0.2
    """
    machine, printer = this_machine(), Printer(format)
    with Status() as status:
        if format == "text":
            status.echo(f"inarow {__version__} on {machine['cpu']}\n\n share  target")
        runner = play.Trials(size, pace, seed, status.show)
        results = (result for name in dict.fromkeys(trials or _TRIALS) for result in getattr(runner, name)())
        try:
            for result in results:
                record = asdict(result) | {"met": result.met} | machine
                status.echo(play.describe(result) if format == "text" else printer.records(record))
        except ProcessError as error:
            raise click.ClickException(str(error)) from None
