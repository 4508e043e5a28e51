"""Kaggle episodes and saved matches: one JSON value, an array of them, or one on each line."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, get_args

from inarow._checks import whole
from inarow._core.diagrams import write_fen
from inarow._io.nesting import MAX_NESTING, nests_deeper
from inarow.errors import brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves, parse_moves
from inarow.records import _kaggle
from inarow.records._record import Record, RecordError, Result, player_name
from inarow.records._replay import Transcript, replayed

_LATEST_VERSION = 2  # It adds `start`, and is written only for a game that has one.

_START = re.compile(r"\s*+(?:\[\s*+)?\{")
_NAMES_ITS_GAME = re.compile(r'"(?:configuration|version)"|"game"\s*:\s*(?![\s0-9])')
_BY_LINE = re.compile(r"\s*+\{.*+\n\s*+\{")


def holds_records(text: str) -> bool:
    """Is it JSON objects? Several with moves and no game are a list of games."""
    return bool(_START.match(text) and (text.count('"moves"') < 2 or _NAMES_ITS_GAME.search(text)))


def split(text: str) -> Iterator[object]:
    """Each game's JSON value, or the error that stands in its place."""
    found = _loaded(text, 1)
    if isinstance(found, RecordError) and _BY_LINE.match(text):
        return (_loaded(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    return iter(found if isinstance(found, list) else [found])


def record(found: object, given: Game | None) -> Record:
    if isinstance(found, RecordError):
        raise found
    if isinstance(found, dict) and "configuration" in found and found.keys() & {"steps", "info"}:
        return replayed(_kaggle.transcript(found), given)
    if isinstance(found, dict) and {"game", "moves"} <= found.keys():
        return replayed(_saved(found), given)
    raise RecordError(
        "this JSON is not a game record: a Kaggle episode has 'configuration' and 'steps', "
        "and a saved match has 'game' and 'moves'"
    )


def write(record: Record, forfeit: str | None = None) -> str:
    """One line of a saved match."""
    fields = {
        "version": 1 if record.start is None else 2,
        "game": str(record.game),
        "first": record.players[0],
        "second": record.players[1],
        "moves": format_moves(record.game, record.moves),
        "opening_plies": record.opening_plies,
        "result": record.result,
        "forfeit": forfeit,
    }
    if (start := record.start) is not None:
        fields["start"] = write_fen(start.game, start.cells, start.turn)
    return json.dumps(fields)


def _loaded(text: str, line: int) -> object:
    if nests_deeper(text):
        return RecordError(f"JSON may nest {MAX_NESTING} deep at most")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        return RecordError(f"line {line + error.lineno - 1} is not valid JSON, or is cut short: {error.msg}")
    except ValueError:
        return RecordError("the JSON holds a number of too many digits")


def _saved(found: dict[str, Any]) -> Transcript:
    if whole("version", found.get("version", 1), 1, 1000) > _LATEST_VERSION:
        raise RecordError(f"it was saved in version {brief(found['version'])}: upgrade inarow to read it")
    game = Game.parse(found["game"])
    result = found.get("result") if found.get("result") in get_args(Result) else None
    opening_plies = whole("opening_plies", found.get("opening_plies", 0), 0, game.cells)
    players = player_name(found.get("first")), player_name(found.get("second"))
    set_up = None if found.get("start") is None else partial(Board.from_diagram, text=found["start"])
    return Transcript(game, parse_moves(game, found["moves"]), players, result, set_up, opening_plies)
