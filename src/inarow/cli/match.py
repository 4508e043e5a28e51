"""`inarow match`."""

import json
import math
import os
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import click

from inarow import _checks
from inarow._core.book import Book
from inarow._matches.match import GameRecord, play_match
from inarow._reports.match import game_line, summary_record, summary_text
from inarow.cli import _options
from inarow.cli._output import FORMATS, csv_text
from inarow.cli._status import Status
from inarow.game import Game
from inarow.protocols.players import check_player, open_player
from inarow.protocols.session import Settings


@click.command("match")
@click.argument("player", callback=_options.checked(check_player))
@click.argument("opponent", callback=_options.checked(check_player))
@click.option(
    "--games",
    type=click.IntRange(1, 100_000),
    default=20,
    show_default=True,
    metavar="N",
    help="Two for each opening.",
)
@_options.time("The time for a move.", default=0.1)
@click.option(
    "--grace",
    type=float,
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    callback=_options.checked(_checks.seconds),
    help="How late a UGI command's move may be before it forfeits the game.",
)
@click.option(
    "--opening-plies",
    type=click.IntRange(0, 400),
    default=2,
    show_default=True,
    metavar="N",
    help="Random moves that start each pair of games.",
)
@click.option(
    "--seed", type=int, default=0, show_default=True, help="The seed of the openings and the players."
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add each game to this file as it ends, one JSON object a line.",
)
@_options.game
@_options.base
@_options.threads
@_options.hash_mb
@_options.no_book
@_options.book
@_options.backend
@click.option("--format", type=click.Choice(FORMATS), default="text", show_default=True)
def command(
    *,
    player: str,
    opponent: str,
    games: int,
    time: float,
    grace: float,
    opening_plies: int,
    seed: int,
    save: Path | None,
    game: Game,
    base: int,
    threads: int,
    hash_mb: float,
    no_book: bool,
    book: Book | None,
    backend: str,
    format: str,
) -> None:
    """Play two players against each other, and rate the difference.

    A player is `inarow` (full strength), a level by name or number, `random`, or the command of a program
    that speaks UGI. One that crashes, hangs or moves illegally forfeits that game.

    \b
    inarow match perfect beginner
    inarow match inarow "python my_bot.py" --games 100 --save games.jsonl
    """
    if math.isinf(time):
        raise click.BadParameter("a match needs a limit", param_hint="--time")
    settings = Settings(time, None, hash_mb, threads, _options.book_option(no_book, book), backend)
    names = (player, opponent) if player != opponent else (f"{player} (1)", f"{opponent} (2)")
    records: list[GameRecord] = []
    with Status() as status, ExitStack() as stack:
        file = stack.enter_context(_open_to_add(save)) if save else None
        first, second = (
            stack.enter_context(open_player(name, settings, seed=f"{seed} {side}", grace=grace, base=base))
            for side, name in enumerate((player, opponent))
        )
        try:
            for record in play_match(
                game, first, second, games=games, seed=seed, opening_plies=opening_plies
            ):
                records.append(record)
                if file:
                    print(json.dumps(record.saved(names)), file=file, flush=True)
                if format == "text":
                    status.echo(game_line(len(records), record, names))
                status.show(f"{len(records)} of {games} games played")
        finally:  # Ctrl-C still reports the games that were finished.
            if records:
                status.echo(_summary(records, names, format))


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


def _summary(records: list[GameRecord], names: tuple[str, str], format: str) -> str:
    if format == "text":
        return f"\n{summary_text(records, names)}"
    record = summary_record(records, names)
    if format == "plain":
        return "{wins} {draws} {losses}".format_map(record)
    return json.dumps(record) if format == "json" else csv_text([record.keys(), record.values()])
