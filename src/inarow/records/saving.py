"""The format that a match saves its games in."""

from collections.abc import Callable
from pathlib import Path

from inarow.game import Game
from inarow.records import _json, _sgf
from inarow.records._record import Record


def record_writer(path: Path, game: Game) -> Callable[[Record, str | None], str]:
    """A function from a record and any forfeit to their text: SGF if the name asks for it, or else JSON."""
    if path.suffix.lower() != ".sgf":
        return _json.write
    _sgf.check_game(game)
    return _sgf.write
