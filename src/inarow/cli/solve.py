"""`inarow solve`."""

from pathlib import Path
from typing import Any

import click

from inarow._core import words
from inarow._datasets.reader import Position
from inarow._io.journal import read_entries
from inarow._proofs.journal import total_work
from inarow.batch.cluster import cluster_executor
from inarow.cli import _bulk, _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status, effort
from inarow.errors import SearchStopped
from inarow.native import Board
from inarow.notation import format_move
from inarow.results import Solution


@click.command("solve")
@_positions.options
@_positions.check
@_positions.weak
@_options.game
@_options.base
@_options.time("Give up on a position after this long.")
@_options.exact_nodes
@click.option(
    "--resume", type=_options.FILE, help="Keep the work in this file, and carry on from what it holds."
)
@_bulk.scheduler
@click.option(
    "--evidence", type=_options.FILE, help="Write the top of the proof here, for `inarow evidence`."
)
@click.option("--complete", is_flag=True, help="Write the whole proof of a --weak solve as --evidence.")
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    weak: bool,
    base: int,
    time: float | None,
    nodes: int | None,
    resume: Path | None,
    scheduler: str | None,
    evidence: Path | None,
    complete: bool,
    **source: Any,
) -> None:
    """Find a position's exact score and a best move.

    A position is its moves, such as 4453, or `start`. For the result of every move, use `inarow analyse`.

    \b
    inarow solve 4453
    inarow solve --game tictactoe b2a1
    inarow solve --input positions.txt --check
    inarow solve --game connect:7x7 start --weak --resume 7x7.resume
    """
    if (resume or evidence) and len(_positions.with_turns_joined(source["positions"])) != 1:
        raise click.UsageError("--resume and --evidence are for one position, given as an argument")
    if complete and not (weak and evidence):
        raise click.UsageError("--complete goes with --weak and --evidence FILE")
    if nodes is not None and (resume or evidence or scheduler):
        raise click.UsageError("--nodes does not go with --resume, --scheduler or --evidence: use --time")

    def answer(position: Position, status: Status) -> Answer:
        board = position.board
        found: Solution | SearchStopped
        try:
            with status.keeping_bounds():
                found = engine.solve(
                    board,
                    weak=weak,
                    time=time,
                    nodes=nodes,
                    progress=status.bounds,
                    resume=resume,
                    executor=executor,
                    evidence=evidence,
                    complete=complete,
                )
        except SearchStopped as stop:
            found = stop
        return _answer(board, found, weak, base, resume, evidence)

    with cluster_executor(scheduler, _bulk.note) as executor:
        _positions.answer_each(answer, weak=weak, base=base, nodes=nodes, **source)


def _answer(
    board: Board,
    found: Solution | SearchStopped,
    weak: bool,
    base: int,
    resume: Path | None,
    evidence: Path | None,
) -> Answer:
    if isinstance(found, Solution):
        score, plies, lower, upper, stopped = found.score, found.plies, found.score, found.score, None
    else:
        score, plies, lower, upper, stopped = None, None, found.lower, found.upper, found
    best = [] if found.move is None else [found.move]
    record = {
        "score": score,
        "move": found.move,
        "best": format_move(board.game, best[0], base=base) if best else None,
        "plies": plies,
        "nodes": found.stats.nodes,
        "seconds": round(found.stats.seconds, 6),
        "lower": lower,
        "upper": upper,
    }
    efforts = [effort(found.stats)] * (found.stats.nodes > 1)
    if resume:
        total = total_work(read_entries(resume))
        record |= {"total_nodes": total.nodes, "total_seconds": round(total.seconds, 6)}
        efforts += [f"In all runs: {effort(total)}"]

    def text() -> str:
        if score is None:
            unwritten = ["The evidence was not written"] * (evidence is not None and lower == upper)
            return "\n".join([words.unfinished(board, lower, upper), *unwritten, *efforts])
        return "\n".join([words.verdict(board, score, best, weak=weak, base=base), *efforts])

    return Answer(text, [score], record, score=score, stopped=stopped)
