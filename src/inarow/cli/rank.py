"""`inarow rank`."""

from typing import Any

import click

from inarow._core import words
from inarow._core.limits import MAX_NODES
from inarow._core.requests import MAX_TOP
from inarow._datasets.reader import Position
from inarow.cli import _options, _positions, _ranking
from inarow.cli._output import Answer
from inarow.cli._status import Status
from inarow.notation import format_move
from inarow.results import Candidate

_USUAL_TOP = 5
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
@_options.time("The time for each position.", 1.0)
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
    time: float | None,
    nodes: int | None,
    base: int,
    **source: Any,
) -> None:
    """List the best moves, each with the share of the points to expect, what is proven, and its line.

    A move that is proven to lose comes after every move that is not.

    \b
    inarow rank --game connect:9x7 5546
    inarow rank --game gomoku h8i9h9 --top 3 --time 5
    """
    if top and every:
        raise click.UsageError("give --top or --all, not both")
    if nodes is not None and not _options.is_given("time"):
        time = None

    def answer(position: Position, status: Status) -> Answer:
        board = position.board

        def name(candidate: Candidate) -> str:
            return format_move(board.game, candidate.move, base=base)

        def note(ranked: list[Candidate]) -> None:
            status.show(f"depth {ranked[0].depth}, best {name(ranked[0])}, {ranked[0].expected:.0%}")

        count = top or (None if every or board.game.gravity else _USUAL_TOP)
        ranked = engine.rank(board, time=time, top=count, nodes=nodes, progress=note)
        records = [_ranking.record(board, each, base) for each in ranked]
        return Answer(
            lambda: _ranking.ranking_table(board, ranked, base) if ranked else words.outcome(board, 0),
            plain=[f"{name(each)}:{each.expected:g}" for each in ranked],
            record={"candidates": records},
            rows=[
                {"rank": place, **{column: fields[column] for column in _COLUMNS}}
                for place, fields in enumerate(records, 1)
            ]
            or [dict.fromkeys(("rank", *_COLUMNS))],
        )

    _positions.answer_each(answer, base=base, **source)
