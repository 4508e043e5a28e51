"""`inarow review`."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from inarow import Board, Game
from inarow._reports.review import marked_verdict, record, review_table, save_graph
from inarow.cli import _options, _output
from inarow.cli._status import Status
from inarow.render.text import board_text
from inarow.review import review


def _picture(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Refuses now what would otherwise fail after the review."""
    if path is None:
        return None
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("the name must end in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if not find_spec("matplotlib"):
        raise click.BadParameter("pictures need Matplotlib: install inarow with its plot extra")
    return path


@click.command("review")
@click.argument("moves", nargs=-1, required=True)
@_options.game
@_options.base
@_options.time("The time for the whole game. What is unproven by then is estimated.", 20.0)
@click.option("--format", type=click.Choice(_output.FORMATS), default="text", show_default=True)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_picture,
    help="Save a graph of the score as .png, .svg or .pdf.",
)
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    moves: tuple[str, ...],
    game: Game,
    base: int,
    time: float,
    format: str,
    plot: Path | None,
) -> None:
    """Judge each move of a game: best, inaccuracy or blunder.

    An inaccuracy keeps the outcome but wins later or loses sooner. A blunder changes the outcome.

    \b
    inarow review 1413112516 --plot score.png
    inarow review --game tictactoe b2 b3 a1 c3 a3
    """
    board = Board(game, " ".join(moves), base=base)
    if not board.moves:
        raise click.UsageError("there are no moves to review")
    with Status() as status:
        rows = review(
            board,
            time=time,
            engine=engine,
            progress=lambda proven, count: status.show(f"{proven} of {count} positions proven"),
        )
    records = [record(game, row, base) for row in rows]
    if format == "text":
        click.echo(f"{board_text(game, board.cells, base)}\n\n{review_table(game, rows, base)}")
    elif format == "json":
        click.echo("\n".join(map(json.dumps, records)))
    elif format == "csv":
        table = [[_cell(value) for value in fields.values()] for fields in records]
        click.echo(_output.csv_text([records[0].keys(), *table]))
    else:
        for row, fields in zip(rows, records, strict=True):
            scores = ("?" if score is None else score for score in (row.before, row.after))
            click.echo(" ".join(map(str, [row.ply, fields["name"], *scores, marked_verdict(row)])))
    if plot:
        save_graph(game, rows, plot)


def _cell(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value
