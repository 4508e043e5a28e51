"""A column that says which side is to move."""

import re
from dataclasses import dataclass
from typing import Any

from inarow._datasets.cells import code_of
from inarow._datasets.rows import Dataset, DatasetError, Hints, Row, is_missing
from inarow.errors import brief
from inarow.game import Game

_SURE = re.compile(
    r"(whose?|players?|next|current)?turn|(side|player|colou?r|who|next)?(to|on)(move|play|go|act|turn)"
    r"|(next|current|active|moving|turn)(player|side|colou?r)|whosemove|who(moves|plays)(next)?|stm|mover|mark|next"
)
_YES_OR_NO = re.compile(r"(?:is)?(x|o|black|white|red|yellow)(?:s|is)?(?:tomove|toplay|turn|next)")
_LOOSE = re.compile(r"player|side|colou?r")  # It may also be whoever moved last.
_UNNAMED = re.compile(r"column[0-9]+")
_OUTCOME = re.compile(r"win|won|los[et]|result|outcome|class|label|target|last")
_SIDES = {
    **dict.fromkeys(("x", "1", "first", "p1", "player1", "black", "b", "red", "r"), 1),
    **dict.fromkeys(("o", "2", "-1", "second", "p2", "player2", "white", "w", "yellow", "y"), 2),
}
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")
_ADVICE = "a side to move is x or o, or 1 or 2, under the heading `turn`"


@dataclass(frozen=True)
class Turns:
    column: int
    sure: bool
    """Can the column mean nothing else?"""
    asked: int | None = None
    """The player of whom a heading such as `x_to_move` asks, to be answered with yes or no."""

    def of(self, row: Row, stones: tuple[str, ...] = ()) -> int | None:
        """The player to move, if the row says. `stones` are the file's codes for the players' stones."""
        code = _code(row.values[self.column])
        if code and self.asked:
            if code not in _YES + _NO:
                raise DatasetError(f"{brief(code)} does not say who is to move: write true or false")
            return self.asked if code in _YES else 3 - self.asked
        if code in stones:
            return 1 + stones.index(code)
        if code and code not in _SIDES:
            raise DatasetError(f"{brief(code)} is not a side to move: write x or o")
        return _SIDES.get(code)


def is_turn_heading(heading: str) -> bool:
    return any(pattern.fullmatch(_word(heading)) for pattern in (_SURE, _YES_OR_NO, _LOOSE))


def find_turns(game: Game, table: Dataset, hints: Hints) -> Turns | None:
    """The column that names a side in most rows. One that may be meant so, and is not used, gets a note."""
    stones, names = hints.cells[1:] if hints.cells else (), [_word(name) for name in table.columns]
    headed = [at for at, name in enumerate(names) if is_turn_heading(name)]
    for column in sorted(headed, key=lambda at: bool(_LOOSE.fullmatch(names[at]))):
        codes = list(filter(None, (_code(row.values[column]) for row in table.sample)))
        if question := _YES_OR_NO.fullmatch(names[column]):
            if 2 * sum(code in _YES + _NO for code in codes) > len(codes):
                return Turns(column, True, _SIDES[question[1]])
            continue
        others = [code for code in codes if code not in _SIDES and code not in stones]
        sure = bool(_SURE.fullmatch(names[column]))
        if 2 * len(others) < len(codes) and not any(code.isdigit() for code in others):
            # A 1 alone is also the second of 0 and 1, or the start of a count.
            return Turns(column, sure and set(codes) != {"1"})
        is_count = any(code.isdigit() and code not in ("0", "1", "2") for code in others)
        if others and not is_count and not game.gravity and (sure or "0" in others):
            table.note(f"the column {brief(table.columns[column])} is not read: {_ADVICE}")
    return None


def note_unknown_turns(table: Dataset, used: list[int]) -> None:
    """A column of x and o, under no heading that we know, may be the side to move or the winner."""
    for column, name in enumerate(table.columns):
        if column in used or _OUTCOME.search(_word(name)):
            continue
        if table.sample and all(_code(row.values[column]) in ("x", "o") for row in table.sample):
            called = f"column {column + 1}" if _UNNAMED.fullmatch(name) else f"the column {brief(name)}"
            table.note(f"{called} is not read: {_ADVICE}")


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _code(value: Any) -> str:
    code = "" if is_missing(value) else code_of(value).replace(" ", "")
    return "" if code == "nan" else code
