"""`inarow gauntlet`."""

import json

import click

from inarow import arena
from inarow.arena.players import check_player
from inarow.arena.report import elo_record
from inarow.cli import _options
from inarow.game import Game


@click.command("gauntlet")
@click.argument("player", callback=_options.checked(check_player))
@click.option("--games", type=int, default=20, show_default=True, metavar="N", help="Against each level.")
@_options.time("PLAYER's time for a move.", default=0.1)
@_options.seed("The seed of the openings and the levels.")
@_options.game
@_options.base
@_options.letters
@_options.formats("text", "json")
def command(
    *, player: str, games: int, time: float, seed: int, game: Game, base: int, letters: bool, format: str
) -> None:
    """Rate a player by matches against levels 1 to 5, at Connect Four or gomoku.

    PLAYER is anything that `inarow match` takes.

    \b
    inarow gauntlet mybot:agent
    inarow gauntlet gomocup:./pbrain-mine --game gomoku --games 40
    """
    rating = arena.gauntlet(player, game, games=games, time=time, seed=seed, base=base, letters=letters)
    levels = {
        level: {
            "wins": match.won,
            "draws": match.drawn,
            "losses": match.lost,
            "forfeits": len(match.forfeits),
        }
        for level, match in rating.matches.items()
    }
    record = {"player": player, **elo_record(rating.elo, *rating.interval), "levels": levels}
    click.echo(json.dumps(record) if format == "json" else str(rating))
