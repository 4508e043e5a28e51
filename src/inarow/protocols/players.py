"""The players that a match can name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from random import Random

from inarow._io.process import split_command
from inarow._matches.match import Player
from inarow.errors import InputError, OptionError
from inarow.game import Game
from inarow.levels import LEVELS, level_name
from inarow.native import Board
from inarow.protocols.session import Settings
from inarow.protocols.ugi_player import UgiPlayer


def check_player(name: str) -> str:
    """The name, if it is `random`, `inarow`, a level, or a command with or without `ugi:` before it."""
    if name not in ("random", "inarow") and _level(name) is None:
        try:
            split_command(name.removeprefix("ugi:"))
        except InputError as error:
            known = f"random, inarow, a level (1 to {len(LEVELS)}, or {', '.join(LEVELS)}) or a UGI command"
            raise OptionError(f"{error}; a player is {known}") from None
    return name


@contextmanager
def open_player(name: str, settings: Settings, *, seed: str, grace: float, base: int = 1) -> Iterator[Player]:
    rng = Random(seed)
    if name == "random":
        yield lambda board: rng.choice(board.legal_moves())
    elif name == "inarow" or _level(name):
        yield _EnginePlayer(settings, _level(name), rng)
    else:
        command = name.removeprefix("ugi:")
        with closing(UgiPlayer(command, time=settings.time, grace=grace, base=base)) as player:
            yield player


def _level(name: str) -> str | None:
    try:
        return level_name(name.removeprefix("level:"))
    except InputError:
        return None


class _EnginePlayer:
    def __init__(self, settings: Settings, level: str | None, rng: Random) -> None:
        self._engine, self._time, self._level, self._rng = settings.engine(), settings.time, level, rng

    def new_game(self, game: Game) -> None:
        self._engine.clear()

    def __call__(self, board: Board) -> int:
        return self._engine.play(board, time=self._time, level=self._level, seed=self._rng.getrandbits(32))
