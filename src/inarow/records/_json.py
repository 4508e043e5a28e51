"""Kaggle episodes and saved matches: one JSON value, an array of them, or one on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args

from inarow._checks import as_int, whole
from inarow._core.diagrams import write_fen
from inarow._io.nesting import MAX_NESTING, nests_deeper
from inarow.errors import brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves, parse_moves
from inarow.records._record import Record, RecordError, Result, replayed, settle_game

START = re.compile(r"\A\s*+(?:\[\s*+)?\{")
_LATEST_VERSION = 2  # It adds `start`, and is written only for a game that has one.

_BY_LINE = re.compile(r"\s*+\{.*+\n\s*+\{")


def split(text: str) -> Iterator[object]:
    """Each game's JSON value, or the error that stands in its place."""
    found = _loaded(text, 1)
    if isinstance(found, RecordError) and _BY_LINE.match(text):
        return (_loaded(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    return iter(found if isinstance(found, list) else [found])


def record(found: object, given: Game | None) -> Record:
    if isinstance(found, RecordError):
        raise found
    if isinstance(found, dict) and {"configuration", "steps"} <= found.keys():
        return _episode(found, given)
    if isinstance(found, dict) and {"game", "moves"} <= found.keys():
        return _saved(found, given)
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


def _saved(found: dict[str, Any], given: Game | None) -> Record:
    if whole("version", found.get("version", 1), 1, 1000) > _LATEST_VERSION:
        raise RecordError(f"it was saved in version {brief(found['version'])}: upgrade inarow to read it")
    stated = Game.parse(found["game"])
    game, moves = settle_game(stated, given), parse_moves(stated, found["moves"])
    result = found.get("result") if found.get("result") in get_args(Result) else None
    opening_plies = whole("opening_plies", found.get("opening_plies", 0), 0, game.cells)
    players = _name(found.get("first")), _name(found.get("second"))
    start = None if found.get("start") is None else Board.from_diagram(game, found["start"])
    return replayed(game, moves, players, result, start, opening_plies)


def _episode(found: dict[str, Any], given: Game | None) -> Record:
    """The boards say which moves were made, since an action may have been refused or come too late."""
    width, height, k = (_field(found, "configuration", name) for name in ("columns", "rows", "inarow"))
    if None in (width, height, k) or not isinstance(found["steps"], list):
        raise RecordError("this episode is not of ConnectX, which has 'columns', 'rows', 'inarow' and steps")
    game = settle_game(Game(width, height, k), given)
    board = Board(game)
    for number, step in enumerate(found["steps"]):
        cells, action = _field(step, 0, "observation", "board"), _field(step, board.turn - 1, "action")
        if cells != list(board.cells):
            if as_int(action) in board.legal_moves():
                board.push(action)
            if cells != list(board.cells):
                raise RecordError(f"step {number}: the board does not follow from the action {brief(action)}")
    first, second = (_name(_field(found, "info", "TeamNames", side)) for side in (0, 1))
    return replayed(game, board.moves, (first, second), _by_forfeit(found))


def _by_forfeit(found: dict[str, Any]) -> Result | None:
    first, second = (_field(found, "statuses", side) in ("ERROR", "INVALID", "TIMEOUT") for side in (0, 1))
    return None if first == second else "p2win" if first else "p1win"


def _field(value: Any, *path: str | int) -> Any:
    """What lies at the end of this path of keys and indices, or None."""
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def _name(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no file could then hold."""
    return "" if value is None else str(value).encode(errors="replace").decode()
