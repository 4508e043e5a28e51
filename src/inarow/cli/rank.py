"""`inarow rank`."""

from typing import Any

import click

from inarow._core import words
from inarow._core.board import BaseBoard, refusal
from inarow._core.limits import MAX_NODES
from inarow._core.requests import MAX_TOP
from inarow._datasets.reader import Position
from inarow.cli import _options, _positions, _ranking
from inarow.cli._output import Answer
from inarow.cli._status import Status
from inarow.errors import OptionError
from inarow.notation import format_move, parse_moves
from inarow.results import Candidate

_USUAL_TOP = 5
_MOST_LIVE = 10
_COLUMNS = "name", "expected", "score", "lower", "upper", "line", "depth"


@click.command("rank")
@_positions.options
@_options.integer(
    "--top",
    least=1,
    most=MAX_TOP,
    help=f"How many moves. Fewer are searched deeper.  [default: all with gravity, else {_USUAL_TOP}]",
)
@click.option("--all", "every", is_flag=True, help="List every move.")
@click.option("--only", metavar="MOVES", help="Rank just these moves, such as h9,i10.")
@click.option("--exclude", metavar="MOVES", help="Leave out these moves.")
@click.option("--map", "draws_map", is_flag=True, help="Rank every move, and draw on the board which hold.")
@_options.time("The time for each position. With inf, it goes on until Ctrl-C or a proof.", 1.0)
@_options.integer(
    "--nodes",
    least=0,
    most=MAX_NODES,
    help="Stop after this many nodes. Without --time, the result is then the same on every run.",
)
@_options.game
@_options.base
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    top: int | None,
    every: bool,
    only: str | None,
    exclude: str | None,
    draws_map: bool,
    time: float | None,
    nodes: int | None,
    base: int,
    **source: Any,
) -> None:
    """List the best moves, each with the share of the points to expect, what is proven, and its line.

    A move that is proven to lose comes after every move that is not. A terminal shows the lines as they
    change, and Ctrl-C prints the table so far.

    \b
    inarow rank --game connect:9x7 5546
    inarow rank --game gomoku h8i9h9 --top 3 --time inf
    inarow rank --game gomoku h8h9i9g7i8 --map
    """
    if top and every:
        raise click.UsageError("give --top or --all, not both")
    if nodes is not None and not _options.is_given("time"):
        time = None

    def answer(position: Position, status: Status) -> Answer:
        board, latest = position.board, list[Candidate]()

        def name(candidate: Candidate) -> str:
            return format_move(board.game, candidate.move, base=base)

        def note(ranked: list[Candidate]) -> None:
            latest[:] = ranked
            status.show_lines(lambda: _ranking.ranking_table(board, ranked, base, _MOST_LIVE))

        count, stopped = top or (None if every or board.game.gravity else _USUAL_TOP), None
        moves = _chosen(board, only, exclude, base)
        try:
            ranked = engine.rank(
                board, time=time, top=None if draws_map else count, nodes=nodes, moves=moves, progress=note
            )
        except KeyboardInterrupt as interrupt:
            if not latest:
                raise
            ranked, stopped = latest, interrupt

        def text() -> str:
            if not ranked:
                return words.outcome(board, 0)
            table = _ranking.ranking_table(board, ranked, base, count)
            return f"{_ranking.MAP_LEGEND}\n\n{table}" if draws_map else table

        records = [_ranking.record(board, each, base) for each in ranked]
        return Answer(
            text,
            plain=[f"{name(each)}:{each.expected:g}" for each in ranked],
            record={"candidates": records},
            rows=[
                {"rank": place, **{column: fields[column] for column in _COLUMNS}}
                for place, fields in enumerate(records, 1)
            ]
            or [dict.fromkeys(("rank", *_COLUMNS))],
            stopped=stopped,
            marks={each.move: _ranking.map_mark(each) for each in ranked} if draws_map else None,
        )

    _positions.answer_each(answer, base=base, **source)


def _chosen(board: BaseBoard, only: str | None, exclude: str | None, base: int) -> set[int] | None:
    """An excluded move may be illegal, so that one list can serve many positions."""
    if board.is_over or (only is None and exclude is None):
        return None
    moves = legal = set(board.legal_moves())
    if only is not None and (illegal := (moves := set(parse_moves(board.game, only, base=base))) - legal):
        raise refusal(board, min(illegal), base)
    if not (moves := moves - set(parse_moves(board.game, exclude or "", base=base))):
        raise OptionError("--only and --exclude leave no move to rank")
    return moves
