"""SGF's properties, as gomoku and renju programs use them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from string import ascii_lowercase

from inarow.errors import InputError, OptionError, brief
from inarow.game import RULE_NUMBERS, Game
from inarow.native import Board
from inarow.records._record import Record, RecordError, Result, win_of
from inarow.records._replay import Transcript, five_in_a_row, replayed
from inarow.records._sgf_syntax import Properties, Tree

_NUMBERED_RULES = {str(number): rule for rule, number in RULE_NUMBERS.items()}
# The first that matches counts. Renju also goes by the names of its opening rules.
_RULE_WORDS = {
    "caro-exact": r"caro.?exact|exact.?caro",
    "caro": r"caro",
    "freestyle": r"free.?style|[无無]禁",
    "renju": r"renju|\brif\b|soosyrv|taraguchi|tarannikov|yamaguchi|sakata|[连連]珠|有禁|рэндзю",
    "standard": r"standard|exact",
}
_ANY_RULE = re.compile(r"gomoku|go-moku|gobang|five|五子|五目", re.IGNORECASE)
_GO_RULE = re.compile(r"japanese|chinese|korean|aga|nz|goe|ing|new zealand|tromp.taylor", re.IGNORECASE)
_RESULTS: dict[Result, str] = {
    "p1win": r"b$|b ?\+|black ?(\+|wins|won|$)|1 ?[-:] ?0|黑.?[胜勝]|黒.?勝",
    "p2win": r"w$|w ?\+|white ?(\+|wins|won|$)|0 ?[-:] ?1|白.?[胜勝]",
    "draw": r"0$|d$|draw|jigo|=|1/2|½|0\.5|和|平",
}
_OPENING_MOVE = "opening move"  # c-gomoku-cli's comment
_PLAYERS = {"B": 1, "W": 2}
_SET_UP = {"AE": 0, "AB": 1, "AW": 2}


def record(tree: Tree | RecordError, given: Game | None) -> Record:
    if isinstance(tree, RecordError):
        raise tree
    nodes = tree.main_line
    facts = {name: values[0] for node in reversed(nodes) for name, values in node.items()}
    rule, result = _rule(facts.get("RU", "")), _result(facts.get("RE", ""))
    if (last := _mover(nodes[-1])) and nodes[-1][last][0].lower() == "resign":
        nodes, result = nodes[:-1], result or win_of(3 - _PLAYERS[last])
    game = five_in_a_row(*_size(facts, given), rule or "freestyle", given)
    must_end_in_five = given is None and _may_be_go(facts, rule)
    try:
        before, rest = _at_first_move(game, nodes)
        turn = _PLAYERS.get(_mover(rest[0]) if rest else facts.get("PL", "").upper())
        moves, opening_plies, left_out = _moves(game, rest, turn or 1)
        transcript = Transcript(
            game,
            moves,
            (facts.get("PB", ""), facts.get("PW", "")),
            result,
            _set_up(game, before + rest[:1], turn),
            opening_plies,
            [*_doubts(facts, given), *left_out],
            states_rule=rule is not None,
        )
        found = replayed(transcript, given)
    except InputError:
        if not must_end_in_five:
            raise
    else:
        if not must_end_in_five or found.board().winner:
            return _with_side_lines(found, tree, len(before))
    raise RecordError("this looks like a game of Go, and not gomoku, which is GM[4]; if it is, name the game")


def check_game(game: Game) -> None:
    if game.gravity or game.k != 5:
        raise OptionError(f"SGF holds only five in a row without gravity, and not {game}")


def write(record: Record, forfeit: str | None = None) -> str:
    """The game as one tree. RU is Gomocup's number, as c-gomoku-cli writes it."""
    game = record.game
    check_game(game)

    def point(cell: int) -> str:
        return f"[{ascii_lowercase[cell % game.width]}{ascii_lowercase[cell // game.width]}]"

    outcome = {"p1win": "B+", "p2win": "W+", "draw": "0", None: "?"}[record.result]
    facts = {
        "SZ": f"{game.width}" + f":{game.height}" * (game.width != game.height),
        "RU": str(RULE_NUMBERS[game.rule]),
        "PB": record.players[0],
        "PW": record.players[1],
        "RE": outcome + "F" * bool(forfeit),
        "GC": forfeit and f"The loser {forfeit}",
        "C": record.comments.get(()),
    }
    text = "(;FF[4]GM[4]CA[UTF-8]" + "".join(_property(*fact) for fact in facts.items())
    turn = 1
    if record.start is not None:
        turn = record.start.turn
        for player, name in (1, "AB"), (2, "AW"):
            stones = "".join(point(cell) for cell, stone in enumerate(record.start.cells) if stone == player)
            text += stones and name + stones
        text += f"PL[{' BW'[turn]}]"
    children: dict[tuple[int, ...], dict[tuple[int, ...], None]] = {}  # in order, the main line's first
    for moves in record.moves, *record.side_lines:
        for count in range(len(moves)):
            children.setdefault(moves[:count], {})[moves[: count + 1]] = None

    def node(line: tuple[int, ...]) -> str:
        is_given = len(line) <= record.opening_plies and line == record.moves[: len(line)]
        remarks = filter(None, [_OPENING_MOVE * is_given, record.comments.get(line)])
        comment = _property("C", "\n".join(remarks))
        return "\n" * (len(line) % 10 == 1) + f";{'BW'[(turn + len(line)) % 2]}{point(line[-1])}{comment}"

    def after(line: tuple[int, ...]) -> str:
        """A side line that goes on from the end of the game follows an empty main variation."""
        ways = ["(;)"] * (line == record.moves and line in children)
        for child in children.get(line, ()):
            ways.append(f"({node(child)}{after(child)})")
        return ways[0][1:-1] if len(ways) == 1 else "".join(ways)

    return f"{text}{after(())})"


def _property(name: str, value: str | None) -> str:
    return name + "[" + re.sub(r"([\]\\])", r"\\\1", value) + "]" if value else ""


def _rule(text: str) -> str | None:
    named = (rule for rule, words in _RULE_WORDS.items() if re.search(words, text, re.IGNORECASE))
    return _NUMBERED_RULES.get(text) or next(named, None)


def _result(text: str) -> Result | None:
    return next((result for result, words in _RESULTS.items() if re.match(words, text, re.IGNORECASE)), None)


def _size(facts: dict[str, str], given: Game | None) -> tuple[int, int]:
    if not facts.get("SZ"):
        return (given.width, given.height) if given else (15, 15)
    if not (size := re.fullmatch(r"([0-9]{1,9})(?: ?[:xX*] ?([0-9]{1,9}))?", facts["SZ"])):
        raise RecordError(f"SZ must be a size such as 15 or 20:15, not {brief(facts['SZ'])}")
    return int(size[1]), int(size[2] or size[1])


def _may_be_go(facts: dict[str, str], rule: str | None) -> bool:
    """Renju programs write Go's GM[1] too, but on 15x15. Without SZ, its centre gives them away."""
    number, words = facts.get("GM"), facts.get("RU", "")
    if number not in (None, "", "1", "4", "5"):
        raise RecordError(f"GM[{number[:9]}] is not gomoku, which is GM[4]; if it is, name the game")
    if number in ("4", "5") or rule or _ANY_RULE.search(words):
        return False
    if not (number or "KM" in facts or "HA" in facts or _GO_RULE.fullmatch(words)):
        return False
    return not re.match(r"15\b|15x", facts["SZ"]) if facts.get("SZ") else facts.get("B") != "hh"


def _doubts(facts: dict[str, str], given: Game | None) -> Iterator[str]:
    number, rule, result = (facts.get(name, "") for name in ("GM", "RU", "RE"))
    if given is None and number not in ("", "4"):
        yield f"GM[{number}] is not gomoku's number, so five in a row is a guess"
    if given is None and rule and not (_rule(rule) or _ANY_RULE.search(rule)):
        yield f"the rule {brief(rule)} is unknown, and is left out: name the game to choose one"
    if result.lower() not in ("", "?", "*", "void", "unknown") and not _result(result):
        yield f"the result {brief(result)} is not understood, and is left out"


def _with_side_lines(found: Record, tree: Tree, first_move: int) -> Record:
    """And with its comments. A side line ends where it sets up stones, or at an illegal move."""
    board, main_nodes, given = found.board(), len(tree.main_line), found.moves
    set_ups = (index for index in range(first_move) if tree.nodes[index].keys() & {*_SET_UP, "PL"})
    last_set_up = max(set_ups, default=-1)
    lines: dict[int, tuple[int, ...] | None] = {-1: ()}  # by node
    comments, ends, cut_short = dict[tuple[int, ...], str](), dict[tuple[int, ...], None](), 0
    for index, (node, parent) in enumerate(zip(*tree, strict=True)):
        lines[index] = line = before = lines[parent]
        if before is None:
            continue
        if parent < last_set_up and index >= main_nodes and found.start is not None:
            line = None  # It branches off before the set-up is finished.
        elif index > first_move and node.keys() & _SET_UP:
            line = None
        elif _mover(node) and not _is_pass(found.game, node):
            line = _extended(board, before, node)
        lines[index], cut_short = line, cut_short + (line is None and index >= main_nodes)
        if line is None:
            continue
        if line != given[: len(line)]:
            ends.pop(before, None)
            ends[line] = None
        if text := _comment(node)[1]:
            comments[line] = f"{comments[line]}\n{text}" if line in comments else text
    subject = "1 side line is" if cut_short == 1 else f"{cut_short} side lines are"
    note = f"{subject} left out from a move that cannot be played"
    return replace(
        found, side_lines=tuple(ends), comments=comments, notes=found.notes + (note,) * bool(cut_short)
    )


def _extended(board: Board, line: tuple[int, ...], node: Properties) -> tuple[int, ...] | None:
    """The line with the node's move, if that is legal. The board may be at any position of the game."""
    while board.moves != line[: len(board.moves)]:
        board.pop()
    for move in line[len(board.moves) :]:
        board.push(move)
    with suppress(InputError):
        if _PLAYERS[_mover(node)] == board.turn:
            board.push(_cell(board.game, node[_mover(node)][0], ""))
            return board.moves
    return None


def _comment(node: Properties) -> tuple[bool, str]:
    """Whether it marks an opening move, and the rest of its text."""
    text = "\n".join(node.get("C", ()))
    first, _, rest = text.partition("\n")
    return (True, rest) if first.strip() == _OPENING_MOVE else (False, text)


def _mover(node: Properties) -> str:
    return "B" if "B" in node else "W" if "W" in node else ""


def _is_pass(game: Game, node: Properties) -> bool:
    point = node[_mover(node)][0].lower()
    return point in ("", "pass") or (point == "tt" and max(game.width, game.height) < 20)


def _at_first_move(game: Game, nodes: list[Properties]) -> tuple[list[Properties], list[Properties]]:
    """The nodes before the first stone is played, and the others."""
    before = list(takewhile(lambda node: not _mover(node) or _is_pass(game, node), nodes))
    return before, nodes[len(before) :]


def _moves(game: Game, nodes: list[Properties], turn: int) -> tuple[list[int], int, list[str]]:
    """The moves for as long as they alternate, how many of them were given, and a note on the rest."""
    moves: list[int] = []
    opening_plies, passed, notes = 0, False, []
    for node in nodes:
        mover, place = _mover(node), f"move {len(moves) + 1}"
        if moves and (edits := sorted(node.keys() & _SET_UP)):
            notes.append(f"{edits[0]} changes the board before {place}; the game is left out from there on")
            break
        if mover and _is_pass(game, node):
            notes += [f"a pass at {place} is left out"] * (not passed)
            passed = True
        elif mover and _PLAYERS[mover] != turn:
            if not passed:
                raise RecordError(f"{place}: {mover}[{node[mover][0][:9]}] is out of turn")
            notes[-1] = f"{place} is a pass, which inarow cannot play; the game is left out from there on"
            break
        elif mover:
            moves.append(_cell(game, node[mover][0], place))
            turn, passed = 3 - turn, False
        if _comment(node)[0]:
            opening_plies = len(moves)
    return moves, opening_plies, notes


def _set_up(game: Game, nodes: list[Properties], turn: int | None) -> Callable[[Game], Board] | None:
    cells = [0] * game.cells
    edits = ((name, value) for node in nodes for name in _SET_UP for value in node.get(name, ()) if value)
    for name, value in edits:
        first, _, last = value.partition(":")  # the corners of a rectangle
        top, left = divmod(_cell(game, first, name), game.width)
        bottom, right = divmod(_cell(game, last or first, name), game.width)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                cells[row * game.width + column] = _SET_UP[name]
    return partial(Board.from_array, cells=cells, turn=turn) if any(cells) or turn == 2 else None


def _cell(game: Game, point: str, place: str) -> int:
    column, row = map(ascii_lowercase.find, point.lower()) if len(point) == 2 else (-1, -1)
    if not (0 <= column < game.width and 0 <= row < game.height):
        raise RecordError(f"{place}: {brief(point)} is not a point of the board")
    return row * game.width + column
