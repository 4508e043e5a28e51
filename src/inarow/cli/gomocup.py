"""`inarow gomocup`."""

import click

from inarow._backends import EngineSettings
from inarow.cli import _options
from inarow.cli._session import serves
from inarow.protocols.yixin import Yixin


@click.command("gomocup")
@click.option("--force-utf8", is_flag=True, hidden=True, expose_value=False)  # The Yixin board passes it.
@serves
def command(*, settings: EngineSettings) -> Yixin:
    """Speak the Gomocup (Piskvork) protocol on standard input and output.

    It plays freestyle, standard, renju and caro, and Swap2 openings, on boards up to 20x20. The same
    program is installed as pbrain-inarow. Under a match clock alone, a move takes a share of what is left,
    and at most --time if you give it. The Yixin board and pygomo-lib can analyse with it too.
    """
    return Yixin(click.echo, settings, time_given=_options.is_given("time"))
