"""`inarow analyse`."""

from typing import Any

import click

from inarow._datasets.reader import Position
from inarow._reports import words
from inarow.cli import _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status
from inarow.notation import format_move

_ILLEGAL = -1000


@click.command("analyse")
@_positions.options
@_positions.check
@_positions.weak
@_options.game
@_options.base
@_options.time("Give up on a position after this long.")
@_options.engine
def command(*, engine: _options.AnyEngine, weak: bool, base: int, time: float | None, **source: Any) -> None:
    """Find the exact score of every move in a position.

    A position is its moves, such as 4453, or `start`. In the plain format, -1000 marks an illegal move.

    \b
    inarow analyse 4453
    inarow analyse --game tictactoe start
    inarow analyse --input positions.txt --format csv
    """

    def answer(position: Position, status: Status) -> Answer:
        board = position.board
        scores = engine.analyse(board, weak=weak, time=time, progress=status.bounds if status.live else None)
        score = max(scores.values()) if scores else engine.solve(board, weak=weak).score
        best = [move for move in scores if scores[move] == score]
        moves = range(board.game.move_count)
        names = [format_move(board.game, move, base=base) for move in moves]
        by_move = [scores.get(move) for move in moves]
        summary = {
            "score": score,
            "move": best[0] if best else None,
            "best": names[best[0]] if best else None,
        }

        def text() -> str:
            verdict = words.verdict(board, score, best, weak=weak, base=base)
            return (
                f"{verdict}\n\n{words.move_table(board, scores, weak=weak, base=base)}" if scores else verdict
            )

        return Answer(
            text,
            plain=[scores.get(move, _ILLEGAL) for move in moves],
            record=summary | {"scores": by_move},
            row=summary | {f"score_{name}": value for name, value in zip(names, by_move, strict=True)},
            score=score,
        )

    _positions.answer_each(answer, weak=weak, base=base, **source)
