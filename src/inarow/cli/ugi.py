"""`inarow ugi`."""

import click

from inarow._backends import Settings
from inarow.cli import _options
from inarow.cli._session import serves
from inarow.game import Game
from inarow.protocols.ugi import Ugi
from inarow.protocols.ugi_dialect import Dialect


@click.command("ugi")
@_options.game
@_options.base
@_options.letters
@serves
def command(*, settings: Settings, game: Game, base: int, letters: bool) -> Ugi:
    """Speak the Universal Game Interface on standard input and output."""
    return Ugi(click.echo, settings, game, Dialect(base, letters))
