"""What can be proven or estimated of each position of a game, on one time budget."""

import math
from dataclasses import dataclass, field
from functools import partial

from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard
from inarow._core.engine import ranking
from inarow._core.requests import Request
from inarow.errors import SearchStopped
from inarow.results import Candidate
from inarow.review.budget import Budget

_GLANCE_SECONDS = 0.01  # for each position: all that the book or an endgame needs
_DECIDED_WEIGHT = 0.1  # Once the outcome is proven, only its distance is left to find.


@dataclass(slots=True)
class GamePosition:
    """A position of the game, and what is known of it for the side to move."""

    board: BaseBoard
    following: "GamePosition | None"
    lower: int
    upper: int
    reaching: set[int] = field(default_factory=set)
    """Moves that are proven to reach `lower`."""
    all_best: bool = False
    """Is every other move proven to be worse?"""
    ranked: list[Candidate] = field(default_factory=list)
    """The search's favourite, and then the move played if that is another."""

    @property
    def score(self) -> int | None:
        return self.lower if self.lower == self.upper and (self.reaching or self.board.is_over) else None

    def played(self) -> tuple[int, int, int]:
        """The move that the game went on with, and the bounds on its score."""
        assert self.following is not None
        move = self.following.board.moves[-1]
        lowers, uppers = [-self.following.upper], [-self.following.lower, self.upper]
        if move in self.reaching:
            lowers.append(self.lower)
        if self.ranked:
            lowers.append(self.ranked[-1].lower)
            uppers.append(self.ranked[-1].upper)
        return move, max(lowers), min(uppers)

    def learn(self, lower: int, upper: int, move: int | None = None) -> None:
        self.upper = min(self.upper, upper)
        if lower > self.lower and (move is not None or self.board.is_over):
            self.lower, self.reaching = lower, set()
        if lower == self.lower and move is not None:
            self.reaching.add(move)

    def carry(self) -> None:
        """Takes in what is proven of the next position."""
        if self.following is not None:
            move, lower, _ = self.played()
            self.learn(lower, self.upper, move)

    def is_exact(self) -> bool:
        _, lower, upper = self.played()
        return self.score is not None and lower == upper

    def is_decided(self) -> bool:
        return self.upper < 0 or self.played()[1] > 0

    def needs_ranking(self) -> bool:
        """Has it none, or one whose favourite has since been shown to do worse than it seemed?"""
        if not self.ranked:
            return True
        (move, _, upper), favourite = self.played(), self.ranked[0]
        return favourite.move == move and upper <= 0 and upper < favourite.upper


def positions_of(board: BaseBoard) -> list[GamePosition]:
    """From the last to the first."""
    positions: list[GamePosition] = []
    board, most = board.copy(), board.game.win_score(1)
    for _ in range(len(board.moves) + 1):
        if positions:
            board.pop()
        positions.append(GamePosition(board.copy(), positions[-1] if positions else None, -most, most))
    return positions


def study(engine: AnyEngine, positions: list[GamePosition], budget: Budget) -> None:
    """Works backwards: late positions are the easiest, and their proofs carry to earlier ones."""
    seconds, before_moves = budget.seconds, positions[1:]
    proofs = [partial(_prove, engine, position) for position in positions]
    analyses = [partial(_analyse, engine, position) for position in before_moves]

    def part(most: float) -> Budget:
        return Budget(budget.left(most), budget.left)

    if seconds < math.inf:
        part(min(seconds / 10, _GLANCE_SECONDS * len(positions))).take_turns(proofs)
        _rank_each(engine, before_moves, part(seconds / 10))
        # Without gravity, threat searches prove far more than the solver can.
        part(seconds / (3 if positions[0].board.game.gravity else 10)).take_turns(proofs, analyses)
        _rank_each(engine, before_moves, budget)
    budget.take_turns(proofs, analyses)
    for position in before_moves:
        position.carry()
        if not position.is_exact() and position.needs_ranking():
            _rank(engine, position, budget.left(0))


def _prove(engine: AnyEngine, position: GamePosition, seconds: float) -> None:
    position.carry()
    if position.score is None:
        try:
            solution = engine.solve(position.board, time=seconds)
        except SearchStopped as stop:
            position.learn(stop.lower, stop.upper, stop.move)
            raise
        position.learn(solution.score, solution.score, solution.move)


def _analyse(engine: AnyEngine, position: GamePosition, seconds: float) -> None:
    if not position.all_best:
        scores = engine.analyse(position.board, time=seconds)
        position.lower = position.upper = max(scores.values())
        position.reaching = {move for move, score in scores.items() if score == position.lower}
        position.all_best = True


def _rank_each(engine: AnyEngine, positions: list[GamePosition], budget: Budget) -> None:
    def weight(position: GamePosition) -> float:
        return 0 if position.is_exact() else _DECIDED_WEIGHT if position.is_decided() else 1

    for index, position in enumerate(positions):
        position.carry()
        if own := weight(position):
            # The game turned near the first move that is known to lose, so that one gets the most time.
            own *= 4 if own == 1 and position.played()[2] < 0 else 1
            _rank(engine, position, budget.left() * own / (own + sum(map(weight, positions[index + 1 :]))))


def _rank(engine: AnyEngine, position: GamePosition, seconds: float) -> None:
    move, lower, upper = position.played()
    request = Request(seconds, known={move: (lower, upper)}, played=move, lines=False)
    position.ranked, ceiling = ranking(engine, position.board, request)
    for candidate in position.ranked:
        position.learn(candidate.lower, ceiling, candidate.move)
