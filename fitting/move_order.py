"""Fits the weights by which the gravity solver orders its moves, and writes them to weights.py.

    ci/dev python fitting/move_order.py

It takes about half an hour. It makes its own positions and counts nodes, not time, so every run with the
AVX2 kernel gives the same weights. Each step proves one position's score twice, with all the weights nudged
one way and then the other, and moves them towards the cheaper proof (simultaneous perturbation).
"""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from inarow import Board, Game
from inarow.arena.openings import quiet_positions
from inarow.native.solve.gravity import weights as weights_module
from inarow.native.solve.kernels import make_solver
from inarow.native.tt.table import Table

Weights = NDArray[np.float64]

GAME = Game.parse("connect4")
PLIES = range(5, 22)
CANDIDATES = 24_000
NODES = range(1_500, 120_000)
"""What proving a position's score may cost for it to be used: enough to matter, and quick to repeat."""
STEPS = 160_000
RATE = 0.05
LARGEST_EFFECT = 0.5

# A first guess at each weight, and the size of its nudge.
START = {
    "threats": (70, 8),
    "good_threats": (40, 8),
    "forcing_threats": (20, 8),
    "stacked_threats": (20, 8),
    "replies": (-15, 3),
    "open_lines": (7, 3),
    "pairs": (15, 3),
    "triples": (-25, 8),
    "blocked_singles": (10, 3),
    "blocked_pairs": (15, 8),
    "in_table": (20, 8),
    "on_last_move": (20, 8),
    "killer": (40, 8),
    "odd_row": (15, 8),
    "row": (0, 3),
    "top_row": (20, 8),
    "off_centre": (-6, 3),
    "on_own": (20, 8),
    "on_two_own": (10, 8),
    "on_two_others": (-20, 8),
    "other_threat_2_up": (-10, 8),
    "other_threat_3_up": (-10, 8),
    "threat_1_up": (-20, 8),
    "threat_2_up": (30, 8),
    "threat_3_up": (15, 8),
}
WEIGHT_SETS = 4

HEADER = '''"""The weights of the move order, as fitting/move_order.py wrote them.

weights.pxi says what each one weighs. The columns are for a side that must hold a long game, win a long one,
hold a short one, and win a short one.
"""

'''


class Prover:
    def __init__(self) -> None:
        self._table = Table(1 << 19)
        self._solver = make_solver(GAME, self._table, False)

    def weigh(self, weights: Weights) -> None:
        self._solver.order_by(as_table(weights), None)  # type: ignore[attr-defined]

    def score(self, board: Board) -> int | None:
        """None if a question takes too many nodes."""
        self._table.clear()
        lower, upper = -GAME.cells, GAME.cells
        while lower < upper:
            guess = upper - 1 if upper >= -lower else lower
            if (answer := self._solver.ask(board, guess, NODES.stop)) is None:
                return None
            lower, upper = (answer[0], upper) if answer[0] > guess else (lower, answer[0])
        return lower

    def nodes(self, board: Board, score: int) -> int:
        """The cost of the two questions that prove the score."""
        self._table.clear()
        limit = 4 * NODES.stop
        answers = [self._solver.ask(board, guess, limit) for guess in (score, score - 1)]
        return sum(answer[2] if answer else limit for answer in answers)


def as_table(weights: Weights) -> dict[str, tuple[int, ...]]:
    return dict(zip(START, map(tuple, np.rint(weights).astype(int).tolist()), strict=True))


def fit() -> Weights:
    rng, prover = Random(0), Prover()
    guesses, nudges = np.array(list(START.values()), float).T[:, :, None]
    weights = np.repeat(guesses, WEIGHT_SETS, axis=1)
    prover.weigh(weights)
    scored = [(board, prover.score(board)) for board in quiet_positions(GAME, PLIES, CANDIDATES, rng)]
    cases = [(board, score) for board, score in scored if score is not None]
    cases = [case for case in cases if prover.nodes(*case) in NODES]
    print(f"{len(cases):,} positions", flush=True)

    def cost(board: Board, score: int, weights: Weights) -> float:
        prover.weigh(weights)
        return math.log(prover.nodes(board, score))

    return descend(weights, nudges, lambda: partial(cost, *rng.choice(cases)), rng, STEPS, RATE)


def descend(
    weights: Weights,
    nudges: Weights,
    draw_cost: Callable[[], Callable[[Weights], float]],
    rng: Random,
    steps: int,
    rate: float,
) -> Weights:
    """Each step draws a case's cost function. Returns the mean weights of the second half of the steps."""
    total, averaged = np.zeros_like(weights), steps // 2
    for step in range(steps):
        cost = draw_cost()
        nudge = nudges * np.reshape(rng.choices((-1, 1), k=weights.size), weights.shape)
        effect = cost(weights + nudge) - cost(weights - nudge)
        weights -= rate * (1 - 0.7 * step / steps) * np.clip(effect, -LARGEST_EFFECT, LARGEST_EFFECT) * nudge
        if step >= steps - averaged:
            total += weights
    return np.asarray(total / averaged, np.float64)


if __name__ == "__main__":
    rows = "".join(f'    "{name}": {row},\n' for name, row in as_table(fit()).items())
    Path(weights_module.__file__).write_text(f"{HEADER}WEIGHTS = {{\n{rows}}}\n")
