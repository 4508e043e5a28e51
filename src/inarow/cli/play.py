"""`inarow play`."""

import click

from inarow import Board, Game
from inarow._io.text import open_binary, read_lines
from inarow.cli import _options
from inarow.cli._terminal_game import TerminalGame

_SIDES = {"first": {1}, "second": {2}, "both": {1, 2}, "none": set()}


@click.command("play")
@click.argument("moves", nargs=-1)
@_options.game
@_options.base
@click.option(
    "--side",
    type=click.Choice(list(_SIDES), case_sensitive=False),
    default="first",
    show_default=True,
    help="The side that you play. The first is X.",
)
@_options.level
@click.option("--seed", type=int, help="Makes a level's random choices repeatable.")
@_options.time("The time for each of the engine's moves, and for a hint.", 1.0)
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    moves: tuple[str, ...],
    game: Game,
    base: int,
    side: str,
    level: str,
    seed: int | None,
    time: float,
) -> None:
    """Play against the engine, from the empty board, after MOVES, or from a diagram or a FEN.

    At the prompt, type a move, or hint, undo, help or quit.

    \b
    inarow play --level 3
    inarow play --game gomoku --side second
    """
    board = Board.from_text(game, " ".join(moves), base=base)
    with open_binary("-") as stream:
        TerminalGame(board, engine, _SIDES[side], base, time, level, seed).run(read_lines(stream))
