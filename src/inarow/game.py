"""The rules that set one k-in-a-row game apart from another, and the names of games."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache

from inarow._checks import as_int, is_bool
from inarow.errors import GameError, brief

MAX_SIDE = 20

RULE_NUMBERS = {"freestyle": 0, "standard": 1, "renju": 4, "caro": 8, "caro-exact": 9}
"""Gomocup's number for each rule."""
RULES = tuple(RULE_NUMBERS)
"""What `Game.rule` may be. The native core numbers the rules in this order."""

_NAMED = {
    "tictactoe": (3, 3, 3, False, "freestyle"),
    "connect4": (7, 6, 4, True, "freestyle"),
    "gomoku": (15, 15, 5, False, "freestyle"),
    "gomoku:standard": (15, 15, 5, False, "standard"),
    "renju": (15, 15, 5, False, "renju"),
    "caro": (15, 15, 5, False, "caro"),
    "caro:exact": (15, 15, 5, False, "caro-exact"),
}
_SIZED = re.compile(r"(connect|mnk):([0-9]{1,9})x([0-9]{1,9})(?::([0-9]{1,9}))?(?::([a-z][a-z:-]*))?")


@dataclass(frozen=True, slots=True)
class Game:
    """A board of `width` x `height` cells on which `k` in a row win.

    With `gravity`, a move names a column and the stone falls. Without, it names any empty cell, and
    `rule` may be other than "freestyle", where any line of `k` or more wins:

    - "standard": only exactly `k` win.
    - "renju": player 1 needs exactly five, and may not make an overline, two fours or two threes.
    - "caro": six or more win, and so do five unless opposing stones close both ends.
    - "caro-exact": only such a five wins.
    """

    width: int = 7
    height: int = 6
    k: int = 4
    gravity: bool = True
    rule: str = "freestyle"

    def __post_init__(self) -> None:
        self._require("width", 1, MAX_SIDE)
        self._require("height", 1, MAX_SIDE)
        if self.cells == 1:
            raise GameError("a 1x1 board has no room for a line: the longer side must be at least 2")
        self._require("k", 2, max(self.width, self.height), ", the longer side")
        if not is_bool(self.gravity) and as_int(self.gravity) not in (0, 1):
            raise GameError(f"gravity must be True or False, not {brief(self.gravity)}")
        object.__setattr__(self, "gravity", bool(self.gravity))
        self._check_rule()

    def _check_rule(self) -> None:
        if not isinstance(self.rule, str) or self.rule not in RULES:
            raise GameError(f"rule must be one of {', '.join(RULES)}, not {brief(self.rule)}")
        object.__setattr__(self, "rule", str(self.rule))
        if self.rule != "freestyle" and self.gravity:
            raise GameError(f"the {self.rule} rule is for boards without gravity")
        if self.rule not in ("freestyle", "standard") and self.k != 5:
            raise GameError(f"the {self.rule} rule is for five in a row, not {self.k}")

    def _require(self, field: str, lowest: int, highest: int, note: str = "") -> None:
        value = getattr(self, field)
        number = as_int(value)
        if number is None or not lowest <= number <= highest:
            limits = f"from {lowest} to {highest}{note}"
            raise GameError(f"{field} must be a whole number {limits}, not {brief(value)}")
        object.__setattr__(self, field, number)

    @staticmethod
    def parse(name: "str | Game") -> "Game":
        """The game called `name`: tictactoe, connect4, gomoku, connect:9x5, connect:7x9:5 or mnk:5x5:4.

        Under other rules: gomoku:standard, renju, caro, caro:exact, or a size and a rule, mnk:20x20:5:renju.
        """
        if isinstance(name, Game):
            return name
        if not isinstance(name, str) or len(name) > 100:
            raise GameError(f"a game is a Game or a name such as 'connect4', not {brief(name)}")
        return _parse(name)

    def __str__(self) -> str:
        for name, values in _NAMED.items():
            if values == (self.width, self.height, self.k, self.gravity, self.rule):
                return name
        size = f"{self.width}x{self.height}"
        if not self.gravity:
            return f"mnk:{size}:{self.k}" + f":{self.rule}" * (self.rule != "freestyle")
        return f"connect:{size}" if self.k == 4 else f"connect:{size}:{self.k}"

    def __repr__(self) -> str:
        rule = f", rule={self.rule!r}" * (self.rule != "freestyle")
        return f"Game(width={self.width}, height={self.height}, k={self.k}, gravity={self.gravity}{rule})"

    def __hash__(self) -> int:
        # Without the rule, whose hash as a string would differ from one process to the next.
        return hash((self.width, self.height, self.k, self.gravity))

    @property
    def cells(self) -> int:
        """The number of cells on the board."""
        return self.width * self.height

    @property
    def move_count(self) -> int:
        """How many moves there are: as ints they run from 0 to one less than this."""
        return self.width if self.gravity else self.cells

    def win_score(self, stone: int) -> int:
        """The winner's exact score when the game's `stone`-th stone completes the line."""
        return (self.cells + 2 - stone) // 2

    def plies_left(self, ply: int, score: int) -> int:
        """How long perfect play lasts from a position with `ply` stones and this exact score.

        A draw is taken to fill the board, though in renju X may run out of legal moves sooner.
        """
        if score == 0:
            return self.cells - ply
        plies = self.cells + 2 - 2 * abs(score) - ply
        # Two stones share each score. The mover wins after an odd number of plies, and loses after an even.
        return plies if plies % 2 == (score > 0) else plies - 1


def _set_state(game: Game, state: list[object]) -> None:
    """Unpickles a game. One stored with four fields is freestyle."""
    for field, value in zip(fields(Game), [*state, "freestyle"], strict=False):
        object.__setattr__(game, field.name, value)


Game.__setstate__ = _set_state  # type: ignore[attr-defined]  # Before Python 3.11.4, dataclass replaces a method.


@lru_cache(maxsize=256)
def _parse(name: str) -> Game:
    text = name.strip().lower()
    if text in _NAMED:
        return Game(*_NAMED[text])
    stem, _, rule = text.partition(":")
    if stem in _NAMED and rule in RULES and _NAMED[stem][-1] == "freestyle":
        return replace(_parse(stem), rule=rule)
    match = _SIZED.fullmatch(text)
    if not match or (match[1] == "mnk" and not match[4]):
        raise GameError(
            f"unknown game {brief(name)}: "
            f"use {', '.join(_NAMED)}, connect:WxH, connect:WxH:K, mnk:WxH:K or mnk:WxH:K:RULE"
        )
    rule = (match[5] or "freestyle").replace(":", "-")
    return Game(int(match[2]), int(match[3]), int(match[4] or 4), match[1] == "connect", rule)
