"""OpenSpiel's connect_four, tic_tac_toe, mnk and gomoku. Their actions are our moves."""

from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

from inarow import _checks
from inarow._backends import AnyEngine
from inarow._core.openspiel import openspiel_rules
from inarow._core.requests import checked_seed, handicap_of
from inarow.bots._player import Level, check_engine, choose, is_trivial
from inarow.errors import GameError, PositionError, brief
from inarow.game import Game
from inarow.native import Board, Engine

_CELLS = {".": 0, "x": 1, "o": 2, "b": 1, "w": 2}


class _Rules(NamedTuple):
    """The arguments of a `Game`, though OpenSpiel allows some that it does not."""

    width: int
    height: int
    k: int
    gravity: bool

    def __str__(self) -> str:
        return f"{self.k} in a row on {self.width}x{self.height}" if self.is_trivial else str(Game(*self))

    @property
    def is_trivial(self) -> bool:
        return is_trivial(self.width, self.height, self.k)


def openspiel_bot(
    spiel_game: Any,
    time: float = 1.0,
    *,
    level: Level = None,
    seed: int | None = None,
    engine: AnyEngine | None = None,
) -> Any:
    """A `pyspiel.Bot` for either side of a game from `pyspiel.load_game`."""
    rules = _translate(spiel_game)
    game = None if rules.is_trivial else Game(*rules)
    _checks.seconds(time)
    handicap_of(level)
    checked_seed(seed)
    check_engine(engine)
    player = Engine() if engine is None else engine

    def step(state: Any) -> int:
        start = perf_counter()
        if (found := _translate(state.get_game())) != rules:
            raise PositionError(f"this bot plays {rules}, but the state is of {found}")
        if game is None:
            if state.is_terminal():
                raise PositionError("there is no move to play: the game is over")
            return int(state.legal_actions()[0])
        return choose(_read(game, state), start=start, time=time, level=level, seed=seed, engine=player)

    return _bot_class()(step)


def _translate(spiel_game: Any) -> _Rules:
    if not hasattr(spiel_game, "get_parameters"):
        raise GameError(f"expected a game from pyspiel.load_game, not {brief(spiel_game)}")
    return _Rules(*openspiel_rules(spiel_game.get_type().short_name, spiel_game.get_parameters()))


def _read(game: Game, state: Any) -> Board:
    history = state.history()
    drawn = [_CELLS[mark] for mark in str(state) if mark in _CELLS]
    if len(drawn) == game.cells and game.cells - drawn.count(0) > len(history):
        return Board.from_array(game, drawn)  # It was loaded from JSON, so its history lacks stones.
    return Board(game, history)


@cache
def _bot_class() -> Any:
    import pyspiel

    class InarowBot(pyspiel.Bot):  # type: ignore[misc]
        """It reads the whole position from each state, so it need not be told of moves or restarts."""

        def __init__(self, step: Any) -> None:
            pyspiel.Bot.__init__(self)
            self._step = step

        def step(self, state: Any) -> Any:
            return self._step(state)

        def restart(self) -> None:
            pass

        def restart_at(self, state: Any) -> None:
            pass

        def provides_policy(self) -> bool:
            return True

        def get_policy(self, state: Any) -> list[tuple[int, float]]:
            return self.step_with_policy(state)[0]

        def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
            action = self._step(state)
            return [(action, 1.0)], action

    return InarowBot
