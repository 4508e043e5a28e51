"""`inarow ugi`."""

import click

from inarow._backends import EngineSettings
from inarow.arena.players.ugi_dialect import Dialect
from inarow.cli import _options
from inarow.cli._session import serves
from inarow.game import Game
from inarow.protocols.ugi import Ugi


@click.command("ugi")
@_options.game
@_options.base
@_options.letters
@serves
def command(*, settings: EngineSettings, game: Game, base: int, letters: bool) -> Ugi:
    """Speak the Universal Game Interface on standard input and output."""
    return Ugi(click.echo, settings, game, Dialect(base, letters))
