"""What is known of each position of a game. A position has one value, which both moves beside it share."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inarow._core.board import BaseBoard
from inarow._core.expected import proven_share, proven_value
from inarow.results import Candidate


class Worth(NamedTuple):
    value: int
    expected: float


@dataclass(slots=True)
class GamePosition:
    """Everything is for the side to move."""

    board: BaseBoard
    following: "GamePosition | None"
    lower: int
    upper: int
    rivals_upper: int
    """No move scores more, unless it is the one that was played."""
    reaching: set[int] = field(default_factory=set)
    """Moves that are proven to reach `lower`."""
    all_best: bool = False
    """Is every other move proven to be worse?"""
    rival: Candidate | None = None
    """The search's favourite among the moves that were not played."""
    refuted: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The bounds of earlier rivals that turned out to lose."""
    worth: Worth = Worth(0, 0.5)  # noqa: RUF009
    """As of the last `appraise`."""

    @property
    def score(self) -> int | None:
        return self.lower if self.lower == self.upper and (self.reaching or self.board.is_over) else None

    @property
    def move(self) -> int | None:
        """The one that the game went on with."""
        return None if self.following is None else self.following.board.moves[-1]

    def played(self) -> tuple[int, int]:
        """The bounds on that move's score."""
        assert self.following is not None
        return -self.following.upper, -self.following.lower

    def played_worth(self) -> Worth:
        assert self.following is not None
        value, expected = self.following.worth
        return _proven_worth(self.board, *self.played()) or Worth(-value, round(1 - expected, 3))

    def rivals(self) -> list[int]:
        return [move for move in self.board.legal_moves() if move != self.move]

    def learn(self, lower: int, upper: int, move: int | None = None) -> None:
        """`move`, if known, reaches `lower`."""
        self.upper = min(self.upper, upper)
        if lower > self.lower:
            self.lower, self.reaching = lower, set()
        if lower == self.lower and move is not None:
            self.reaching.add(move)

    def carry(self) -> None:
        """Exchanges proofs with the next position."""
        if self.following is None:
            self.upper = self.upper if self.board.is_over else min(self.upper, self.rivals_upper)
            return
        lower, upper = self.played()
        self.learn(lower, max(upper, self.rivals_upper), self.move)
        is_reaching = self.move in self.reaching
        self.following.learn(-self.upper, -self.lower if is_reaching else self.following.upper)

    def is_exact(self) -> bool:
        return self.score is not None and (self.following is None or self.following.score is not None)

    def is_decided(self) -> bool:
        return self.upper < 0 or (self.lower if self.following is None else self.played()[0]) > 0


def positions_of(board: BaseBoard) -> list[GamePosition]:
    """From the last to the first."""
    positions: list[GamePosition] = []
    board, most = board.copy(), board.game.win_score(1)
    for _ in range(len(board.moves) + 1):
        if positions:
            board.pop()
        positions.append(
            position := GamePosition(board.copy(), positions[-1] if positions else None, -most, most, most)
        )
        if board.is_over:
            position.lower = position.upper = -board.game.win_score(board.ply) if board.winner else 0
        elif not position.rivals():
            position.rivals_upper = -most
    return positions


def appraise(positions: list[GamePosition]) -> None:
    """Passes proofs along the game both ways, and then values each position by its best move.

    The move that was played is worth what the next position is, so hindsight counts.
    """
    for position in *positions, *reversed(positions):
        position.carry()
    for position in positions:
        options = [] if position.following is None else [position.played_worth()]
        if position.rival is not None:
            options.append(Worth(position.rival.value, position.rival.expected))
        worth = max(options, default=Worth(0, 0.5))
        if (position.lower == 0 and worth.value < 0) or (position.upper == 0 and worth.value > 0):
            worth = Worth(0, 0.5)
        position.worth = _proven_worth(position.board, position.lower, position.upper) or worth


def _proven_worth(board: BaseBoard, lower: int, upper: int) -> Worth | None:
    value = proven_value(board, lower, upper)
    return None if value is None else Worth(value, proven_share(lower, upper))
