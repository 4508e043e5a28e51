"""Plain lists of games, one on each line. They are read as any file of positions is."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from inarow._core.board import start_of
from inarow._datasets.reader import BadRow, Position, Reader
from inarow._datasets.rows import Hints, plain_name
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.records._record import Record, RecordError, Result
from inarow.records._replay import Transcript, replayed

_ROWS_TO_JUDGE_BY = 100
_RESULTS: dict[str, Result] = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw"}
_RESULT = re.compile(r"[\s,;](1-0|0-1|1/2-1/2|\*)\s*$")
_MOVE = r"(?:[a-z][0-9]{0,2}|[0-9]|[0-9]{1,2},[0-9]{1,2})"
_NUMBERED_MOVES = re.compile(
    rf"\s*+(?:[0-9]{{1,3}}[.)]\s*+{_MOVE}(?:\s++{_MOVE})?(?:\s++|$))++", re.IGNORECASE
)
_ONE_GAME = re.compile(r"(?:[a-z]?[0-9]{1,2}+ *+)++")
_FIRST_NUMBER = re.compile(r"\s*1[.)]")
_CAPTION = re.compile(r"^[ \t]*game ?#?[0-9]+(?:[:.)]|[ \t]*$)", re.IGNORECASE | re.MULTILINE)
_TAG = re.compile(r'^\[\w+ ".*"\][ \t]*$', re.MULTILINE)  # as in PGN
_NUMBERED_LINE = re.compile(r"^[ \t]*[0-9]{1,6}[.):][ \t]+([^.)\n]*)$", re.MULTILINE)
_NO_NEWS = re.compile(r"(game)?[ _]?(id|no|number|index|#)?|known")  # Columns that say nothing of a game


def games(text: str, given: Game | None, base: int) -> Iterator[Callable[[], Record]]:
    """What makes each game's record. A text with no game near its start is not a list."""
    bare, notes = _without_captions(text)
    lines, results = _one_game_a_line(bare)
    faults = []
    for game in [given] if given else [Game.parse("connect4"), Game.parse("gomoku")]:
        rows = _rows(lines, game, base, read_too=["result"] if results else [])
        head = list(islice(rows, _ROWS_TO_JUDGE_BY))
        if any(isinstance(row, Position) for row in head):
            notes += [] if given else [f"a list does not say which game it is of, so {game} is a guess"]
            return (partial(_record, row, results.get(row.number), notes) for row in chain(head, rows))
        faults += [
            f"; as {game}, line {row.number}: {row.error}" for row in head[:1] if isinstance(row, BadRow)
        ]
    start = text.lstrip()[:41]
    if only := _ONE_GAME.fullmatch(bare.strip()):
        game = given or Game.parse("gomoku" if re.search("[a-z][0-9]", only[0]) else "connect4")
        try:
            Board.from_text(game, only[0], base=base)
        except InputError as error:
            faults = [f"; as {game}, {error}"]
    raise RecordError(
        "this is not a game record (.psq, SGF, a Kaggle episode, a saved match or a list of games): "
        + (f"it starts with {brief(start)}" if start else "it is empty")
        + "".join(faults[:1])
    )


def _without_captions(text: str) -> tuple[str, list[str]]:
    """The text without tags and the games' own numbers, and notes on that. Lines keep their numbers."""
    text, tags = _TAG.subn("", _CAPTION.sub("", text))
    notes = ["the tags in square brackets are left out"] * bool(tags)
    lines = [_RESULT.sub("", line) for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    if all(map(_NUMBERED_LINE.match, lines)) and not all(map(_NUMBERED_MOVES.fullmatch, lines)):
        return _NUMBERED_LINE.sub(r"\1", text), [*notes, "each numbered line is taken for a game"]
    return text, notes


def _one_game_a_line(text: str) -> tuple[bytes, dict[int, Result]]:
    """Joins numbered moves that run over several lines, and takes off a result. Lines keep their numbers."""
    lines = [[line] for line in text.split("\n")]
    results = {}
    first = None  # the line on which the numbered moves began
    for index, parts in enumerate(lines):
        if ending := _RESULT.search(parts[0]):
            parts[0] = parts[0][: ending.start()]
        if not _NUMBERED_MOVES.fullmatch(parts[0]):
            first = None
        elif _FIRST_NUMBER.match(parts[0]):
            first = index
        elif first is not None:
            lines[first].append(parts.pop())
        if ending and ending[1] in _RESULTS:
            results[1 + (index if first is None else first)] = _RESULTS[ending[1]]
    return "\n".join(map(" ".join, lines)).encode(errors="replace"), results


def _rows(lines: bytes, game: Game, base: int, read_too: list[str]) -> Iterator[Position | BadRow]:
    try:
        with Reader(io.BytesIO(lines), game, Hints(base)) as reader:
            turns = reader.layout.turns
            used = [*reader.layout.columns, *([turns.column] if turns else [])]
            others = [name for at, name in enumerate(reader.table.columns) if at not in used]
            others = [name for name in others if plain_name(name) not in read_too]
            if unread := [name for name in others if not _NO_NEWS.fullmatch(plain_name(name))]:
                reader.table.note(f"a table's other columns are left out: {brief(', '.join(unread), 200)}")
            yield from reader.positions()
    except InputError as error:
        yield BadRow(1, error)


def _record(row: Position | BadRow, result: Result | None, notes: list[str]) -> Record:
    if isinstance(row, BadRow):
        raise RecordError(f"line {row.number}: {row.error}")
    start = start_of(row.board)
    transcript = Transcript(
        row.board.game,
        row.board.moves,
        ("", ""),
        result,
        None if start is None else lambda _: start,
        notes=[*notes, row.doubt] if row.doubt else notes,
    )
    return replayed(transcript, None)
