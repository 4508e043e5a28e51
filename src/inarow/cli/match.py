"""`inarow match`."""

import math
import os
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import click

from inarow import _checks
from inarow._backends import EngineSettings
from inarow._datasets.rows import Hints
from inarow.arena.pairing import Pairing
from inarow.arena.players import check_game, check_player
from inarow.arena.referee import GameRecord, random_openings
from inarow.arena.report import Forfeits, game_line, summary_record, summary_text
from inarow.arena.sprt import Sprt
from inarow.cli import _options, _positions
from inarow.cli._openings import read_openings
from inarow.cli._output import FORMATS, Printer
from inarow.cli._status import Status
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.records.saving import record_writer


def _hypotheses(text: str) -> Sprt:
    with suppress(ValueError):
        return Sprt.checked(tuple(map(float, text.split(","))))
    raise OptionError(
        f"give two Elo differences within 1,000, the lower first, such as 0,10, not {brief(text)}"
    )


@click.command("match")
@click.argument("player", callback=_options.checked(check_player))
@click.argument("opponent", callback=_options.checked(check_player))
@_options.integer("--games", 1, 100_000, default=20, help="Two for each opening.")
@_options.time("The time for a move.", default=0.1)
@_options.seconds("--grace", "How late a program's move may be before it forfeits the game.", default=1.0)
@_options.integer("--opening-plies", 0, 400, default=2, help="Random moves that start each pair of games.")
@click.option(
    "--openings",
    type=click.Path(exists=True, dir_okay=False),
    help="Start the pairs of games from the positions of this file, in order, and not at random.",
)
@_options.integer("--concurrency", 1, _checks.MAX_THREADS, default=1, help="Games to play side by side.")
@click.option(
    "--sprt",
    metavar="ELO0,ELO1",
    callback=_options.checked(_hypotheses),
    help="Stop once PLAYER is shown to be stronger by ELO1 or only by ELO0, or else after --games.",
)
@_options.seed("The seed of the openings and the players.")
@click.option(
    "--save",
    type=_options.FILE,
    help="Add each game to this file as it ends: SGF if the name ends in .sgf, and else a line of JSON.",
)
@_positions.reading
@_options.game
@_options.base
@_options.letters
@_options.settings
@_options.formats(*FORMATS)
def command(
    *,
    player: str,
    opponent: str,
    games: int,
    time: float,
    grace: float,
    opening_plies: int,
    openings: str | None,
    concurrency: int,
    sprt: Sprt | None,
    seed: int,
    save: Path | None,
    game: Game,
    base: int,
    letters: bool,
    settings: EngineSettings,
    format: str,
    **hints: Any,
) -> None:
    """Play two players against each other, and rate the difference.

    A player is `inarow` (full strength), a level by name or number, `random`, a Python function from a Board
    to a move as module:function, the command of a program that speaks UGI, or gomocup:COMMAND. One that
    crashes or moves illegally forfeits that game, and so does a program that hangs.

    \b
    inarow match perfect beginner
    inarow match mybot:agent club
    inarow match inarow "python my_bot.py" --games 100 --save games.jsonl
    inarow match inarow gomocup:./pbrain-mine --game gomoku --games 2000 --sprt 0,20 --concurrency 2
    """
    if math.isinf(time):
        raise click.BadParameter("a match needs a limit", param_hint="--time")
    settings = replace(settings, time=time)
    pairing = Pairing((player, opponent), (settings, settings), seed, grace, base, letters, concurrency)
    names, forfeits = pairing.names, Forfeits()
    records: list[GameRecord] = []
    check_game(player, game)
    check_game(opponent, game)
    write = record_writer(save, game) if save else None
    if openings:
        starts = read_openings(openings, game, Hints(base, **hints), (games + 1) // 2, (player, opponent))
    else:
        starts = random_openings(game, opening_plies, games, seed)

    with Status() as status, ExitStack() as stack:
        file = stack.enter_context(_open_to_add(save)) if save else None
        try:
            for record in stack.enter_context(closing(pairing.play(starts, games, sprt))):
                records.append(record)
                if file and write:
                    print(write(record.saved(names), record.forfeit), file=file, flush=True)
                if format == "text":
                    status.echo(game_line(len(records), record, names))
                if news := forfeits.news(len(records), record, names, headed=format != "text"):
                    status.echo(news, err=True)
                status.show(f"{len(records)} of {games} games played")
        finally:  # Ctrl-C still reports the games that were finished.
            if records:
                status.echo(_summary(records, names, sprt, format))


def _open_to_add(path: Path) -> TextIO:
    """The file, at the start of a fresh line even if an editor dropped its final newline."""
    unfinished = False
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as old:
            old.seek(-1, os.SEEK_END)
            unfinished = old.read(1) != b"\n"
    file = path.open("a", encoding="utf-8")
    file.write("\n" * unfinished)
    return file


def _summary(records: list[GameRecord], names: tuple[str, str], sprt: Sprt | None, format: str) -> str:
    if format == "text":
        return f"\n{summary_text(records, names, sprt)}"
    record = summary_record(records, names, sprt)
    if format == "plain":
        return "{wins} {draws} {losses}".format_map(record)
    return Printer(format).records(record)
