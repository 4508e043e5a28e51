"""The rules that set one k-in-a-row game apart from another, and the names of games."""

import re
from dataclasses import dataclass
from functools import lru_cache

from inarow._checks import as_int, is_bool
from inarow.errors import GameError, brief

MAX_SIDE = 20

_NAMED = {"tictactoe": (3, 3, 3, False), "connect4": (7, 6, 4, True), "gomoku": (15, 15, 5, False)}
_SIZED = re.compile(r"(connect|mnk):([0-9]{1,9})x([0-9]{1,9})(?::([0-9]{1,9}))?")


@dataclass(frozen=True, slots=True)
class Game:
    """A board of `width` x `height` cells on which `k` or more in a row win.

    With `gravity`, a move names a column and the stone falls. Without, it names any empty cell.
    """

    width: int = 7
    height: int = 6
    k: int = 4
    gravity: bool = True

    def __post_init__(self) -> None:
        self._require("width", 1, MAX_SIDE)
        self._require("height", 1, MAX_SIDE)
        if self.cells == 1:
            raise GameError("a 1x1 board has no room for a line: the longer side must be at least 2")
        self._require("k", 2, max(self.width, self.height), ", the longer side")
        if not is_bool(self.gravity) and as_int(self.gravity) not in (0, 1):
            raise GameError(f"gravity must be True or False, not {brief(self.gravity)}")
        object.__setattr__(self, "gravity", bool(self.gravity))

    def _require(self, field: str, lowest: int, highest: int, note: str = "") -> None:
        value = getattr(self, field)
        number = as_int(value)
        if number is None or not lowest <= number <= highest:
            limits = f"from {lowest} to {highest}{note}"
            raise GameError(f"{field} must be a whole number {limits}, not {brief(value)}")
        object.__setattr__(self, field, number)

    @staticmethod
    def parse(name: "str | Game") -> "Game":
        """The game called `name`: tictactoe, connect4, gomoku, connect:9x5, connect:7x9:5 or mnk:5x5:4."""
        if isinstance(name, Game):
            return name
        if not isinstance(name, str) or len(name) > 100:
            raise GameError(f"a game is a Game or a name such as 'connect4', not {brief(name)}")
        return _parse(name)

    def __str__(self) -> str:
        for name, fields in _NAMED.items():
            if fields == (self.width, self.height, self.k, self.gravity):
                return name
        size = f"{self.width}x{self.height}"
        if not self.gravity:
            return f"mnk:{size}:{self.k}"
        return f"connect:{size}" if self.k == 4 else f"connect:{size}:{self.k}"

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def move_count(self) -> int:
        """How many moves there are: as ints they run from 0 to one less than this."""
        return self.width if self.gravity else self.cells

    def win_score(self, stone: int) -> int:
        """The winner's exact score when the game's `stone`-th stone completes the line."""
        return (self.cells + 2 - stone) // 2

    def plies_left(self, ply: int, score: int) -> int:
        """How long perfect play lasts from a position with `ply` stones and this exact score."""
        if score == 0:
            return self.cells - ply
        plies = self.cells + 2 - 2 * abs(score) - ply
        # Two stones share each score. The mover wins after an odd number of plies, and loses after an even.
        return plies if plies % 2 == (score > 0) else plies - 1


@lru_cache(maxsize=256)
def _parse(name: str) -> Game:
    text = name.strip().lower()
    if text in _NAMED:
        return Game(*_NAMED[text])
    match = _SIZED.fullmatch(text)
    if not match or (match[1] == "mnk" and not match[4]):
        raise GameError(
            f"unknown game {brief(name)}: "
            "use tictactoe, connect4, gomoku, connect:WxH, connect:WxH:K or mnk:WxH:K"
        )
    return Game(int(match[2]), int(match[3]), int(match[4] or 4), gravity=match[1] == "connect")
