"""Every move of a position, proven where time allows and estimated where it does not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard
from inarow.results import WIN
from inarow.review.budget import Budget

_ESTIMATE_SHARE = 0.25
_MOST_ESTIMATE_SECONDS = 0.5


@dataclass(slots=True)
class MoveAnalysis:
    """What is known of a position, for the side to move. No move has both a score and an estimate."""

    score: int | None = None
    scores: dict[int, int] = field(default_factory=dict)
    estimates: dict[int, int] = field(default_factory=dict)
    depth: int = 0
    """How many plies the estimates looked ahead, their own move included."""


def proven_score(board: BaseBoard, value: int) -> int | None:
    """The exact score, if a search value shows a forced win or loss: full-width search finds the quickest."""
    plies = WIN - abs(value)
    if plies > board.game.cells - board.ply:
        return None
    return board.game.win_score(board.ply + plies) * (1 if value > 0 else -1)


def analyse_moves(engine: AnyEngine, board: BaseBoard, moves: Iterable[int], budget: Budget) -> MoveAnalysis:
    """Scores or estimates each of these legal moves, and tries to score the position itself."""
    found = MoveAnalysis()
    children = {move: board.copy() for move in moves}
    for move, child in children.items():
        child.push(move)

    def prove_move(move: int, seconds: float) -> None:
        if move not in found.scores:
            found.scores[move] = -engine.solve(children[move], time=seconds).score

    def prove_position(seconds: float) -> None:
        if found.score is not None or 0 < len(children) == len(found.scores):
            return
        solution = engine.solve(board, time=seconds)
        found.score = solution.score
        if solution.move is not None and solution.move in children:
            found.scores[solution.move] = solution.score

    # A glance first, which is all that a book position or an endgame needs.
    whole = [prove_position] if len(children) == len(board.legal_moves()) else []
    glance = Budget(budget.left(min(0.02, budget.seconds / 10)), budget.left)
    glance.take_turns(whole, [partial(prove_move, move) for move in children])
    if len(found.scores) < len(children):
        share = min(_MOST_ESTIMATE_SECONDS, budget.seconds * _ESTIMATE_SHARE)
        _estimate(engine, children, found, Budget(budget.left(share), budget.left))
        promising = sorted(found.estimates, key=lambda move: -found.estimates[move])
        budget.take_turns(whole, [partial(prove_move, move) for move in promising], patience=7)
    if whole and found.scores and len(found.scores) == len(children):
        found.score = max(found.scores.values())
    found.estimates = {move: value for move, value in found.estimates.items() if move not in found.scores}
    return found


def _estimate(engine: AnyEngine, children: dict[int, BaseBoard], found: MoveAnalysis, budget: Budget) -> None:
    """Searches all unproven moves to the same depth, since values from different depths do not compare."""
    room = max(child.game.cells - child.ply for child in children.values())
    for depth in (0, *range(1, room + 2, 2)):
        estimates = {}
        for move, child in children.items():
            if move in found.scores:
                continue
            seconds = budget.left()
            result = engine.search(child, depth=depth, time=seconds if found.depth else None)
            score = proven_score(child, result.value)
            if score is not None:
                found.scores[move] = -score
            elif found.depth and (result.depth < min(depth, room) or not budget.left()):
                return
            else:
                estimates[move] = -result.value
        found.estimates, found.depth = estimates, depth + 1
