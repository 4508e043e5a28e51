"""`inarow grade`."""

import json
import re
import warnings
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from inarow import learn
from inarow._core.board import stated_turn
from inarow._core.diagrams import diagram_word
from inarow._core.limits import solvable_cells
from inarow._datasets.reader import Reader
from inarow._datasets.rows import Hints
from inarow._io.pipes import as_regular_file
from inarow.arena.players import check_game, check_player
from inarow.arena.referee import own_traceback
from inarow.cli import _options, _positions
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_move


def _plies(text: str) -> range:
    found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", text.strip())
    if found and (plies := range(int(found[1]), int(found[2] or found[1]) + 1)):
        return plies
    raise OptionError(f"give a ply, or the first and the last such as 8-20, not {brief(text)}")


@click.command("grade")
@click.argument("player", callback=_options.checked(check_player))
@_options.integer("--positions", 1, default=1000, help="How many to sample, without --input.")
@click.option("--plies", metavar="A-B", callback=_options.checked(_plies), help="Sample only at these plies.")
@_options.seed("The seed of the sample and the player.")
@click.option(
    "--input",
    "source",
    type=click.Path(exists=True, dir_okay=False),
    help="Grade on the positions of this file, and not on a sample.",
)
@_positions.reading
@_options.integer("--worst", 0, default=3, help="Mistakes to show.")
@_options.plot("Draw the rates by ply.")
@_options.time("The time for a move of inarow or a program.", default=0.1)
@_options.seconds("--solve-time", "Leave out the positions that take longer to solve.")
@_options.game
@_options.base
@_options.formats("text", "json")
def command(
    *,
    player: str,
    positions: int,
    plies: range | None,
    seed: int,
    source: str | None,
    worst: int,
    plot: Path | None,
    time: float,
    solve_time: float | None,
    game: Game,
    base: int,
    format: str,
    **hints: Any,
) -> None:
    """Grade a player's moves against the exact scores, and show its worst mistakes.

    PLAYER is anything that `inarow match` takes, such as a Python function from a Board to a move.

    \b
    inarow grade mybot:agent
    inarow grade club --positions 5000 --plies 8-30 --plot club.png
    """
    check_game(player, game)
    if source and plies:
        raise click.UsageError("--plies is for a sample, so it does not go with --input")
    first_solvable = game.cells - solvable_cells(game)
    if not source and solve_time is None and (plies[0] if plies else 0) < first_solvable:
        raise click.UsageError(
            f"a grade needs exact scores, and {game} may be out of the solver's reach before ply "
            f"{first_solvable}: give later --plies or a --solve-time, or use `inarow match`"
        )
    if source:
        boards: object = _read(source, game, Hints(base, **hints))
    else:
        boards = learn.sample(game, positions, plies=plies, seed=seed)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* are left out")  # The report says so.
            grade = learn.grade(
                game, boards, player, worst=worst, time=solve_time, move_time=time, seed=seed, base=base
            )
    except (Exception, SystemExit) as error:
        if not hasattr(error, "__notes__"):
            raise
        raise click.ClickException(f"{player} raised an error:\n{own_traceback(error)}") from None
    if format == "json":
        click.echo(json.dumps({"player": player, "game": str(game), **_record(grade, base)}))
    else:
        heading = ["The worst mistakes:"] * bool(grade.worst)
        mistakes = (learn.mistake_text(mistake, base) for mistake in grade.worst)
        click.echo("\n\n".join([f"{player} at {game}", str(grade), *heading, *mistakes]))
    if plot:
        grade.plot(plot)


def _read(path: str, game: Game, hints: Hints) -> list[Board]:
    boards = []
    with as_regular_file(path) as file, Reader(str(file), game, hints) as reader:
        for place, board in _positions.sound_boards(reader, path):
            if board.is_over:
                raise OptionError(f"{place}: the game is over, so there is no move")
            boards.append(board)
    return boards


def _record(grade: learn.Grade, base: int) -> dict[str, object]:
    def name(board: Board, move: int | None) -> str | None:
        return None if move is None else format_move(board.game, move, base=base)

    return {
        **{field.name: getattr(grade, field.name) for field in fields(learn.Rates)},
        "unproven": grade.unproven,
        "by_ply": [{"ply": ply, **asdict(rates)} for ply, rates in grade.by_ply.items()],
        "worst": [
            {
                "position": diagram_word(mistake.board.game, mistake.board.cells, stated_turn(mistake.board)),
                "move": name(mistake.board, mistake.move),
                "score": mistake.score,
                "best": [name(mistake.board, move) for move in mistake.best],
                "best_score": mistake.best_score,
            }
            for mistake in grade.worst
        ],
    }
