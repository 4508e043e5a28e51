"""Quick games of the selective search alone, for tuning it, testing it and training its network."""

import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from inarow import Board, Game
from inarow._core.expected import expected_share, native_scale
from inarow._core.requests import FULL_STRENGTH, Handicap, Request, move_seconds
from inarow.errors import IllegalMoveError
from inarow.native.core.control import SearchControl
from inarow.native.play.searcher import make_helpers, make_searcher
from inarow.native.play.weights import Weights
from inarow.native.root.root import Root
from inarow.native.tt.table import Table

TABLE_BYTES = 4 << 20
DECIDED = 0.96  # A game ends once both sides expect one of them to take this share,
QUIET, QUIET_PLIES, LATE_PLY = 0.03, 10, 60  # or late on, after so many plies this near to level.
LEVEL, JUDGES = 0.08, (Handicap(depth=1), Handicap(depth=5), Handicap(depth=10))


@dataclass(frozen=True)
class Version:
    """Of the engine. What it leaves out is as shipped."""

    network: Path | None = None
    parameters: Mapping[str, int] = field(default_factory=dict)
    pace: float = 1
    """Its time, over the match's."""
    threads: int = 1
    flat_clock: bool = False
    """On a game's clock, does every move get its plain share?"""


class TimeControl(NamedTuple):
    seconds: float
    is_clock: bool
    """Are they for the whole game, and not for each move?"""


class Choice(NamedTuple):
    move: int
    value: int
    depth: int


class Player:
    def __init__(self, game: Game, version: Version | None = None) -> None:
        self.searcher: Any = make_searcher(game, Table(TABLE_BYTES))
        version = version or Version()
        weights = version.network and _weights(version.network.read_bytes())
        helpers = make_helpers(self.searcher, version.threads - 1)
        searchers: list[Any] = [self.searcher, *helpers]
        for searcher in searchers:
            searcher.configure(weights, dict(version.parameters))
        self._root: Any = Root(self.searcher, helpers)  # It needs no solvers here.
        self._control = SearchControl()

    def choose(
        self,
        board: Board,
        seconds: float,
        limits: Handicap = FULL_STRENGTH,
        seed: int = 0,
        extra_seconds: float | None = None,
    ) -> Choice:
        request = Request(
            seconds, limits, solves=False, proves=False, scores=False, seed=seed, extra_seconds=extra_seconds
        )
        rows, _ = self._control.run(
            partial(self._root.run, board, request, self._control, None, None), math.inf
        )
        return Choice(rows[0][0], *rows[0][3:5])


_weights = lru_cache(maxsize=2)(Weights)


def share_of(game: Game, value: int) -> float:
    return expected_share(value, native_scale(game))


def random_opening(game: Game, rng: Random) -> Board:
    """A few stones near each other, anywhere on the board."""
    board, across, down = Board(game), rng.randrange(game.width), rng.randrange(game.height)
    stones, spread = 1 + rng.randrange(4) + rng.randrange(5), rng.choice([2, 2, 3, 3, 3, 4, 4, 8])
    while board.ply < stones and not board.is_over:
        x, y = across + rng.randint(-spread, spread), down + rng.randint(-spread, spread)
        move = x if game.gravity else y * game.width + x
        if 0 <= x < game.width and 0 <= y < game.height:
            with suppress(IllegalMoveError):
                board.push(move)
    return random_opening(game, rng) if board.is_over else board


def level_openings(game: Game, rng: Random) -> Iterator[Board]:
    """Random openings that the shipped engine rates as level. The short searches weed out most."""
    judge = Player(game)
    while True:
        board = random_opening(game, rng)
        shares = (share_of(game, judge.choose(board, math.inf, limits).value) for limits in JUDGES)
        if board.ply > 2 and all(abs(share - 0.5) <= LEVEL for share in shares):
            yield board


def play_pair(game: Game, versions: tuple[Version, Version], time: TimeControl, seed: int) -> float:
    """The first version's points in two games from one opening, with the colours swapped."""
    opening = next(level_openings(game, Random(seed)))
    return _play(opening, versions, time) + 1 - _play(opening, versions[::-1], time)


def _play(opening: Board, versions: tuple[Version, Version], time: TimeControl) -> float:
    """The points of the first version, which has the first move."""
    board, players = opening.copy(), [Player(opening.game, version) for version in versions]
    seconds, shares = [time.seconds * version.pace for version in versions], list[float]()
    while not board.is_over:
        mover = len(shares) % 2
        start = perf_counter()
        usual, extra = (
            move_seconds(board, None, seconds[mover], 0) if time.is_clock else (seconds[mover], None)
        )
        choice = players[mover].choose(
            board, usual, extra_seconds=None if versions[mover].flat_clock else extra
        )
        seconds[mover] -= (perf_counter() - start) * time.is_clock
        if seconds[mover] < 0:
            print(f"lost on time at ply {board.ply}: {versions[mover]}", file=sys.stderr)
            return mover
        board.push(choice.move)
        shares.append(abs(mover - share_of(board.game, choice.value)))
        if len(shares) > 2 and (min(shares[-3:]) > DECIDED or max(shares[-3:]) < 1 - DECIDED):
            return round(shares[-1])
        if board.ply > LATE_PLY and all(abs(share - 0.5) < QUIET for share in shares[-QUIET_PLIES:]):
            return 0.5
    return 0.5 if board.winner is None else board.winner == opening.turn
