"""Text with boards drawn over several lines, as `print(board)` or NumPy writes them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from inarow._datasets.cells import code_of
from inarow._datasets.moves import is_moves, plain
from inarow._datasets.rows import Row
from inarow._io.text import TextLine
from inarow.game import MAX_SIDE, Game

_MARKS = re.compile(rf"[0-9]{{0,2}}([.xo_-]{{2,{MAX_SIDE}}})[0-9]{{0,2}}")
_NUMBERS = {"0": ".", "1": "x", "2": "o", "-1": "o"}
_BORDER = re.compile(r"[-+=_]*")
_LABELS = "abcdefghijklmnopqrst", *("".join(map(str, range(base, base + MAX_SIDE))) for base in (0, 1))
_TO_MOVE = re.compile(r"\b(x|o|black|white) +to +(move|play)\b|\b(?:to move|turn):? +([xo])\b")


def are_drawings(game: Game, lines: list[TextLine], base: int) -> bool:
    """Does a drawing start in these lines, and not inside a table's quotes?"""
    for line, after in pairwise(text.partition("#")[0] for _, text, _, _ in lines):
        if '"' in line:
            return False
        is_followed = drawn_row(game, after) or (after.strip() and _is_frame(game, after))
        if is_followed and drawn_row(game, line) and not is_moves(game, line, base):
            return True
    return False


def drawn_row(game: Game, text: str) -> str | None:
    """A line as a row of a diagram. It may have the wrong width, which is that board's fault."""
    text = plain(text).lower()
    barred = [cell.strip() for cell in text.split("|")]
    if len(barred) == game.width + 2 and barred[0] == barred[-1] == "":
        barred = barred[1:-1]
    if len(barred) == game.width and set(barred) <= {"", "x", "o"}:  # Between bars, a blank is a cell.
        return "".join(cell or "." for cell in barred)
    codes = re.findall(r"[^\s,;|\[\]]+", text)
    if len(codes) == game.width < game.cells and all(code_of(code) in _NUMBERS for code in codes):
        return "".join(_NUMBERS[code_of(code)] for code in codes)
    found = _MARKS.fullmatch("".join(codes))
    if not found or len(found[1]) >= game.cells or (not found[1].strip("-_") and len(codes) == 1):
        return None
    return re.sub("[-_]", ".", found[0])


def drawn_boards(game: Game, lines: Iterable[TextLine], base: int) -> Iterator[Row]:
    """A row for each board or line of moves. `O to move` goes with the board that it touches."""
    for group in _groups(game, lines, base):
        number, rows = group[0].number, [row for line in group if (row := drawn_row(game, line.text))]
        text = "\n".join([*rows, *(turn for line in group if (turn := _to_move(line.text)))])
        fault = None
        if not rows:
            text, fault = group[0].text, "this side to move touches no board" if text else None
        elif len(rows) != game.height:
            fault = f"a diagram of {game} has {game.height} rows, not {len(rows)}: is --game right?"
        yield Row(number, [text], len(text), fault)


def _groups(game: Game, lines: Iterable[TextLine], base: int) -> Iterator[list[TextLine]]:
    """The lines of each board, and each line of moves alone. Frames, comments and captions are left out."""
    group: list[TextLine] = []
    rows, stated = 0, False
    for line in lines:
        text = line.text.strip()
        is_row, is_turn = bool(drawn_row(game, text)), bool(_to_move(text))
        if text and not is_row and _is_frame(game, text):
            continue
        if (is_row and rows == game.height) or (is_turn and stated) or not (is_row or is_turn):
            yield from [group] * bool(group)
            group, rows, stated = [], 0, False
        if is_row or is_turn:
            group.append(line)
            rows, stated = rows + is_row, stated or is_turn
        elif text[:1].isdigit() or is_moves(game, text, base):
            yield [line]
    yield from [group] * bool(group)


def _is_frame(game: Game, text: str) -> bool:
    """Is it a border, or the names of the columns?"""
    marks = re.sub(r"[\s,;|]", "", text.lower())
    may_label = len(marks) == game.width or 2 < len(marks) < len(text.strip())
    return bool(_BORDER.fullmatch(marks)) or (may_label and any(each.startswith(marks) for each in _LABELS))


def _to_move(text: str) -> str | None:
    found = _TO_MOVE.search(text.lower())
    return found and ("x" if (found[1] or found[3]) in ("x", "black") else "o") + " to move"
