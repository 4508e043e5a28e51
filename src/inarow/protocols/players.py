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
from inarow.protocols.gomocup_player import GomocupPlayer, plays
from inarow.protocols.session import Settings
from inarow.protocols.ugi_player import UgiPlayer


def check_player(name: str) -> str:
    """The name, if it is `random`, `inarow`, a level, or a command, perhaps after its protocol."""
    if name not in ("random", "inarow") and _level(name) is None:
        try:
            split_command(_program(name)[1])
        except InputError as error:
            levels = f"1 to {len(LEVELS)}, or {', '.join(LEVELS)}"
            known = f"random, inarow, a level ({levels}), a UGI command or gomocup:COMMAND"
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
        protocol, command = _program(name)
        with closing(
            protocol(command, time=settings.time, grace=grace, base=base, letters=settings.letters)
        ) as player:
            yield player


def check_game(name: str, game: Game) -> None:
    if _program(name)[0] is GomocupPlayer and not plays(game):
        raise OptionError(
            f"a Gomocup program plays five in a row without gravity, not {game}: pass --game gomoku"
        )


def check_opening(name: str, opening: Board) -> None:
    if _program(name)[0] is GomocupPlayer and opening.game.rule == "renju" and opening._stated_turn():
        raise OptionError(
            "Gomocup's protocol gives no colours, so in renju the stones must show whose turn it is: "
            "as many of each with X to move, or one more X with O to move"
        )


def _program(name: str) -> tuple[type[UgiPlayer | GomocupPlayer], str]:
    if name.startswith("gomocup:"):
        return GomocupPlayer, name.removeprefix("gomocup:")
    return UgiPlayer, name.removeprefix("ugi:")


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
