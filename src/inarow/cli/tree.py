"""`inarow tree`."""

from pathlib import Path
from typing import Any

import click

from inarow import Board, Game, textbook
from inarow.cli import _options

_FORMATS = {".svg": "svg", ".dot": "dot", ".gv": "dot"}


@click.command("tree")
@click.argument("position", nargs=-1)
@_options.game
@_options.base
@_options.integer(
    "--depth", 0, textbook.MAX_DEPTH, metavar=None, help="Plies to search.  [default: 2; all of a list]"
)
@click.option(
    "--algorithm",
    type=click.Choice(["minimax", "negamax", "alphabeta", "expectiminimax"]),
    help="[default: alphabeta; expectiminimax if there is chance]",
)
@click.option("--symmetry", is_flag=True, help="Merge moves that mirror or rotate into each other.")
@click.option("--random-player", type=click.IntRange(1, 2), help="The player who moves at random.")
@click.option("--slip", type=click.FloatRange(0, 1), metavar="P", help="How often a move lands at random.")
@click.option(
    "--format", type=click.Choice(["text", "dot", "svg"]), help="[default: by --output's suffix, or text]"
)
@click.option("--output", "-o", type=_options.FILE, help="Write to a file, not to stdout.")
@click.option("--numbers/--no-numbers", default=None, help="Number nodes as visited.  [default: in pictures]")
@click.option("--no-fold", is_flag=True, help="Draw every node in SVG, even if that overflows a slide.")
@click.option("--steps", is_flag=True, help="Step by step: a line of text each, or a numbered SVG file each.")
def command(
    *,
    position: tuple[str, ...],
    game: Game,
    base: int,
    depth: int | None,
    algorithm: str | None,
    symmetry: bool,
    format: str | None,
    output: Path | None,
    numbers: bool | None,
    no_fold: bool,
    steps: bool,
    **chance: Any,
) -> None:
    """Draw the tree that a classic algorithm searches.

    POSITION is a game's moves, a FEN, or a nested list of leaf values in JSON, where a chance node is
    {"chance": [[probability, subtree], ...]}.

    \b
    inarow tree --game tictactoe --symmetry
    inarow tree 4453 --depth 3 --output tree.svg
    inarow tree "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]" --steps --output step.svg
    """
    text = " ".join(position)
    if text.lstrip().startswith(("[", "{")):
        root = textbook.parse_tree(text)
    else:
        root, depth = Board.from_text(game, text, base=base), 2 if depth is None else depth
    chance = {name: value for name, value in chance.items() if value is not None}
    algorithm = algorithm or ("expectiminimax" if chance or "{" in text else "alphabeta")
    if chance and algorithm != "expectiminimax":
        raise click.UsageError("--random-player and --slip need --algorithm expectiminimax")
    suffix = output.suffix.lower() if output else ""
    if not format and suffix not in ("", ".txt", *_FORMATS):
        raise click.UsageError("name the output .txt, .dot or .svg, or give --format")
    format = format or _FORMATS.get(suffix, "text")
    if steps and (format == "dot" or (format == "svg" and not output)):
        raise click.UsageError("--steps gives text, or SVG files that are named after --output")

    trace = getattr(textbook, algorithm)(root, depth, symmetry=symmetry, trace=True, **chance).trace
    if steps and format == "svg" and output:
        return _write_frames(trace.frames(base=base, fold=not no_fold), output)
    options = ({} if numbers is None else {"numbers": numbers}) | (
        {"fold": not no_fold} if format == "svg" else {}
    )
    drawn = "\n".join(trace.steps()) if steps else getattr(trace, f"to_{format}")(base=base, **options)
    drawn = drawn.rstrip("\n") + "\n"
    if output:
        output.write_text(drawn, encoding="utf-8")
    else:
        click.echo(drawn.encode(), nl=False)


def _write_frames(frames: list[str], output: Path) -> None:
    paths = [output.with_stem(f"{output.stem}-{number:03}") for number in range(1, len(frames) + 2)]
    for path, frame in zip(paths, frames, strict=False):
        path.write_text(frame, encoding="utf-8")
    click.echo(f"Wrote {paths[0]} to {paths[-2]}", err=True)
    if paths[-1].exists():
        click.echo(f"{paths[-1]} and any after it were there already: they are not of this search", err=True)
