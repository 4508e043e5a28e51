"""OpenSpiel's names for our games."""

from collections.abc import Mapping
from typing import Any

from inarow.errors import GameError, brief


def openspiel_rules(name: str, given: Mapping[str, Any]) -> tuple[int, int, int, bool]:
    """The width, the height, k and gravity, from a game's short name and its parameters."""
    if name == "connect_four":
        return given.get("columns", 7), given.get("rows", 6), given.get("x_in_row", 4), True
    if name == "tic_tac_toe":
        return 3, 3, 3, False
    if name == "mnk":
        return given.get("m", 15), given.get("n", 15), given.get("k", 5), False
    if name == "gomoku":
        for option, plain in (("wrap", False), ("anti", False), ("dims", 2)):
            if given.get(option, plain) != plain:
                raise GameError(f"gomoku with {option}={given[option]} is not supported")
        return given.get("size", 15), given.get("size", 15), given.get("connect", 5), False
    raise GameError(f"inarow plays connect_four, tic_tac_toe, mnk and gomoku, not {brief(name)}")
