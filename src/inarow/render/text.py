"""A board as plain text."""

from collections.abc import Sequence
from string import ascii_lowercase

from inarow.game import Game

STONES = ".XO"
"""The mark of an empty cell, of player 1 and of player 2."""


def board_text(game: Game, cells: Sequence[int], base: int = 1) -> str:
    """The cells, top row first, labelled as moves are written."""
    if game.gravity:
        labels = [str(column + base) for column in range(game.width)]
    else:
        labels = list(ascii_lowercase[: game.width])
    rows = [
        [STONES[cell] for cell in cells[top : top + game.width]] for top in range(0, game.cells, game.width)
    ]
    text = [" ".join(mark.rjust(len(labels[-1])) for mark in row) for row in [*rows, labels]]
    if game.gravity:
        return "\n".join(text)
    ranks = [*map(str, range(game.height, 0, -1)), ""]
    return "\n".join(f"{rank:>{len(ranks[0])}} {row}" for rank, row in zip(ranks, text, strict=True))
