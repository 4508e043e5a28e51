"""A board as plain text."""

from collections.abc import Sequence
from string import ascii_lowercase

from inarow.game import Game

STONES = ".XO"
"""The mark of an empty cell, of player 1 and of player 2."""


def board_text(game: Game, cells: Sequence[int], base: int = 1, line: Sequence[int] = ()) -> str:
    """The cells, top row first, labelled as moves are written. The moves of `line` are numbered from 1."""
    if game.gravity:
        labels = [str(column + base) for column in range(game.width)]
    else:
        labels = list(ascii_lowercase[: game.width])
    marks = [STONES[cell] for cell in cells]
    for number, move in enumerate(line, 1):
        column = range(move, game.cells if game.gravity else move + 1, game.width)
        marks[max(cell for cell in column if marks[cell] == STONES[0])] = str(number)
    rows = [marks[top : top + game.width] for top in range(0, game.cells, game.width)]
    size = max(len(labels[-1]), len(str(len(line))))
    text = [" ".join(mark.rjust(size) for mark in row) for row in [*rows, labels]]
    if game.gravity:
        return "\n".join(text)
    ranks = [*map(str, range(game.height, 0, -1)), ""]
    return "\n".join(f"{rank:>{len(ranks[0])}} {row}" for rank, row in zip(ranks, text, strict=True))
