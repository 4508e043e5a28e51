"""A column that says which side is to move."""

import re
from dataclasses import dataclass
from typing import Any

from inarow._datasets.cells import code_of
from inarow._datasets.rows import ABSENT, DatasetError, Hints, Row, Table
from inarow.errors import brief
from inarow.game import Game

_SURE = re.compile(
    r"(whose|player)?turn|(side|player|colou?r)?to(move|play)|stm|mover|mark|next|(next|current|active)(player|side)"
)
_LOOSE = re.compile(r"player|side|colou?r")  # It may also be whoever moved last.
_UNNAMED = re.compile(r"column[0-9]+")
_SIDES = {
    **dict.fromkeys(("x", "1", "first", "p1", "player1", "black", "b", "red", "r"), 1),
    **dict.fromkeys(("o", "2", "-1", "second", "p2", "player2", "white", "w", "yellow", "y"), 2),
}
_ADVICE = "a side to move is x or o, or 1 or 2, under the heading `turn`"


@dataclass(frozen=True)
class Turns:
    column: int
    sure: bool
    """Can the column mean nothing else?"""

    def of(self, row: Row, stones: tuple[str, ...] = ()) -> int | None:
        """The player to move, if the row says. `stones` are the file's codes for the players' stones."""
        code = _code(row.values[self.column])
        if code in stones:
            return 1 + stones.index(code)
        if code and code not in _SIDES:
            raise DatasetError(f"{brief(code)} is not a side to move: write x or o")
        return _SIDES.get(code)


def is_turn_heading(heading: str) -> bool:
    return bool(_SURE.fullmatch(_word(heading)) or _LOOSE.fullmatch(_word(heading)))


def find_turns(game: Game, table: Table, hints: Hints) -> Turns | None:
    """The column that names a side in most rows. One that may be meant so, and is not used, gets a note."""
    stones, names = hints.cells[1:] if hints.cells else (), [_word(name) for name in table.columns]
    headed = [at for at, name in enumerate(names) if is_turn_heading(name)]
    for column in sorted(headed, key=lambda at: not _SURE.fullmatch(names[at])):
        codes = list(filter(None, (_code(row.values[column]) for row in table.sample)))
        others = [code for code in codes if code not in _SIDES and code not in stones]
        sure = bool(_SURE.fullmatch(names[column]))
        if 2 * len(others) < len(codes) and not any(code.isdigit() for code in others):
            # A 1 alone is also the second of 0 and 1, or the start of a count.
            return Turns(column, sure and set(codes) != {"1"})
        is_count = any(code.isdigit() and code not in ("0", "1", "2") for code in others)
        if others and not is_count and not game.gravity and (sure or "0" in others):
            table.note(f"the column {brief(table.columns[column])} is not read: {_ADVICE}")
    return None


def note_unnamed_turns(table: Table, used: list[int]) -> None:
    """A column of x and o without a heading may be the side to move, or the winner."""
    unused = (at for at, name in enumerate(table.columns) if _UNNAMED.fullmatch(name) and at not in used)
    for column in unused:
        if table.sample and all(_code(row.values[column]) in ("x", "o") for row in table.sample):
            table.note(f"column {column + 1} is not read: {_ADVICE}")


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _code(value: Any) -> str:
    code = "" if value is ABSENT or value is None else code_of(value).replace(" ", "")
    return "" if code == "nan" else code
