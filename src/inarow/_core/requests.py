"""The options of `Engine.play` and `Engine.rank`, which both backends check alike."""

import math
from collections.abc import Callable, Mapping
from random import Random
from time import perf_counter
from types import MappingProxyType
from typing import NamedTuple

from inarow import _checks
from inarow._core.board import BaseBoard, ending
from inarow._core.limits import MAX_DEPTH, MAX_NODES
from inarow.errors import OptionError, PositionError, brief
from inarow.levels import TIEBREAKS, level_name
from inarow.results import Candidate, SearchResult

MAX_TOP = 1_000_000
_LONGEST_PLAN = 20  # A clock is shared out over at most this many moves,
_CLOCK_RESERVE = 0.02  # after keeping back these seconds for the caller's own work.


class Handicap(NamedTuple):
    """What holds a level back. None of it depends on the clock, so a seed repeats a game on any machine."""

    depth: int
    nodes: int
    blur: int
    """The most that chance adds to a move's value."""
    slips: float
    """The share of moves made without looking ahead."""
    sees_threats: bool
    """Does it search for forced wins by fours and threes?"""


_HANDICAPS = {
    "beginner": Handicap(1, 500, 60, 0.4, False),
    "casual": Handicap(2, 1_000, 40, 0.15, False),
    "club": Handicap(3, 2_000, 24, 0.03, False),
    "strong": Handicap(6, 4_000, 12, 0, True),
    "expert": Handicap(12, 30_000, 4, 0, True),
}


def handicap_of(level: int | str | None) -> Handicap | None:
    """None at full strength."""
    return None if level is None else _HANDICAPS.get(level_name(level))


def checked_seed(seed: object) -> int | None:
    number = _checks.as_int(seed)
    if number is None and seed is not None:
        raise OptionError(f"seed must be a whole number or None, not {brief(seed)}")
    return number


def any_seed(seed: object) -> int:
    """The seed, or for None a fresh one."""
    number = checked_seed(seed)
    return Random().getrandbits(64) if number is None else number


class Request(NamedTuple):
    start: float
    seconds: float
    handicap: Handicap | None
    tiebreak: str
    rng: Random
    progress: Callable[[SearchResult], object] | None
    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES

    @classmethod
    def checked(
        cls,
        board: BaseBoard,
        time: object,
        clock: object,
        increment: object,
        level: int | str | None,
        seed: object,
        tiebreak: object,
        progress: Callable[[SearchResult], object] | None,
    ) -> "Request":
        start = perf_counter()
        share = _share(
            board,
            _checks.seconds(clock, "clock"),
            _checks.seconds(0 if increment is None else increment, "increment"),
        )
        seconds = min(_checks.seconds(time), share)
        handicap = handicap_of(level)
        if not isinstance(tiebreak, str) or tiebreak not in (*TIEBREAKS, "center"):
            raise OptionError(f"tiebreak must be one of {', '.join(TIEBREAKS)}, not {brief(tiebreak)}")
        number = checked_seed(seed)
        _checks.callback("progress", progress)
        if board.is_over:
            raise PositionError(f"there is no move to play: the game is over: {ending(board)}")
        # With the position in it, one seed serves a whole game and no two moves draw the same numbers.
        rng = Random(None if number is None else f"{number:x} {board.key:x}")
        return cls(start, seconds, handicap, tiebreak, rng, progress)

    def limited(self, depth: object, nodes: object) -> "Request":
        return self._replace(
            depth=MAX_DEPTH if depth is None else _checks.whole("depth", depth, 1, MAX_DEPTH),
            nodes=MAX_NODES if nodes is None else _checks.whole("nodes", nodes, 0, MAX_NODES),
        )

    @property
    def is_limited(self) -> bool:
        """By depth or nodes, so that only the selective search runs."""
        return self.handicap is not None or self.depth < MAX_DEPTH or self.nodes < MAX_NODES

    @property
    def deadline(self) -> float:
        return self.start + self.seconds


class RankRequest(NamedTuple):
    start: float
    seconds: float
    top: int | None
    nodes: int = MAX_NODES
    progress: Callable[[list[Candidate]], object] | None = None
    known: Mapping[int, tuple[int, int]] = MappingProxyType({})
    """Bounds on the scores of moves, proven elsewhere."""
    played: int | None = None
    """A move to list even if it is not among the top."""
    lines: bool = True
    """Should spare time go to the lines of moves with exact scores?"""

    @classmethod
    def checked(
        cls, time: object, top: object, nodes: object, progress: Callable[[list[Candidate]], object] | None
    ) -> "RankRequest":
        _checks.callback("progress", progress)
        return cls(
            perf_counter(),
            _checks.seconds(time),
            None if top is None else _checks.whole("top", top, 1, MAX_TOP),
            MAX_NODES if nodes is None else _checks.whole("nodes", nodes, 0, MAX_NODES),
            progress,
        )


def _share(board: BaseBoard, clock: float, increment: float) -> float:
    """This move's part of the clock. The increment only comes after it, so it never takes the whole."""
    if clock == math.inf:
        return clock
    usable = max(clock - _CLOCK_RESERVE, 0)
    # Games are decided, or solved, long before the board is full.
    moves = min((board.game.cells - board.ply) / 4 + 2, _LONGEST_PLAN)
    return min(usable / moves + increment, 0.75 * usable)
