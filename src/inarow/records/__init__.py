"""Game records: Piskvork's .psq, SGF, Kaggle episodes, lists of games, and what `match --save` writes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from inarow import _checks
from inarow._io.atomic import replacing
from inarow._io.text import encoding_of, open_binary
from inarow.errors import InputError, OptionError, brief
from inarow.game import Game
from inarow.records import _json, _psq, _sgf, _sgf_syntax
from inarow.records._record import Record, RecordError

__all__ = ["Record", "RecordError", "parse", "read", "write"]

MAX_BYTES = 64 << 20

_GARBLED = "the names may be garbled: the file is not Unicode, and states no encoding that fits it"

_OnError = Callable[[RecordError], object] | None


def read(
    path: str | PathLike[str], game: Game | str | None = None, *, on_error: _OnError = None, base: int = 1
) -> Iterator[Record]:
    """Each game of a file, whose content tells its format. `-` is standard input.

    `game` gives the rule where the file states none, or the wrong one. A faulty game raises RecordError,
    unless `on_error` is there to receive the error, and then the other games still come. `base` is the
    number of the first column in a list of games.
    """
    if not isinstance(path, str | PathLike):
        raise OptionError(f"path must be the name of a file, not {brief(path)}: `parse` takes its content")
    with open_binary(fspath(path)) as file:
        return parse(file.read(MAX_BYTES + 1), game, on_error=on_error, base=base)


def parse(
    content: str | bytes, game: Game | str | None = None, *, on_error: _OnError = None, base: int = 1
) -> Iterator[Record]:
    """As `read`, from a file's text or bytes."""
    given = None if game is None else Game.parse(game)
    _checks.callback("on_error", on_error)
    base = _checks.whole("base", base, 0, 1)
    if not isinstance(content, str | bytes | bytearray):
        raise OptionError(f"content must be text or bytes, not {brief(content)}")
    if len(content) > MAX_BYTES:
        raise RecordError(f"a file of game records holds at most {MAX_BYTES >> 20} MB: split it")
    text, guessed = (content, False) if isinstance(content, str) else _decoded(bytes(content))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    return _checked(_games(text, given, base), guessed, on_error)


def write(path: str | PathLike[str], records: Iterable[Record]) -> None:
    """Saves games of five in a row, as .sgf or .psq by the name. Only SGF keeps side lines and comments.

    It replaces the file in one step, and leaves it alone if the format cannot hold one of the games.
    """
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in (".sgf", ".psq"):
        raise OptionError(f"path must be the name of a file that ends in .sgf or .psq, not {brief(path)}")
    records = list(records) if isinstance(records, Iterable) else records
    if not isinstance(records, list) or not all(isinstance(each, Record) for each in records):
        raise OptionError(f"records must be a list of Records, not {brief(records)}")
    written = _sgf.write if Path(path).suffix.lower() == ".sgf" else _checked_psq
    for record in records:
        for moves in record.moves, *record.side_lines:
            replace(record, moves=moves).board()
    text = "".join(f"{written(record)}\n" for record in records)
    with replacing(Path(path)) as file:
        file.write(text.encode())


def _checked_psq(record: Record) -> str:
    """The format has no quoting and few fields, so the test of what it can hold is to read it back."""
    text, back = _psq.write(record), None
    with suppress(InputError):
        back = _psq.record(text, None)
    for name in "game", "start", "moves", "players", "result":
        if back is None or getattr(back, name) != getattr(record, name):
            part = "this game" if back is None else f"this record's {name}, {brief(getattr(record, name))}"
            raise OptionError(f"a .psq file cannot hold {part}: SGF holds any game of five in a row")
    return text


def _decoded(content: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    texts, guessed = [], False
    for part, stated in _sgf_syntax.stated_encodings(content):
        encoding = stated or ("utf_8" if part.isascii() else encoding_of(part))
        guessed |= not (stated or encoding.startswith("utf"))
        texts.append(part.decode(encoding, "replace"))
    return "".join(texts), guessed


def _games(text: str, given: Game | None, base: int) -> Iterator[Callable[[], Record]]:
    """What makes each game's record."""
    if _json.holds_records(text):
        return (partial(_json.record, each, given) for each in _json.split(text))
    if _psq.START.search(text) and not _sgf_syntax.START.match(text.lstrip()):
        return (partial(_psq.record, each, given) for each in _psq.split(text))
    if _sgf_syntax.START.search(text):
        return (partial(_sgf.record, each, given) for each in _sgf_syntax.split(text))
    from inarow.records import _lists  # Only lists need NumPy.

    return _lists.games(text, given, base)


def _checked(games: Iterator[Callable[[], Record]], guessed: bool, on_error: _OnError) -> Iterator[Record]:
    for number, make in enumerate(games, 1):
        try:
            record = make()
        except InputError as cause:
            error = RecordError(f"game {number}: {cause}")
            if on_error is None:
                raise error from None
            on_error(error)
        else:
            names = "".join(record.players)
            garbled = "\ufffd" in names or (guessed and not names.isascii())
            yield replace(record, notes=(*record.notes, _GARBLED)) if garbled else record
