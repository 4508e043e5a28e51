"""Fits the network by which `play` judges positions with gravity, and writes it to network.json.

    ci/dev python fitting/evaluation.py

It takes about ten minutes on two cores. In each round the latest network plays itself on boards of
several sizes, and the next is fitted to all positions so far. The solver labels a position where it can, and
the result of the game labels the rest. Everything is seeded, and counts nodes, not time.
"""

import json
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow import Board, Game
from inarow._core.requests import Handicap, play_request
from inarow.native import play
from inarow.native.core.control import SearchControl
from inarow.native.play.searcher import make_searcher
from inarow.native.root.root import Root
from inarow.native.solve.solvers import Solvers
from inarow.native.tt.table import Table

Array = NDArray[np.float32]
Network = dict[str, object]

SIZES = ("7x6", "9x7", "7x7", "8x6", "9x7", "8x7", "9x6", "10x8", "11x8:5")
ROUNDS = (2_000, 5_000, 11_000)  # games
GAMES_A_TASK = 50
PLAYER = Handicap(depth=6, nodes=3_000, blur=12, slips=0, sees_threats=False)
OPENING_PLIES = range(1, 14)  # of random moves
PROOF_NODES = 30_000
SIDE_LINES = 2  # from each position of a game that the solver can label

# These match evaluation.pxi.
FEATURES, UNITS, SCALE = 64, 16, 1 << 12

POINTS_A_LOGIT = 48
STEPS, BATCH, RATE, DECAY = 60_000, 512, 0.004, 0.01


class Teacher:
    """Makes rows of features, each followed by the ruler's share of the point."""

    def __init__(self, game: Game, network: Network, seed: int) -> None:
        self._game, self._rng = game, Random(seed)
        self._solvers, self._control = Solvers(Table(8 << 20), False, 1), SearchControl()
        self._searcher: Any = make_searcher(game, Table(1 << 20), network)
        self._root = Root(self._searcher)
        self.rows: list[list[float]] = []

    def play(self) -> None:
        board, opening = Board(self._game), self._rng.choice(OPENING_PLIES)
        while not board.is_over:
            board.push(self._move(board, at_random=board.ply < opening))
        result, provable = 0 if board.winner is None else -1, True
        while board.ply > opening:
            board.pop()
            proven = self._prove(board) if provable else None
            result, provable = -result if proven is None else proven, proven is not None
            self._keep(board, result)
            for _ in range(SIDE_LINES * provable):
                self._stray(board.copy())

    def _stray(self, board: Board) -> None:
        """Most positions that a search judges are a few poor moves away from a good game."""
        for _ in range(self._rng.randint(1, 3)):
            board.push(self._move(board, at_random=True))
            if board.is_over:
                return
        if (result := self._prove(board)) is not None:
            self._keep(board, result)

    def _move(self, board: Board, at_random: bool) -> int:
        request = play_request(math.inf, PLAYER._replace(slips=at_random), self._rng.getrandbits(64))
        run = partial(self._root.run, board, request, self._control, self._solvers, None)
        rows, _ = self._control.run(run, math.inf)
        return rows[0][0]

    def _prove(self, board: Board) -> int | None:
        for guess in (0, -1):
            if (answer := self._solvers.main(self._game).ask(board, guess, PROOF_NODES)) is None:
                return None
            if answer[0] > guess:
                return guess + 1
        return -1

    def _keep(self, board: Board, result: int) -> None:
        self._searcher.set_root(board)
        if features := self._searcher.features():
            ruler_to_move = (self._game.cells - board.ply) % 2 == 0
            self.rows.append([*features, (1 + (result if ruler_to_move else -result)) / 2])


def lessons(network: Network, seed: int) -> Array:
    teacher = Teacher(Game.parse(f"connect:{SIZES[seed % len(SIZES)]}"), network, seed)
    for _ in range(GAMES_A_TASK):
        teacher.play()
    return np.array(teacher.rows, np.float32)


def fit(rows: Array) -> Network:
    """One layer of rectified units, by Adam on the cross-entropy. Half of the units speak for each side."""
    rng, shares = np.random.default_rng(0), rows[:, -1]
    mean, spread = rows[:, :-1].mean(axis=0), rows[:, :-1].std(axis=0) + 0.1
    inputs = np.column_stack([(rows[:, :-1] - mean) / spread, np.ones(len(rows), np.float32)])
    signs = np.resize([1, -1], UNITS)
    weights = rng.normal(0, 0.05, (FEATURES + 1, UNITS)) * np.reshape(inputs.any(axis=0), (-1, 1))
    drift, noise, loss = np.zeros_like(weights), np.zeros_like(weights), 0.0
    for step in range(STEPS):
        batch = rng.integers(len(rows), size=BATCH)
        levels = inputs[batch] @ weights
        errors = (1 + np.tanh(np.maximum(levels, 0) @ signs / 2)) / 2 - shares[batch]
        gradient = inputs[batch].T @ (errors[:, None] * signs * (levels > 0)) / BATCH
        drift += 0.1 * (gradient - drift)
        noise += max(0.001, 1 / (step + 1)) * (gradient**2 - noise)
        weights -= RATE * (1 - step / STEPS) * (drift / (np.sqrt(noise) + 1e-8) + DECAY * weights)
        loss += 0.001 * (np.mean(errors**2) - loss)
    print(f"{len(rows):,} positions, mean squared error {loss:.4f}", flush=True)
    plain, unit = weights[:-1].T / spread, SCALE // 4
    return {
        "weights": np.rint(unit * plain).astype(int).tolist(),
        "biases": np.rint(unit * (weights[-1] - plain @ mean)).astype(int).tolist(),
        "outputs": (signs * POINTS_A_LOGIT * SCALE // unit).tolist(),
    }


def main() -> None:
    network: Network = {"weights": [[0] * FEATURES] * UNITS, "biases": [0] * UNITS, "outputs": [0] * UNITS}
    parts: list[Array] = []
    with ProcessPoolExecutor() as pool:
        for games in ROUNDS:
            seeds = range(len(parts), len(parts) + games // GAMES_A_TASK)
            parts += pool.map(partial(lessons, network), seeds)
            network = fit(np.concatenate(parts))
    text = json.dumps(network, separators=(",", ":")).replace("],", "],\n")
    Path(play.__file__).with_name("general").joinpath("network.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
