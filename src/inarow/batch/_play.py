"""A move for each of many positions: by the search of a level, or drawn from the exact scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from inarow._core.limits import solvable_cells
from inarow._core.requests import FULL_STRENGTH, Handicap, any_seed, handicap_of, play_request
from inarow.batch.positions import Positions, Scores
from inarow.batch.runners import Runner
from inarow.errors import OptionError, brief
from inarow.native.bulk import ILLEGAL, BestMoves, PlayedMove, Question

_UNSOLVED = Handicap(nodes=300_000)
"""Full strength, where the solver is out of its depth."""


@dataclass(frozen=True)
class Style:
    """How to choose. At full strength, play is perfect wherever a position looks solvable."""

    handicap: Handicap
    seed: int
    temperature: float = 0.0

    @classmethod
    def checked(cls, level: int | str | None, nodes: object, seed: object, temperature: object) -> "Style":
        handicap, number = handicap_of(level, nodes=nodes), any_seed(seed)
        if isinstance(temperature, bool) or not isinstance(temperature, Real) or not float(temperature) >= 0:
            raise OptionError(f"temperature must be a number, 0 or more, not {brief(temperature)}")
        if temperature and handicap is not FULL_STRENGTH:
            raise OptionError("a temperature is for the perfect player: leave out level and nodes")
        return cls(handicap, number % 2**64, float(temperature))


def choose_moves(
    positions: Positions, style: Style, runner: Runner, report: Callable[[int], object]
) -> Scores:
    """ILLEGAL for a row that has no move. `report` gets the number of rows finished."""
    game, playable = positions.game, positions.playable
    exact = playable & (style.handicap is FULL_STRENGTH)
    if exact.any() and not style.temperature:
        exact &= game.cells - positions.plies <= solvable_cells(game)
    searched, moves = np.flatnonzero(playable & ~exact), np.full((len(playable), 1), ILLEGAL, np.int16)
    if len(searched):
        handicap = _UNSOLVED if style.handicap is FULL_STRENGTH else style.handicap
        choice = PlayedMove(game, request=play_request(math.inf, handicap, style.seed))
        runner.asking(choice).run(positions.cells, searched, moves, report)
    if exact.any():
        question = Question(game, per_move=True) if style.temperature else BestMoves(game)
        scores, rows = question.blank_scores(len(exact)), positions.distinct[exact[positions.distinct]]
        copies = np.count_nonzero(exact) / len(rows)
        runner.asking(question).run(
            positions.cells, rows, scores, lambda done: report(len(searched) + int(done * copies))
        )
        positions.copy_to_duplicates(scores)
        # With the positions in it, one seed serves a whole game and no two moves draw the same numbers.
        rng = np.random.default_rng([style.seed, int(positions.keys.sum())])
        moves[exact, 0] = _drawn(scores[exact], style.temperature, rng)
    return moves[:, 0]


def _drawn(scores: Scores, temperature: float, rng: np.random.Generator) -> NDArray[np.intp]:
    """A legal move of each row, with odds of exp(score / temperature). This is the Gumbel-max trick."""
    shortfall = scores.max(axis=1, keepdims=True) - scores
    logits = -shortfall / max(temperature, 1e-9)
    noisy = np.where(scores == ILLEGAL, -math.inf, logits + rng.gumbel(size=scores.shape))
    return np.asarray(noisy.argmax(axis=1))
