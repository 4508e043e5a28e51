"""Reading a position drawn as text: rows of X, O and ., what `print(board)` gives, or a FEN.

A FEN, such as `7/7/7/7/3o3/2oxx2 x`, has slashes between the rows, and numbers for runs of empty cells. Where
it must be one word, a colon stands before the side to move.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from inarow.errors import NotationError, brief
from inarow.game import Game
from inarow.render.text import STONES

_MARKS = {".": 0, "x": 1, "o": 2}
_FEN_MARKS = _MARKS | {"r": 1, "y": 2}  # Connect Four programs write red and yellow.
_MAX_TEXT = 10_000
_TO_MOVE = re.compile(r"\b([xo]) +to +move\.?\s*\Z")
_RANKED = re.compile(r"([0-9]{1,2})?(.*?)([0-9]{1,2})?")


def is_diagram(text: str) -> bool:
    """Is the text meant as a diagram, rather than as moves?"""
    marks = "".join(text[:_MAX_TEXT].lower().split())  # No column is called x.
    if "/" in marks or ".." in marks or marks.endswith((":x", ":o")):
        return True
    return bool(re.search(r"[.xo]{2}", marks) and "x" in marks)


def read_diagram(game: Game, text: object) -> tuple[tuple[int, ...], int | None]:
    """The cells, top row first, and the side to move if the text states it."""
    if not isinstance(text, str):
        raise NotationError(f"a diagram must be text, not {brief(text)}")
    if len(text) > _MAX_TEXT:
        raise NotationError(f"a diagram takes at most {_MAX_TEXT:,} characters, not {len(text):,}")
    text, turn = text.lstrip("\ufeff").lower(), None
    if stated := _TO_MOVE.search(text):
        text, turn = text[: stated.start()], _MARKS[stated[1]]
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    if len(lines) == 1 and ("/" in text or (game.height == 1 and _is_fen_row(game, lines[0]))):
        return read_fen(game, lines[0] + f" {stated[1]}" if stated else lines[0])
    rows = [row for line in lines if not _is_heading(game, row := line.replace(" ", ""))]
    if len(rows) == 1 and len(rows[0]) == game.cells:
        rows = [rows[0][start : start + game.width] for start in range(0, game.cells, game.width)]
    if len(rows) != game.height:
        raise NotationError(f"a diagram of {game} has {game.height} rows, not {len(rows)}")
    return tuple(cell for index, row in enumerate(rows) for cell in _drawn_row(game, row, index)), turn


def read_fen(game: Game, text: str) -> tuple[tuple[int, ...], int | None]:
    """The same of a FEN. The side to move may be left out, and a move counter may follow it."""
    placement, *rest = text.lower().replace(":", " ").split() or [""]
    if not re.fullmatch("([xory]( [0-9]+)?)?", " ".join(rest)):
        raise NotationError(f"a FEN ends with the side to move, x or o, not {brief(' '.join(rest))}")
    rows = placement.split("/")
    if len(rows) != game.height:
        raise NotationError(f"a FEN of {game} has {game.height} rows, not {len(rows)}")
    return tuple(cell for row in rows for cell in _fen_row(game, row)), _FEN_MARKS[rest[0]] if rest else None


def diagram_word(game: Game, cells: Sequence[int], turn: int | None) -> str:
    """One word that `read_diagram` reads back: the rows between slashes, and any side to move."""
    marks = "".join(STONES[cell] for cell in cells)
    rows = "/".join(marks[start : start + game.width] for start in range(0, game.cells, game.width))
    return f"{rows}:{STONES[turn]}" if turn else rows


def write_fen(game: Game, cells: Sequence[int], turn: int) -> str:
    word = diagram_word(game, cells, turn).lower().replace(":", " ")
    return re.sub(r"\.+", lambda run: str(len(run[0])), word)


def _is_fen_row(game: Game, line: str) -> bool:
    """A FEN of one row has no slash, and if the row is full no number either."""
    return bool(re.search(f"[0-9:]|^[xo]{{{game.width}}} [xo]$", line))


def _is_heading(game: Game, row: str) -> bool:
    numbers = ("".join(str(base + column) for column in range(game.width)) for base in (0, 1))
    return row in (ascii_lowercase[: game.width], *numbers)


def _drawn_row(game: Game, row: str, index: int) -> list[int]:
    parts = _RANKED.fullmatch(row)
    assert parts
    left, marks, right = parts.groups()
    if len(marks) != game.width or marks.strip("".join(_MARKS)):
        raise NotationError(
            f"row {index + 1} of the diagram, {brief(row)}, is not {game.width} cells of X, O and ."
        )
    for rank in left, right:
        if rank and int(rank) != game.height - index:
            raise NotationError(
                f"row {index + 1} of the diagram is numbered {rank}: "
                f"the numbers run from {game.height} at the top down to 1"
            )
    return [_MARKS[mark] for mark in marks]


def _fen_row(game: Game, text: str) -> list[int]:
    marks = re.sub("[1-9][0-9]?", lambda run: "." * int(run[0]), text[: game.width + 1])
    if len(text) > game.width or len(marks) != game.width or marks.strip("".join(_FEN_MARKS)):
        raise NotationError(f"{brief(text)} is not a FEN row of {game.width} cells: use x, o and numbers")
    return [_FEN_MARKS[mark] for mark in marks]
