"""The players that a match can name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from random import Random

from inarow._backends import EngineSettings
from inarow._checks import as_int
from inarow._core.board import stated_turn
from inarow._io.process import split_command
from inarow.arena.players.functions import load_function, names_function
from inarow.arena.players.gomocup import GomocupPlayer, plays
from inarow.arena.players.ugi import UgiPlayer
from inarow.arena.referee import Player
from inarow.errors import InputError, OptionError, brief
from inarow.game import Game
from inarow.levels import LEVELS, level_name
from inarow.native import Board


def check_player(name: str) -> str:
    """The name, if it is `random`, `inarow`, a level, a function, or a command with any protocol."""
    if _is_function(name):
        load_function(name)
    elif name not in ("random", "inarow") and _level(name) is None:
        try:
            split_command(_program(name)[1])
        except InputError as error:
            levels = f"1 to {len(LEVELS)}, or {', '.join(LEVELS)}"
            known = f"random, inarow, a level ({levels}), module:function, a UGI command or gomocup:COMMAND"
            raise OptionError(f"{error}; a player is {known}") from None
    return name


def checked_player(player: object, game: Game) -> Player | str:
    """A function, or the name of a player that can play the game. A level may be a number."""
    if callable(player):
        return player
    if as_int(player) is not None:
        return level_name(player)  # type: ignore[arg-type]
    if not isinstance(player, str):
        raise OptionError(
            f"a player is a function from a Board to a move, or a name such as 'club', not {brief(player)}"
        )
    check_game(check_player(player), game)
    return player


def name_of(player: Player | str) -> str:
    return player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)


@contextmanager
def open_player(
    name: Player | str,
    settings: EngineSettings,
    *,
    seed: str,
    grace: float,
    base: int = 1,
    letters: bool = False,
) -> Iterator[Player]:
    rng = Random(seed)
    if not isinstance(name, str):
        yield name
    elif _is_function(name):
        yield load_function(name)
    elif name == "random":
        yield lambda board: rng.choice(board.legal_moves())
    elif name == "inarow" or _level(name):
        yield EnginePlayer(settings, _level(name), rng)
    else:
        protocol, command = _program(name)
        with closing(
            protocol(command, time=settings.time, grace=grace, base=base, letters=letters)
        ) as player:
            yield player


def check_game(name: str, game: Game) -> None:
    if _program(name)[0] is GomocupPlayer and not plays(game):
        raise OptionError(
            f"a Gomocup program plays five in a row without gravity, not {game}: pass --game gomoku"
        )


def check_opening(name: str, opening: Board) -> None:
    if _program(name)[0] is GomocupPlayer and opening.game.rule == "renju" and stated_turn(opening):
        raise OptionError(
            "Gomocup's protocol gives no colours, so in renju the stones must show whose turn it is: "
            "as many of each with X to move, or one more X with O to move"
        )


def _program(name: str) -> tuple[type[UgiPlayer | GomocupPlayer], str]:
    if name.startswith("gomocup:"):
        return GomocupPlayer, name.removeprefix("gomocup:")
    return UgiPlayer, name.removeprefix("ugi:")


def _is_function(name: str) -> bool:
    return not name.startswith(("gomocup:", "level:", "ugi:")) and names_function(name)


def _level(name: str) -> str | None:
    try:
        return level_name(name.removeprefix("level:"))
    except InputError:
        return None


class EnginePlayer:
    def __init__(self, settings: EngineSettings, level: str | None, rng: Random) -> None:
        self._engine, self._time, self._level, self._rng = settings.engine(), settings.time, level, rng

    def new_game(self, game: Game) -> None:
        self._engine.clear()

    def __call__(self, board: Board) -> int:
        return self._engine.play(board, time=self._time, level=self._level, seed=self._rng.getrandbits(32))
