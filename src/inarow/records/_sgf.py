"""SGF for gomoku, GM[4]. Of a game with variations, only the main line is read."""

import re
from collections.abc import Iterator
from itertools import takewhile
from string import ascii_lowercase

from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.records._record import Record, RecordError, Result, five_in_a_row, replayed

START = re.compile(r"\(\s*;\s*(?:;\s*)*+[A-Za-z]+\s*\[")
MAX_NESTING = 1000  # Some editors open a variation for every move.

_TREE = re.compile(r"\(\s*;")
_VALUE = r"\[((?:[^\]\\]++|\\.)*+)\]"
_TOKEN = re.compile(rf"\s*+(?:([();])|([A-Za-z]++)((?:\s*+{_VALUE})++))", re.DOTALL)
_RULES = {"0": "freestyle", "1": "standard", "4": "renju", "8": "caro", "9": "caro-exact"}
_RESULTS: dict[str, Result] = {"B+": "p1win", "W+": "p2win", "0": "draw", "DR": "draw"}

_Properties = list[tuple[str, list[str]]]


def split(text: str) -> Iterator[_Properties | RecordError]:
    """The properties along each game's main line. A fault of syntax ends the file."""
    at = 0
    while tree := _TREE.search(text, at):
        properties: _Properties = []
        at, depth, on_main_line = tree.end(), 1, True
        while depth:
            token = _TOKEN.match(text, at)
            if not token or depth > MAX_NESTING:
                yield _syntax_error(text, at, depth)
                return
            at, depth = token.end(), depth + (token[1] == "(") - (token[1] == ")")
            on_main_line &= token[1] != ")"
            if token[2] and on_main_line:
                values = re.findall(_VALUE, token[3], re.DOTALL)
                properties.append((token[2].upper(), [_unescaped(value) for value in values]))
        yield properties


def record(properties: _Properties | RecordError, given: Game | None) -> Record:
    if isinstance(properties, RecordError):
        raise properties
    facts = {name: values[0] for name, values in reversed(properties)}
    game = _game(facts, given)
    start = _start(game, properties, facts)
    moves: list[int] = []
    turn, opening_plies = 1 if start is None else start.turn, 0
    for name, values in properties:
        if name in ("B", "W"):
            if name != " BW"[turn]:
                raise RecordError(f"move {len(moves) + 1}: {name}[{values[0][:9]}] is out of turn")
            moves.append(_cell(game, values[0], f"move {len(moves) + 1}"))
            turn = 3 - turn
        elif name in ("AB", "AW", "AE") and moves:
            raise RecordError(f"{name} changes the board after move {len(moves)}, so this is not one game")
        elif (name, values[0]) == ("C", "opening move"):
            opening_plies = len(moves)
    players, result = (facts.get("PB", ""), facts.get("PW", "")), facts.get("RE", "").upper()[:2]
    return replayed(game, moves, players, _RESULTS.get(result), start, opening_plies)


def check_game(game: Game) -> None:
    if game.gravity or game.k != 5:
        raise OptionError(f"SGF holds only five in a row without gravity, and not {game}")


def write(record: Record, forfeit: str | None = None) -> str:
    """The game as one tree. RU is Gomocup's number, as c-gomoku-cli writes it."""
    game = record.game
    check_game(game)

    def point(cell: int) -> str:
        return f"[{ascii_lowercase[cell % game.width]}{ascii_lowercase[cell // game.width]}]"

    outcome = next((mark for mark, result in _RESULTS.items() if result == record.result), "?")
    facts = {
        "SZ": f"{game.width}" + f":{game.height}" * (game.width != game.height),
        "RU": next(number for number, rule in _RULES.items() if rule == game.rule),
        "PB": record.players[0],
        "PW": record.players[1],
        "RE": outcome + "F" * bool(forfeit),
        "GC": forfeit and f"The loser {forfeit}",
    }
    text = "(;FF[4]GM[4]CA[UTF-8]" + "".join(
        name + "[" + re.sub(r"([\]\\])", r"\\\1", value) + "]" for name, value in facts.items() if value
    )
    turn = 1
    if record.start is not None:
        turn = record.start.turn
        for player, name in (1, "AB"), (2, "AW"):
            stones = "".join(point(cell) for cell, stone in enumerate(record.start.cells) if stone == player)
            text += stones and name + stones
        text += f"PL[{' BW'[turn]}]"
    for index, move in enumerate(record.moves):
        comment = "C[opening move]" * (index < record.opening_plies)
        text += "\n" * (index % 10 == 0) + f";{'WB'[(turn + index) % 2]}{point(move)}{comment}"
    return text + ")"


def _game(facts: dict[str, str], given: Game | None) -> Game:
    if facts.get("GM", "4") != "4" and given is None:
        raise RecordError(f"GM[{facts['GM'][:9]}] is not gomoku, which is GM[4]; if it is, name the game")
    usual = f"{given.width}:{given.height}" if given else "15"
    if not (size := re.fullmatch(r"([0-9]{1,9})(?:[:x]([0-9]{1,9}))?", facts.get("SZ", usual))):
        raise RecordError(f"SZ must be a size such as 15 or 20:15, not {brief(facts['SZ'])}")
    stated = facts.get("RU", "").lower() or "0"
    rule = _RULES.get(stated, stated)
    if rule not in _RULES.values() and given is None:
        raise RecordError(f"the rule {brief(facts['RU'])} is unknown: name the game")
    return five_in_a_row(int(size[1]), int(size[2] or size[1]), rule, given)


def _start(game: Game, properties: _Properties, facts: dict[str, str]) -> Board | None:
    cells = [0] * game.cells
    for name, values in takewhile(lambda each: each[0] not in ("B", "W"), properties):
        for value in values if name in ("AB", "AW") else ():
            first, _, last = value.partition(":")  # the corners of a rectangle
            top, left = divmod(_cell(game, first, name), game.width)
            bottom, right = divmod(_cell(game, last or first, name), game.width)
            for row in range(top, bottom + 1):
                for column in range(left, right + 1):
                    cells[row * game.width + column] = 1 if name == "AB" else 2
    first_move = next((name for name, _ in properties if name in ("B", "W")), None)
    turn = {"B": 1, "W": 2}.get(first_move or facts.get("PL", "").upper())
    return Board.from_array(game, cells, turn) if any(cells) or facts.get("PL") == "W" else None


def _cell(game: Game, point: str, place: str) -> int:
    column, row = map(ascii_lowercase.find, point.lower()) if len(point) == 2 else (-1, -1)
    if not (0 <= column < game.width and 0 <= row < game.height):
        what = f"{brief(point)} is not a point of the board" if point else "a pass is not a move of this game"
        raise RecordError(f"{place}: {what}")
    return row * game.width + column


def _unescaped(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", r"\1", value).strip()


def _syntax_error(text: str, at: int, depth: int) -> RecordError:
    rest = text[at:].lstrip()
    line = text.count("\n", 0, len(text) - len(rest)) + 1
    if depth > MAX_NESTING:
        return RecordError(f"line {line}: variations may nest {MAX_NESTING:,} deep at most")
    if "]" not in rest and ")" not in rest:
        return RecordError("the file ends before the game does: it has been cut short")
    return RecordError(f"line {line}: {brief(rest[:21], 20)} is not SGF")
