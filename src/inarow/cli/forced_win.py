"""`inarow forced-win`."""

from time import perf_counter
from typing import Any

import click

from inarow._core import words
from inarow._core.limits import OUT_OF_NODES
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
@_options.exact_nodes
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    fours: bool,
    base: int,
    time: float | None,
    nodes: int | None,
    **source: Any,
) -> None:
    """Find a win by threats for the side to move, and number its moves on the board.

    At five in a row, what is left of --time goes to finding a shorter one. For the shortest win of any
    kind, use `inarow solve`.

    \b
    inarow forced-win --game gomoku h8a1i8a15h9o1
    inarow forced-win --game renju --fours --input puzzles.txt
    """

    def answer(position: Position, status: Status) -> Answer:
        board, start = position.board, perf_counter()
        mover, stages = STONES[board.turn], list[str]()
        try:
            line = engine.forced_win(board, threes=not fours, time=time, nodes=nodes, progress=stages.append)
        except SearchStopped as stop:
            found = _unfinished(mover, stages[-1]) if stages else "no win was found or ruled out"
            raise InputError(f"{_positions.shortage(stop, nodes)}: {found}") from None
        written = line and format_moves(board.game, line, base=base)
        # Only the last stage, that of quiet moves, can run out of time or nodes without raising.
        if out_of_nodes := OUT_OF_NODES in stages:
            stages.remove(OUT_OF_NODES)
        ruled_out = stages[-1] if stages and not line else None
        out_of_time = ruled_out == "fours and threes" and time is not None and perf_counter() - start >= time
        shortage = OUT_OF_NODES if out_of_nodes else "out of time" if out_of_time else None
        if shortage and _positions.format_for(source["format"], source["positions"]) == "plain":
            status.echo(f"Note: {position.moves}: {shortage}: {_unfinished(mover, stages[-1])}", err=True)

        def text() -> str:
            if board.is_over:
                return words.outcome(board, 0)
            if line:
                names = " ".join(format_move(board.game, move, base=base) for move in line)
                return f"{mover} wins by threats: {names}"
            if shortage:
                return f"{shortage.capitalize()}: {_unfinished(mover, stages[-1])}"
            return f"{mover} has no win by {ruled_out}" + "; other wins are not ruled out" * (not fours)

        record = {
            "move": line and line[0],
            "best": line and format_move(board.game, line[0], base=base),
            "plies": line and len(line),
            "line": written,
            "ruled_out": ruled_out,
            "out_of_time": out_of_time,
            "out_of_nodes": out_of_nodes,
        }
        return Answer(text, [written or "none"], record, line=line or ())

    _positions.answer_each(answer, base=base, **source)


def _unfinished(mover: str, ruled_out: str) -> str:
    wider = "threes" if ruled_out == "fours" else "quiet moves"
    return f"a win for {mover} by {ruled_out} is ruled out, but not one that needs {wider}"
