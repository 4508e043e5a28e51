"""Trains one of the networks that order the gravity solver's moves, and writes its .nnue file.

    ci/dev python fitting/solver_network.py connect4|height4|general ROUNDS

It carries on from the shipped weights. A round takes about five minutes of one core, and a second run picks
up after the last round that is kept in build/fitting. Budgets are in nodes, not time. In each round:

1. The solver, with the latest weights, solves seeded positions and keeps samples of the nodes that it
   searches. So the network learns the positions to which its own choices lead.
2. The network learns the odds that the move into a sample cuts, and if it does, the nodes that its proof
   took. Those are the nodes beside a full table, so a move that leads to known positions counts as cheap.
"""

import sys
import zlib
from random import Random
from typing import Any

import numpy as np
from compiling import WORK, compiled
from numpy.typing import NDArray

from inarow import Board, Game
from inarow.arena.openings import quiet_positions
from inarow.native.solve.gravity.networks import network_file
from inarow.native.solve.gravity.weights import WEIGHTS
from inarow.native.solve.kernels import make_solver
from inarow.native.tt.table import Table

Array = NDArray[Any]

KERNEL = "-DINAROW_WORDS=2", "-DINAROW_K=4", "-DINAROW_WIDTH=0", "-DINAROW_HEIGHT=0", "-DINAROW_PACKED=0"
SIZES = {
    "connect4": ["7x6"],
    "height4": ["10x4", "11x4", "12x4", "13x4"],
    "general": ["8x5", "9x5", "10x5", "6x7", "7x7", "8x6", "9x6", "10x6", "8x7", "9x7", "7x8", "8x8"],
}
WEAK_SHARE = {"connect4": 0.1, "height4": 0.8, "general": 0.7}  # of the nodes. The rest are of strong solves.
NODES_A_ROUND, NODES_A_QUESTION = 400_000_000, 2_000_000
ROUNDS_REMEMBERED = 3
STEPS, BATCH, RATE, DECAY = 12_000, 2048, 0.004, 0.03
MERIT = 0.8, 0.4  # A move's merit is these times its two outputs: its cheapness, and its odds.

SAMPLE = np.dtype(
    [("own", "<u8", 2), ("other", "<u8", 2), ("guess", "<i4"), ("score", "<i4"), ("nodes", "<u8")]
)


def solve(solver: Any, board: Board, *, weak: bool) -> int:
    """Gives up at the first question that is too hard. Returns the nodes that it spent."""
    upper = 1 if weak else board.game.cells
    lower, spent = -upper, 0
    while lower < upper:
        guess = max(lower, upper - 2) if upper >= -lower else min(upper - 1, lower + 1)
        answer = solver.ask(board, guess, NODES_A_QUESTION)
        if answer is None:
            return spent + NODES_A_QUESTION
        bound, _, nodes = answer
        lower, upper = (bound, upper) if bound > guess else (lower, bound)
        spent += nodes
    return spent


def search_samples(game: Game, network: bytes, nodes: int, weak_share: float, rng: Random) -> Array:
    solver: Any = make_solver(game, Table(64 << 20), False)
    solver.order_by(WEIGHTS, network)
    plies = range(max(1, game.cells - 54), max(8, game.cells - 30))

    def search() -> None:
        for weak, left in (True, weak_share * nodes), (False, (1 - weak_share) * nodes):
            while left > 0:
                left -= solve(solver, quiet_positions(game, plies, 1, rng)[0], weak=weak)

    room = np.zeros(nodes // 12, SAMPLE)
    return room[: solver.sample(room.view(np.uint8), search)]


def train(gradient: Any, weights: Array, data: dict[Game, Array], rng: np.random.Generator) -> Array:
    """Adam. The last steps see the weights rounded, as the solver will."""
    learners = {game: gradient.Learner(game) for game in data}
    drift, noise, mistakes = np.zeros_like(weights), np.zeros_like(weights), 0
    for step in range(STEPS):
        seen, slope = np.rint(64 * weights) / 64 if step > 0.85 * STEPS else weights, np.zeros_like(weights)
        for game, samples in data.items():
            batch = samples.take(rng.integers(len(samples), size=BATCH // len(data)))
            mistakes += learners[game].learn(batch.view(np.uint8), seen, slope)
        drift += 0.1 * (slope - drift)
        noise += max(0.003, 1 / (step + 1)) * (slope**2 - noise)
        rate = RATE * min(1, (step + 1) / 100) * (1 - step / STEPS)
        weights = (weights - rate * (drift / (np.sqrt(noise) + 0.01) + DECAY * weights)).clip(-1.98, 1.98)
    print(f"odds misjudged {mistakes / STEPS / BATCH:.1%}", flush=True)
    return weights


def packed(weights: Array, outputs: int) -> bytes:
    merit = (np.array(MERIT) @ weights[-outputs:].reshape(2, 2, -1)).clip(-1.98, 1.98)
    return zlib.compress(np.rint(64 * np.append(weights[:-outputs], merit)).astype(np.int8).tobytes(), 9)


def unpacked(network: bytes, outputs: int) -> Array:
    """Both outputs start as the merit. Rows that stand for no feature are zeros, and get no gradient."""
    weights = np.frombuffer(zlib.decompress(network), np.int8).astype(np.float32) / 64
    merit = weights[-outputs // 2 :].reshape(2, 1, -1)
    return np.append(weights[: -outputs // 2], merit.repeat(2, axis=1))


def main(name: str, rounds: str) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    gradient = compiled("gradient.pyx", *KERNEL, "-ffast-math")
    games = [Game.parse(f"connect:{size}") for size in SIZES[name]]
    shipped = network_file(games[0])
    assert shipped is not None
    network = shipped.read_bytes()
    weights = unpacked(network, gradient.OUTPUT_WEIGHTS)
    recent: list[list[Array]] = []
    for number in range(int(rounds)):
        kept = WORK / f"{name}-{number}.npy"
        if not kept.exists():
            nodes, rng = NODES_A_ROUND // len(games), Random(f"{name} {number}")
            recent.append([search_samples(game, network, nodes, WEAK_SHARE[name], rng) for game in games])
            del recent[:-ROUNDS_REMEMBERED]
            data = dict(zip(games, map(np.concatenate, zip(*recent, strict=True)), strict=True))
            np.save(
                kept.with_suffix(".draft.npy"), train(gradient, weights, data, np.random.default_rng(number))
            )
            kept.with_suffix(".draft.npy").replace(kept)
        weights = np.load(kept)
        network = packed(weights, gradient.OUTPUT_WEIGHTS)
    shipped.write_bytes(network)


if __name__ == "__main__":
    main(*sys.argv[1:])
