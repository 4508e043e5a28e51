"""Kaggle's episodes: those of ConnectX, and those that it plays through OpenSpiel."""

import re
from collections.abc import Sequence
from typing import Any

from inarow._checks import as_int
from inarow._core.openspiel import openspiel_rules
from inarow.errors import brief
from inarow.game import Game
from inarow.native import Board
from inarow.records._record import RecordError, Result, player_name
from inarow.records._replay import Transcript

_OPEN_SPIEL = "open_spiel_"


def transcript(episode: dict[str, Any]) -> Transcript:
    name = _field(episode, "configuration", "openSpielGameName")
    if name is None and str(episode.get("name")).startswith(_OPEN_SPIEL):
        name = str(episode["name"]).removeprefix(_OPEN_SPIEL)
    game, moves = _connectx(episode) if name is None else _open_spiel(episode, name)
    first, second = (
        player_name(
            _field(episode, "info", "TeamNames", side) or _field(episode, "info", "Agents", side, "Name")
        )
        for side in (0, 1)
    )
    opening = _field(episode, "info", "initialActions")
    opening_plies = len(opening) if isinstance(opening, list) else 0
    return Transcript(game, moves, (first, second), _result(episode), opening_plies=opening_plies)


def _connectx(episode: dict[str, Any]) -> tuple[Game, Sequence[int]]:
    """The boards say which moves were made, since an action may have been refused or come too late."""
    width, height, k = (_field(episode, "configuration", name) for name in ("columns", "rows", "inarow"))
    if None in (width, height, k) or not isinstance(episode.get("steps"), list):
        raise RecordError("this episode is not of ConnectX, which has 'columns', 'rows', 'inarow' and steps")
    board = Board(Game(width, height, k))
    for number, step in enumerate(episode["steps"]):
        cells, action = _field(step, 0, "observation", "board"), _field(step, board.turn - 1, "action")
        if cells != list(board.cells):
            if as_int(action) in board.legal_moves():
                board.push(action)
            if cells != list(board.cells):
                raise RecordError(f"step {number}: the board does not follow from the action {brief(action)}")
    return board.game, board.moves


def _open_spiel(episode: dict[str, Any], name: str) -> tuple[Game, Sequence[int]]:
    spelled = str(_field(episode, "configuration", "openSpielGameString"))  # as `connect_four(rows=7)`
    sizes = {key: int(value) for key, value in re.findall(r"[(,](\w+)=([0-9]{1,9})\b", spelled)}
    parameters = _field(episode, "configuration", "openSpielGameParameters")
    game = Game(*openspiel_rules(name, sizes | (parameters if isinstance(parameters, dict) else {})))
    actions = _field(episode, "info", "actionHistory")
    if not isinstance(actions, list):
        raise RecordError("this OpenSpiel episode lacks its moves, which belong in info.actionHistory")
    for number, action in enumerate(actions, 1):
        if not re.fullmatch("[0-9]{1,3}", str(action)):
            raise RecordError(f"move {number}: {brief(action)} is not the number of an action")
    return game, [int(action) for action in actions]


def _result(episode: dict[str, Any]) -> Result | None:
    """An agent that fails loses. OpenSpiel's episodes may show that only in their rewards."""
    first, second = (_field(episode, "statuses", side) in ("ERROR", "INVALID", "TIMEOUT") for side in (0, 1))
    if first == second:
        first, second = (_field(episode, "rewards", side) == -1 for side in (0, 1))
    return None if first == second else "p2win" if first else "p1win"


def _field(value: Any, *path: str | int) -> Any:
    """What lies at the end of this path of keys and indices, or None."""
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
