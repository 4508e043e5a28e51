"""`inarow analyse`."""

from typing import Any

import click

from inarow._core import words
from inarow._core.arrays import ILLEGAL
from inarow._core.engine import ranking
from inarow._core.requests import MAX_TOP, Request
from inarow._datasets.reader import Position
from inarow.cli import _options, _positions
from inarow.cli._output import Answer
from inarow.cli._ranking import ranking_table
from inarow.cli._status import CtrlC, Status
from inarow.errors import SearchStopped
from inarow.native import Board
from inarow.notation import format_move
from inarow.results import Candidate, weakened

_RANKING_SHARE = 0.3
_MOST_RANKING_SECONDS = 2.0
_MOST_SHOWN = 20


@click.command("analyse")
@_positions.options
@_positions.check
@_positions.weak
@_options.game
@_options.base
@_options.time("Give up on a position after this long.")
@_options.exact_nodes
@_options.engine
def command(
    *, engine: _options.AnyEngine, weak: bool, base: int, time: float | None, nodes: int | None, **source: Any
) -> None:
    """Find the exact score of every move in a position.

    A position is its moves, such as 4453, or `start`. In the plain format, -1000 marks an illegal move.
    Out of time, the text format shows what is proven and ranks the rest, as `inarow rank` does.

    \b
    inarow analyse 4453
    inarow analyse --game tictactoe start
    inarow analyse --input positions.txt --format csv
    """
    as_text = _positions.format_for(source["format"], source["positions"]) == "text"
    ranking_time = min((time or 0) * _RANKING_SHARE, _MOST_RANKING_SECONDS) if as_text else 0

    def answer(position: Position, status: Status) -> Answer:
        board, seconds = position.board, time and time - ranking_time
        try:
            with status.keeping_bounds():
                scores = engine.analyse(board, weak=weak, time=seconds, nodes=nodes, progress=status.bounds)
        except SearchStopped as stop:
            if not as_text or isinstance(stop, CtrlC) or stop.stats.nodes == nodes:
                verdict = words.unfinished(board, stop.lower, stop.upper)
                record, row = _fields(board, base, stop.lower, stop.upper, None, stop.scores)
                return Answer(lambda: verdict, [], record, [row], stopped=stop)
            ranked = _rank_after(stop, engine, board, weak, ranking_time)
            bounds = {each.move: (weakened(each.lower, weak), weakened(each.upper, weak)) for each in ranked}
            if any(lower < upper for lower, upper in bounds.values()):
                stopped = SearchStopped(*map(max, zip(*bounds.values(), strict=True)))
                return Answer(
                    lambda: ranking_table(board, ranked, base, _MOST_SHOWN), [], {}, stopped=stopped
                )
            scores = {move: bounds[move][0] for move in sorted(bounds)}
        score = max(scores.values()) if scores else engine.solve(board, weak=weak).score
        best = [move for move in scores if scores[move] == score]
        record, row = _fields(board, base, score, score, best[0] if best else None, scores)

        def text() -> str:
            verdict = words.verdict(board, score, best, weak=weak, base=base)
            return (
                f"{verdict}\n\n{words.move_table(board, scores, weak=weak, base=base)}" if scores else verdict
            )

        plain = [scores.get(move, ILLEGAL) for move in range(board.game.move_count)]
        return Answer(text, plain, record, [row], score)

    _positions.answer_each(answer, weak=weak, base=base, nodes=nodes, **source)


def _fields(
    board: Board, base: int, lower: int, upper: int, best: int | None, scores: dict[int, int]
) -> tuple[dict[str, object], dict[str, object]]:
    """The JSON object and the CSV row."""
    names = [format_move(board.game, move, base=base) for move in range(board.game.move_count)]
    summary: dict[str, object] = {
        "score": lower if lower == upper else None,
        "move": best,
        "best": None if best is None else names[best],
    }
    by_move = {f"score_{name}": scores.get(move) for move, name in enumerate(names)}
    bounds = {"lower": lower, "upper": upper}
    return {**summary, "scores": list(by_move.values()), **bounds}, {**summary, **by_move, **bounds}


def _rank_after(
    stop: SearchStopped, engine: _options.AnyEngine, board: Board, weak: bool, seconds: float
) -> list[Candidate]:
    """The moves in order, with what the stopped analysis had proven."""
    most = board.game.win_score(1)

    def widened(lower: int, upper: int) -> tuple[int, int]:
        """A weak 1 is any win, and a weak -1 any loss."""
        return -most if weak and lower < 0 else lower, most if weak and upper > 0 else upper

    known = {
        move: widened(stop.lower if move == stop.move else -most, stop.upper) for move in board.legal_moves()
    }
    known |= {move: widened(score, score) for move, score in stop.scores.items()}
    return ranking(engine, board, Request(seconds, top=MAX_TOP, known=known)).candidates
