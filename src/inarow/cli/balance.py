"""`inarow balance`."""

from random import Random
from typing import Any

import click

from inarow._core import words
from inarow._core.engine import balanced
from inarow._core.expected import expected_share
from inarow._core.requests import MAX_BALANCED, Request, any_seed
from inarow._datasets.reader import Position
from inarow.cli import _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status
from inarow.notation import format_move
from inarow.render.text import STONES


@click.command("balance")
@_positions.options
@_options.integer("--stones", least=1, most=MAX_BALANCED, default=1, help="How many moves to choose.")
@_options.time("The time for each position.", 1.0)
@click.option("--seed", type=int, help="Chooses which moves are tried. Without it, each run tries others.")
@_options.game
@_options.base
@_options.engine
def command(
    *, engine: _options.AnyEngine, stones: int, time: float, seed: int | None, base: int, **source: Any
) -> None:
    """Choose the next moves so that they leave a level game, as opening rules such as Swap2 ask.

    \b
    inarow balance --game gomoku start --stones 3
    inarow balance --game renju h8i9j10 --time 5
    """
    if time == float("inf"):
        raise click.UsageError("balance needs a finite --time")
    rng = Random(any_seed(seed))

    def answer(position: Position, status: Status) -> Answer:
        board = position.board
        moves, value = balanced(engine, board, stones, Request(time), rng)
        names = [format_move(board.game, move, base=base) for move in moves]
        expected = expected_share(value, engine._scale(board.game))
        summary = f"After {' '.join(names)}, {STONES[board.turn]} can expect {words.share(expected, None)}"
        return Answer(
            lambda: f"{summary} of the points.",
            plain=names,
            record={"balance": list(moves), "names": names, "expected": expected},
            rows=[{"names": " ".join(names), "expected": expected}],
            line=moves,
        )

    _positions.answer_each(answer, base=base, **source)
