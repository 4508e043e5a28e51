"""The strength levels of `Engine.play`. A level is one of these names, or its number from 1."""

from inarow._checks import as_int
from inarow.errors import OptionError, brief

__all__ = ["LEVELS", "TIEBREAKS", "level_name"]

LEVELS = ("beginner", "casual", "club", "strong", "expert", "perfect")
"""Weakest first. The last is full strength, which is perfect wherever the time allows a solve."""

TIEBREAKS = ("centre", "first", "random")
"""How to choose among equally good moves: nearest the centre, the lowest number, or by the seed."""


def level_name(level: int | str) -> str:
    """The name in `LEVELS` of a level such as 3, "3" or "Club"."""
    key = level.strip().lower() if isinstance(level, str) else as_int(level)
    for number, name in enumerate(LEVELS, 1):
        if key in (number, str(number), name):
            return name
    raise OptionError(
        f"level must be from 1 to {len(LEVELS)}, or one of {', '.join(LEVELS)}, not {brief(level)}"
    )
