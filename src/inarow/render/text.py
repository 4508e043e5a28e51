"""A board as plain text."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from inarow.game import Game

STONES = ".XO"
"""The mark of an empty cell, of player 1 and of player 2."""


def board_text(
    game: Game,
    cells: Sequence[int],
    base: int = 1,
    line: Sequence[int] = (),
    marks: Mapping[int, str] | None = None,
) -> str:
    """The cells, top row first, labelled as moves are written.

    The moves of `line` are numbered from 1. `marks` has text for the cells that some moves would fill.
    """
    if game.gravity:
        labels = [str(column + base) for column in range(game.width)]
    else:
        labels = list(ascii_lowercase[: game.width])
    shown = [STONES[cell] for cell in cells]
    for move, mark in [*((move, str(number)) for number, move in enumerate(line, 1)), *(marks or {}).items()]:
        column = range(move, game.cells if game.gravity else move + 1, game.width)
        shown[max(cell for cell in column if shown[cell] == STONES[0])] = mark
    rows = [shown[top : top + game.width] for top in range(0, game.cells, game.width)]
    size = max(map(len, [*labels, *shown]))
    text = [" ".join(mark.rjust(size) for mark in row) for row in [*rows, labels]]
    if game.gravity:
        return "\n".join(text)
    ranks = [*map(str, range(game.height, 0, -1)), ""]
    return "\n".join(f"{rank:>{len(ranks[0])}} {row}" for rank, row in zip(ranks, text, strict=True))
