"""What can be proven or estimated of each position of a game, on one time budget."""

import math
from contextlib import suppress
from functools import partial

from inarow._backends import AnyEngine
from inarow._core.engine import ranking
from inarow._core.requests import Request
from inarow.errors import SearchStopped
from inarow.review._position import GamePosition, appraise
from inarow.review.budget import Budget

_GLANCE_SECONDS = 0.01  # for each position: all that the book or an endgame needs
_DECIDED_WEIGHT = 0.1  # Once the outcome is proven, only its distance is left to find.
_SECOND_LOOK_SHARE = 0.3  # of the time, for the moves that seem to be mistakes
_LEAST_DOUBTED_LOSS = 0.04


def study(engine: AnyEngine, positions: list[GamePosition], budget: Budget) -> None:
    """Works backwards: late positions are the easiest, and their proofs carry to earlier ones."""
    seconds, before_moves = budget.seconds, positions[1:]
    proofs = [partial(_prove, engine, position) for position in positions]
    analyses = [partial(_analyse, engine, position) for position in before_moves]

    def part(most: float) -> Budget:
        return Budget(budget.left(most), budget.left)

    if seconds < math.inf:
        part(min(seconds / 10, _GLANCE_SECONDS * len(positions))).take_turns(proofs)
        _rank_each(engine, positions, part(seconds / 10))
        # Without gravity, threat searches prove far more than the solver can.
        part(seconds / (3 if positions[0].board.game.gravity else 10)).take_turns(proofs, analyses)
        _rank_each(engine, positions, part(budget.left() * (1 - _SECOND_LOOK_SHARE)))
        for rounds_left in 3, 2, 1:  # A move that is cleared of blame passes it to an earlier one.
            _look_again(engine, positions, part(budget.left() / rounds_left))
    budget.take_turns(proofs, analyses)
    appraise(positions)


def _prove(engine: AnyEngine, position: GamePosition, seconds: float) -> None:
    position.carry()
    if position.score is None:
        try:
            solution = engine.solve(position.board, time=seconds)
        except SearchStopped as stop:
            position.learn(position.lower if stop.move is None else stop.lower, stop.upper, stop.move)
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
        if position.score is not None or not position.rivals():
            return 0
        return _DECIDED_WEIGHT if position.is_decided() else 1

    for index, position in enumerate(positions):
        position.carry()
        if own := weight(position):
            _rank(engine, position, budget.left() * own / (own + sum(map(weight, positions[index + 1 :]))))


def _look_again(engine: AnyEngine, positions: list[GamePosition], budget: Budget) -> None:
    """Tries to refute the advice at each seeming mistake. The larger the mistake, the longer it tries."""
    appraise(positions)
    losses = [(each, each.worth.expected - each.played_worth().expected) for each in positions[1:]]
    losses = [(each, loss) for each, loss in losses if loss >= _LEAST_DOUBTED_LOSS and each.lower <= 0]
    for index, (position, loss) in enumerate(losses):
        own = Budget(budget.left() * loss / sum(rest for _, rest in losses[index:]), budget.left)
        if position.score is None and own.left():
            _rank(engine, position, own.left() / 2)
            while _refute_rival(engine, position, own.left() / 2):
                _rank(engine, position, own.left() / 4)


def _refute_rival(engine: AnyEngine, position: GamePosition, seconds: float) -> bool:
    if (rival := position.rival) is None or not rival.lower <= 0 <= rival.upper or rival.score is not None:
        return False
    board = position.board.copy()
    board.push(rival.move)
    with suppress(SearchStopped):
        if engine.solve(board, weak=True, time=seconds).score > 0:
            position.refuted[rival.move] = rival.lower, -1
    return rival.move in position.refuted


def _rank(engine: AnyEngine, position: GamePosition, seconds: float) -> None:
    request = Request(seconds, known=position.refuted, moves=position.rivals(), lines=False)
    [position.rival], ceiling = ranking(engine, position.board, request)
    position.rivals_upper = min(position.rivals_upper, ceiling)
    position.learn(position.rival.lower, position.upper, position.rival.move)
    position.carry()
