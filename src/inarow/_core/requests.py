"""The options of `Engine.play` and `Engine.rank`, which both backends check alike."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from inarow import _checks
from inarow._core.board import BaseBoard, refusal
from inarow._core.limits import MAX_DEPTH, MAX_NODES, MAX_PLAY_DEPTH
from inarow.errors import OptionError, brief
from inarow.levels import TIEBREAKS, level_name

MAX_TOP = 1_000_000
MAX_BALANCED = 20  # stones
SLIP_CHOICES = 10  # A move made without looking ahead is one of so many that look best.
_LONGEST_PLAN = 20  # A clock is shared out over at most this many moves,
_CLOCK_RESERVE = 0.02  # after keeping back these seconds for the caller's own work.
_LONGEST_THOUGHT = 4  # times a move's share of the clock


class Handicap(NamedTuple):
    """What holds a level back. None of it depends on the clock, so a seed repeats a game on any machine."""

    depth: int = MAX_PLAY_DEPTH
    nodes: int = MAX_NODES
    blur: int = 0
    """The most that chance adds to a move's value."""
    slips: float = 0
    """The share of moves made without looking ahead."""
    sees_threats: bool = True
    """Does it search for forced wins by fours?"""
    with_gravity: tuple[int, int, float] | None = None
    """The depth, blur and slips of the native engine there, whose network sees far more in each ply."""

    def native(self, gravity: bool) -> "Handicap":
        if not (gravity and self.with_gravity):
            return self
        depth, blur, slips = self.with_gravity
        return self._replace(depth=min(self.depth, depth), blur=blur, slips=slips)


FULL_STRENGTH = Handicap()
_HANDICAPS = {
    "beginner": Handicap(1, 500, 60, 0.4, False),
    "casual": Handicap(2, 1_000, 40, 0.15, False, (2, 80, 0.21)),
    "club": Handicap(3, 2_000, 24, 0.03, False, (3, 54, 0.09)),
    "strong": Handicap(6, 4_000, 12, 0, True, (3, 47, 0)),
    "expert": Handicap(12, 30_000, 4, 0, True, (5, 22, 0)),
    "perfect": FULL_STRENGTH,
}


@dataclass(slots=True)
class Request:
    """A search of the root. The defaults are those of `rank`, for one move."""

    seconds: float
    handicap: Handicap = FULL_STRENGTH
    top: int = 1
    solves: bool = True
    """Do the exact solver and the book take part?"""
    proves: bool = True
    """Does the gomoku prover take part?"""
    scores: bool = True
    """Does it go on for the top moves' exact scores, once it is proven which they are?"""
    lines: bool = True
    """Should spare time go to the lines of moves with exact scores?"""
    tiebreak: str = "centre"
    seed: int = 0
    moves: Collection[int] | None = None
    """The moves to consider, if not all. Some of them must be legal."""
    known: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    """Bounds on the scores of moves, proven elsewhere."""
    extra_seconds: float | None = None
    """On a game's clock, how much longer a hard choice may take. An easy one then takes less."""
    start: float = field(default_factory=perf_counter)

    def seconds_left(self) -> float:
        return self.start + self.seconds - perf_counter()


def play_request(seconds: float, handicap: Handicap, seed: int, tiebreak: object = "centre") -> Request:
    if not isinstance(tiebreak, str) or tiebreak not in (*TIEBREAKS, "center"):
        raise OptionError(f"tiebreak must be one of {', '.join(TIEBREAKS)}, not {brief(tiebreak)}")
    solves = handicap is FULL_STRENGTH  # A limit on depth or nodes leaves out the solver and the book.
    proves = solves or (handicap.nodes < MAX_NODES and handicap._replace(nodes=MAX_NODES) == FULL_STRENGTH)
    return Request(
        seconds, handicap, solves=solves, proves=proves, scores=False, tiebreak=tiebreak, seed=seed % 2**64
    )


def handicap_of(level: int | str | None, depth: object = None, nodes: object = None) -> Handicap:
    """The level's, within any limits of the caller's."""
    handicap = FULL_STRENGTH if level is None else _HANDICAPS[level_name(level)]
    if depth is not None:
        handicap = handicap._replace(depth=min(handicap.depth, _checks.whole("depth", depth, 1, MAX_DEPTH)))
    if nodes is not None:
        handicap = handicap._replace(nodes=min(handicap.nodes, _checks.whole("nodes", nodes, 0, MAX_NODES)))
    return handicap


def chosen_moves(board: BaseBoard, moves: Iterable[object] | None) -> set[int] | None:
    """The caller's choice of moves to search, which must all be legal."""
    if moves is None:
        return None
    if isinstance(moves, str | bytes) or not isinstance(moves, Iterable):
        raise OptionError(f"moves must be a list of ints, such as [3, 4], not {brief(moves)}")
    legal, chosen = set(board.legal_moves()), set[int]()
    for move in moves:
        if (number := _checks.as_int(move)) not in legal:
            raise refusal(board, move)
        chosen.add(number)
    if legal and not chosen:
        raise OptionError("moves must hold at least one move")
    return chosen


def checked_seed(seed: object) -> int | None:
    number = _checks.as_int(seed)
    if number is None and seed is not None:
        raise OptionError(f"seed must be a whole number or None, not {brief(seed)}")
    return number


def any_seed(seed: object) -> int:
    """The seed, or for None a fresh one."""
    number = checked_seed(seed)
    return int.from_bytes(os.urandom(8)) if number is None else number


def move_seconds(
    board: BaseBoard, time: object, clock: object, increment: object
) -> tuple[float, float | None]:
    """A Request's `seconds` and `extra_seconds`: never all the clock, as the increment comes too late."""
    seconds, left = _checks.seconds(time), _checks.seconds(clock, "clock")
    added = _checks.seconds(0 if increment is None else increment, "increment")
    usable = max(left - _CLOCK_RESERVE, 0)
    # Games are decided, or solved, long before the board is full.
    moves = min((board.game.cells - board.ply) / 4 + 2, _LONGEST_PLAN)
    share = min(usable / moves + added, 0.75 * usable)
    if seconds <= share:
        return seconds, None
    return share, min(seconds, _LONGEST_THOUGHT * share, max(usable / 3, share)) - share
