"""Game records: Piskvork's .psq, SGF, Kaggle episodes, and what `inarow match --save` writes."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike, fspath

from inarow import _checks
from inarow._io.text import decode, open_binary
from inarow.errors import InputError, OptionError, brief
from inarow.game import Game
from inarow.records import _json, _psq, _sgf
from inarow.records._record import Record, RecordError

__all__ = ["Record", "RecordError", "parse", "read"]

MAX_BYTES = 64 << 20

_OnError = Callable[[RecordError], object] | None


def read(
    path: str | PathLike[str], game: Game | str | None = None, *, on_error: _OnError = None
) -> Iterator[Record]:
    """Each game of a file, whose content tells its format. `-` is standard input.

    `game` gives the rule where the file states none, or the wrong one. A faulty game raises RecordError,
    unless `on_error` is there to receive the error, and then the other games still come.
    """
    if not isinstance(path, str | PathLike):
        raise OptionError(f"path must be the name of a file, not {brief(path)}: `parse` takes its content")
    with open_binary(fspath(path)) as file:
        return parse(file.read(MAX_BYTES + 1), game, on_error=on_error)


def parse(
    content: str | bytes, game: Game | str | None = None, *, on_error: _OnError = None
) -> Iterator[Record]:
    """As `read`, from a file's text or bytes."""
    given = None if game is None else Game.parse(game)
    _checks.callback("on_error", on_error)
    if not isinstance(content, str | bytes | bytearray):
        raise OptionError(f"content must be text or bytes, not {brief(content)}")
    if len(content) > MAX_BYTES:
        raise RecordError(f"a file of game records holds at most {MAX_BYTES >> 20} MB: split it")
    text = content if isinstance(content, str) else "".join(decode(io.BytesIO(content)))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    for module in _json, _psq, _sgf:
        if module.START.search(text):
            games = (partial(module.record, each, given) for each in module.split(text))
            return _checked(games, on_error)
    start = text.lstrip()[:41]
    raise RecordError(
        "this is not a game record (.psq, SGF, a Kaggle episode or a saved match): "
        + (f"it starts with {brief(start)}" if start else "it is empty")
    )


def _checked(games: Iterator[Callable[[], Record]], on_error: _OnError) -> Iterator[Record]:
    for number, make in enumerate(games, 1):
        try:
            record = make()
        except InputError as cause:
            error = RecordError(f"game {number}: {cause}")
            if on_error is None:
                raise error from None
            on_error(error)
        else:
            yield record
