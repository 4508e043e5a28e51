"""`inarow ugi`."""

import click

from inarow.cli import _options
from inarow.cli._session import serves
from inarow.game import Game
from inarow.protocols.session import Settings
from inarow.protocols.ugi import Ugi


@click.command("ugi")
@_options.game
@_options.base
@serves
def command(*, settings: Settings, game: Game, base: int) -> Ugi:
    """Speak the Universal Game Interface on standard input and output."""
    return Ugi(click.echo, settings, game, base)
