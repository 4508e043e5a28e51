"""`inarow forced-win`."""

from typing import Any

import click

from inarow._core import words
from inarow._datasets.reader import Position
from inarow.cli import _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status
from inarow.errors import InputError, SearchStopped
from inarow.notation import format_move, format_moves
from inarow.render.text import STONES


@click.command("forced-win")
@_positions.options
@click.option("--fours", is_flag=True, help="Look only for a win by continuous fours (VCF).")
@_options.game
@_options.base
@_options.time("Give up on a position after this long.")
@_options.engine
def command(*, engine: _options.AnyEngine, fours: bool, base: int, time: float | None, **source: Any) -> None:
    """Find a win by threats for the side to move, with its line.

    The win need not be the shortest. For that, and for any other kind of win, use `inarow solve`.

    \b
    inarow forced-win --game gomoku h8a1i8a15h9o1
    inarow forced-win --game renju --fours --input puzzles.txt
    """

    def answer(position: Position, status: Status) -> Answer:
        board = position.board
        try:
            line = engine.forced_win(board, threes=not fours, time=time)
        except SearchStopped:
            raise InputError("out of time: no win was found or ruled out") from None
        written = line and format_moves(board.game, line, base=base)

        def text() -> str:
            if board.is_over:
                return words.outcome(board, 0)
            if not line:
                return f"{STONES[board.turn]} has no win by fours" + " and threes" * (not fours)
            names = " ".join(format_move(board.game, move, base=base) for move in line)
            return f"{STONES[board.turn]} wins by threats: {names}"

        record = {
            "move": line and line[0],
            "best": line and format_move(board.game, line[0], base=base),
            "plies": line and len(line),
            "line": written,
        }
        return Answer(text, [written or "none"], record)

    _positions.answer_each(answer, base=base, **source)
