"""`inarow search`."""

from dataclasses import asdict
from typing import Any

import click

from inarow._core.evaluation import checked_weights
from inarow._core.hooks import Hooks
from inarow._core.limits import MAX_DEPTH
from inarow._datasets.reader import Position
from inarow.cli import _evaluation, _iterations, _options, _positions
from inarow.cli._output import Answer
from inarow.cli._status import Status, effort
from inarow.errors import OptionError
from inarow.game import Game
from inarow.notation import format_move, format_moves
from inarow.results import WIN, SearchResult


@click.command("search")
@_positions.options
@_positions.check
@click.option("--depth", type=click.IntRange(0, MAX_DEPTH), metavar="PLIES", help="Look this far ahead.")
@_options.time("Stop after this long, with the last depth that was finished.")
@_options.nodes("Stop after this many nodes.")
@click.option(
    "--step",
    type=click.IntRange(1, MAX_DEPTH),
    default=2,
    show_default=True,
    metavar="PLIES",
    help="How much deeper each iteration goes.",
)
@click.option(
    "--weights",
    metavar="W0,W1,...",
    help="What an open line is worth with 0, 1, ... k - 1 stones in it.  [default: all 1]",
)
@_evaluation.options
@_options.game
@_options.base
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    depth: int | None,
    time: float | None,
    nodes: int | None,
    step: int,
    weights: str | None,
    hooks: Hooks,
    game: Game,
    base: int,
    **source: Any,
) -> None:
    """Find a position's minimax value to a limited depth, with the line that leads to it.

    The value is the lines still open to the side to move, less those open to the opponent, or --evaluate's.
    A win p plies away is worth 30000 - p. Give at least one of --depth, --time and --nodes.

    \b
    inarow search 4453 --depth 12
    inarow search --game gomoku h8i9 --time 2 --weights 0,1,4,16,64
    inarow search 4453 --depth 8 --evaluate mybot:evaluate
    """
    if depth is None and time is None and nodes is None:
        raise click.UsageError("a search needs a limit: give --depth, --time or --nodes")
    if weights is not None and hooks.evaluation is not None:
        raise click.UsageError("--weights is for the open lines, so it does not go with --evaluate")
    worths = None if weights is None else _read_weights(game, weights)

    def answer(position: Position, status: Status) -> Answer:
        board, steps = position.board, list[SearchResult]()

        def note(result: SearchResult) -> None:
            steps.append(result)
            status.show(f"depth {result.depth}, value {result.value}, {effort(result.stats)}")

        found = engine.search(
            board,
            depth=depth,
            time=time,
            nodes=nodes,
            step=step,
            weights=worths,
            evaluate=hooks.evaluation,
            symmetric=hooks.symmetric,
            progress=note,
        )
        record = {
            "value": found.value,
            "move": found.move,
            "best": None if found.move is None else format_move(game, found.move, base=base),
            "line": format_moves(game, found.line, base=base) if found.line else "",
            "depth": found.depth,
            **asdict(found.stats),
            "seconds": round(found.stats.seconds, 6),
        }

        def text() -> str:
            verdict = _iterations.verdict(board, found, base)
            if not found.line:
                return verdict
            return f"{_iterations.table(game, steps, base)}\n\n{verdict}\n{effort(found.stats)}"

        return Answer(text, [found.value], record, score=found.value)

    _positions.answer_each(answer, game=game, base=base, largest=WIN, **source)


def _read_weights(game: Game, text: str) -> tuple[int, ...]:
    try:
        numbers = [int(word) for word in text.replace(",", " ").split()]
        return checked_weights(game, numbers)
    except ValueError as error:
        reason = str(error) if isinstance(error, OptionError) else "give whole numbers, such as 0,1,4,16"
        raise click.BadParameter(reason, param_hint="'--weights'") from None
