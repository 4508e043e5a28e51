"""`inarow solve`."""

from typing import Any

import click

from inarow._datasets.reader import Position
from inarow._reports import words
from inarow.cli import _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status, effort
from inarow.notation import format_move


@click.command("solve")
@_positions.options
@_positions.check
@_positions.weak
@_options.game
@_options.base
@_options.time("Give up on a position after this long.")
@_options.engine
def command(*, engine: _options.AnyEngine, weak: bool, base: int, time: float | None, **source: Any) -> None:
    """Find a position's exact score and a best move.

    A position is its moves, such as 4453, or `start`. For the result of every move, use `inarow analyse`.

    \b
    inarow solve 4453
    inarow solve --game tictactoe b2a1
    inarow solve --input positions.txt --check
    """

    def answer(position: Position, status: Status) -> Answer:
        board = position.board
        found = engine.solve(board, weak=weak, time=time, progress=status.bounds if status.live else None)
        best = [] if found.move is None else [found.move]
        record = {
            "score": found.score,
            "move": found.move,
            "best": format_move(board.game, best[0], base=base) if best else None,
            "plies": found.plies,
            "nodes": found.stats.nodes,
            "seconds": round(found.stats.seconds, 6),
        }

        def text() -> str:
            verdict = words.verdict(board, found.score, best, weak=weak, base=base)
            return f"{verdict}\n{effort(found.stats)}" if found.stats.nodes > 1 else verdict

        return Answer(text, [found.score], record, score=found.score)

    _positions.answer_each(answer, weak=weak, base=base, **source)
