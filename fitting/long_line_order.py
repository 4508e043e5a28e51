"""Fits the gravity solver's move order for lines of five or more, and writes it to long_line_weights.py.

    ci/dev python fitting/long_line_order.py

It takes about two minutes. The method is that of move_order.py, on the question whether one side can win.
"""

import math
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np
from move_order import START, Weights, descend

from inarow import Board, Game
from inarow.arena.openings import quiet_positions
from inarow.native.solve.gravity import long_line_weights
from inarow.native.solve.gravity.orders import with_short_games
from inarow.native.solve.gravity.weights import WEIGHTS
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

GAMES = [Game.parse(f"connect:{size}:5") for size in ("7x5", "7x6", "8x6", "7x7", "9x5")]
EMPTY_CELLS = range(22, 35)
CANDIDATES = 700  # for each game
NODES = range(600, 30_000)
STEPS = 24_000
RATE = 0.1

# A first guess at what each kind of unmet line costs the side that must hold.
LINES = {
    "unmet": 100,
    "unmet_1": 50,
    "unmet_2": 50,
    "unmet_3": 50,
    "hopeless": 0,
    "hopeless_2": 0,
    "direct": 100,
    "direct_2": 50,
}
GUESSES = {
    **{name: row[:2] for name, row in WEIGHTS.items()},
    **{f"their_{name}": (-cost, 0) for name, cost in LINES.items()},
    **{f"our_{name}": (0, cost // 8) for name, cost in LINES.items()},
}
NUDGES = [2 * START[name][1] if name in START else 10 for name in GUESSES]

HEADER = '''"""The weights of the move order for long lines, as fitting/long_line_order.py wrote them.

The columns are for a side that must hold a long game, and win a long one. Short games use weights.py.
"""

'''


@cache
def solver_for(game: Game) -> Solver:
    return make_solver(game, Table(1 << 19), False)


def nodes(board: Board, guess: int, weights: Weights, limit: int) -> int:
    solver = solver_for(board.game)
    solver.table.clear()
    solver.order_by(with_short_games(as_table(weights)), None)  # type: ignore[attr-defined]
    answer = solver.ask(board, guess, limit)
    return answer[2] if answer else limit


def cost(board: Board, guess: int, weights: Weights) -> float:
    return math.log(nodes(board, guess, weights, 3 * NODES.stop))


def as_table(weights: Weights) -> dict[str, tuple[int, ...]]:
    return dict(zip(GUESSES, map(tuple, np.rint(weights).astype(int).tolist()), strict=True))


def fit() -> Weights:
    rng, weights = Random(0), np.array(list(GUESSES.values()), float)
    cases = [
        (board, guess)
        for game in GAMES
        for board in quiet_positions(
            game, range(game.cells - EMPTY_CELLS[-1], game.cells - EMPTY_CELLS[0] + 1), CANDIDATES, rng
        )
        for guess in (-1, 0)
        if nodes(board, guess, weights, NODES.stop) in NODES
    ]
    print(f"{len(cases):,} questions", flush=True)
    nudges = np.array(NUDGES, float)[:, None]
    return descend(weights, nudges, lambda: partial(cost, *rng.choice(cases)), rng, STEPS, RATE)


if __name__ == "__main__":
    rows = "".join(f'    "{name}": {row},\n' for name, row in as_table(fit()).items())
    Path(long_line_weights.__file__).write_text(f"{HEADER}LONG_LINE_WEIGHTS = {{\n{rows}}}\n")
