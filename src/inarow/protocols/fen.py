"""A position as text: `7/7/7/7/3o3/2oxx2 x`.

The rows run from the top, with `x` for the first player, `o` for the second and a number for a run of empty
cells. The side to move is optional, since it follows from the counts.
"""

import re

from inarow.errors import NotationError, PositionError, brief
from inarow.game import Game
from inarow.native import Board

_MARKS = ".xo"


def parse_fen(game: Game, text: str) -> Board:
    placement, *rest = text.lower().split() or [""]
    if rest not in ([], ["x"], ["o"]):
        raise NotationError(f"a FEN ends with the side to move, x or o, not {brief(' '.join(rest))}")
    rows = placement.split("/")
    if len(rows) != game.height:
        raise NotationError(f"a FEN of {game} has {game.height} rows, not {len(rows)}")
    board = Board.from_array(game, [_row(game, row) for row in rows])
    if rest and rest[0] != _MARKS[board.turn]:
        raise PositionError(f"the FEN says that {rest[0]} moves, but the stones show {_MARKS[board.turn]}")
    return board


def _row(game: Game, text: str) -> list[int]:
    marks = re.sub("[1-9][0-9]?", lambda run: "." * int(run[0]), text[: game.width + 1])
    if len(text) > game.width or len(marks) != game.width or marks.strip(_MARKS):
        raise NotationError(f"{brief(text)} is not a FEN row of {game.width} cells: use x, o and numbers")
    return [_MARKS.index(mark) for mark in marks]
