"""Trains the networks that order the gravity solver's moves, and writes the two .nnue files.

    ci/dev python fitting/solver_network.py [SCALE]

It takes about 45 minutes of one core, or that times SCALE. Each stage is kept in build/fitting, and a second
run carries on from there. All positions are the project's own, and budgets are in nodes, not time.

1. The solver, without a network, solves seeded positions and keeps samples of the nodes that it searches.
   Connect Four's book adds early positions, which searches seldom reach.
2. Some cut nodes become lessons: every move is searched from an empty table, for the cost of its proof.
3. One network learns both which move is cheapest, and the odds that a move cuts at all. A move's merit is
   the mean of the two. It is trained on Connect Four, and from there on the other sizes.
"""

import sys
import zlib
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from compiling import WORK, compiled
from numpy.typing import NDArray

from inarow import Board, Game, book
from inarow.arena.openings import quiet_positions
from inarow.native.solve.gravity import networks
from inarow.native.solve.gravity.weights import WEIGHTS
from inarow.native.solve.kernels import make_solver
from inarow.native.tt.table import Table

Array = NDArray[Any]

KERNEL = "-DINAROW_WORDS=2", "-DINAROW_K=4", "-DINAROW_WIDTH=0", "-DINAROW_HEIGHT=0", "-DINAROW_PACKED=0"
CONNECT4 = Game()
SIZES = "9x5", "8x7", "10x6", "6x7", "7x7", "8x6", "9x7", "8x8", "9x4", "11x4", "7x5"
OTHERS = [Game.parse(f"connect:{size}") for size in SIZES]
SAMPLED_NODES = {CONNECT4: 3e9, **dict.fromkeys(OTHERS, 1.5e8)}
LESSONS = {CONNECT4: 1e6, **dict.fromkeys(OTHERS, 4e4)}
BOOK_SAMPLES = 1e6
NODES_A_QUESTION = 400_000
STEPS, LESSON_BATCH, SAMPLE_BATCH, RATE, DECAY = 30_000, 512, 1536, 0.004, 0.03

NODE = [("own", "<u8", 2), ("other", "<u8", 2), ("guess", "<i4")]
SAMPLE = np.dtype([*NODE, ("score", "<i4"), ("nodes", "<u8")])
LESSON = np.dtype([*NODE, ("weight", "<f4"), ("regrets", "<f4", 12)])


def kept(name: str, make: Callable[..., Array], *arguments: object) -> Array:
    path = WORK / f"{name.replace(':', '-')}.npy"
    if not path.exists():
        np.save(WORK / "draft.npy", make(*arguments))
        (WORK / "draft.npy").replace(path)
    found: Array = np.load(path)
    print(f"{name}: {len(found):,}", flush=True)
    return found


def plain_solver(game: Game, table_bytes: int) -> Any:
    solver: Any = make_solver(game, Table(table_bytes), False)
    solver.order_by(WEIGHTS, None)
    return solver


def search_samples(game: Game, nodes: float) -> Array:
    solver, rng = plain_solver(game, 64 << 20), Random(str(game))
    plies = range(1, 17) if game.cells <= 42 else range(max(2, game.cells - 48), game.cells - 26)

    def solve(board: Board) -> int:
        lower, upper, spent = -game.cells, game.cells, 0
        while lower < upper:
            guess = max(lower, upper - 2) if upper >= -lower else min(upper - 1, lower + 1)
            bound, _, used = solver.ask(board, guess, NODES_A_QUESTION) or (None, None, NODES_A_QUESTION)
            spent += used
            if bound is None:
                break
            lower, upper = (bound, upper) if bound > guess else (lower, bound)
        return spent

    def search() -> None:
        left = nodes
        while left > 0:
            left -= solve(*quiet_positions(game, plies, 1, rng))

    room = np.zeros(int(nodes) // 100, SAMPLE)
    return room[: solver.sample(room.view(np.uint8), search)]


def book_samples(count: float) -> Array:
    """The guess does not depend on the score, or it would give the score away."""
    rng, opening = Random(0), book.shipped()
    assert opening is not None
    samples = np.zeros(int(count), SAMPLE)
    for sample in samples:
        (board,) = quiet_positions(CONNECT4, range(2, opening.depth + 1), 1, rng)
        for cell, player in enumerate(board.cells):
            if player:
                sample["own" if player == board.turn else "other"][0] += 1 << cell % 7 * 7 + 5 - cell // 7
        sample["score"] = opening.score(board) or 0
    samples["guess"] = np.floor(np.random.default_rng(0).laplace(0, 2.5, len(samples))).clip(-12, 11)
    return samples


def make_lessons(game: Game, samples: Array, count: float, measure: Any) -> Array:
    """Costly nodes are taken less often, and weigh more."""
    rng, small, large = np.random.default_rng(0), plain_solver(game, 1 << 16), plain_solver(game, 1 << 20)
    cuts = samples[
        (samples["score"] > samples["guess"]) & (samples["nodes"] >= 8) & (samples["nodes"] < 60_000)
    ]
    lessons = []
    for own, other, guess, _, nodes in rng.permutation(
        cuts[rng.random(len(cuts)) < (60 / cuts["nodes"]) ** 0.5]
    ):
        stones = (int(low) | int(high) << 64 for low, high in (own, other))
        costs = np.array(
            measure(large if nodes > 1500 else small, *stones, guess, 8 * int(nodes) + 300) or []
        )
        if np.count_nonzero(costs) > 1:
            least, regrets = costs[costs > 0].min(), np.full(12, -1.0)
            regrets[np.flatnonzero(costs)] = np.log(costs[costs > 0] / least)
            lessons.append((own, other, guess, (min(least, 3000) / 100) ** 0.3, regrets))
        if len(lessons) >= count:
            break
    return np.array(lessons, LESSON)


def far_from_their_answer(game: Game, samples: Array) -> Array:
    """Thins out the samples with horizons below those at which the network is asked."""
    plies = np.unpackbits((samples["own"] | samples["other"]).view(np.uint8), axis=1).sum(axis=1, dtype=int)
    horizons = game.cells - 2 * np.maximum(samples["guess"], -1 - samples["guess"]) - plies
    chances = 2.0 ** ((horizons - (22 if game == CONNECT4 else 16)) / 2)
    chosen: Array = samples[np.random.default_rng(0).random(len(samples)) < chances]
    return chosen


def train(gradient: Any, start: Array | None, data: dict[Game, tuple[Array, Array]], steps: int) -> Array:
    """Adam. The last steps see the weights rounded, as the solver will."""
    rng, learners = np.random.default_rng(0), {game: gradient.Learner(game) for game in data}
    shares = np.array([len(lessons) for lessons, _ in data.values()]) ** 0.4
    weights = rng.normal(0, 0.1, gradient.SIZE).astype(np.float32) if start is None else start.copy()
    drift, noise, errors = np.zeros_like(weights), np.zeros_like(weights), np.zeros(2)

    def batch(rows: Array, size: float) -> Array:
        return rows.take(rng.integers(len(rows), size=int(size) + 1)).view(np.uint8)

    for step in range(steps):
        seen, slope = np.rint(64 * weights) / 64 if step > 0.85 * steps else weights, np.zeros_like(weights)
        for (game, (lessons, samples)), share in zip(data.items(), shares / shares.sum(), strict=True):
            errors[0] += learners[game].learn(
                batch(lessons, share * LESSON_BATCH), seen, slope, step / steps / 2
            )
            errors[1] += learners[game].learn_odds(batch(samples, share * SAMPLE_BATCH), seen, slope)
        drift += 0.1 * (slope - drift)
        noise += max(0.003, 1 / (step + 1)) * (slope**2 - noise)
        rate = RATE * min(1, (step + 1) / 100) * (1 - step / steps)
        weights = (weights - rate * (drift / (np.sqrt(noise) + 0.01) + DECAY * weights)).clip(-1.98, 1.98)
    print("mean regret {:.3f}, odds misjudged {:.1%}".format(*errors / steps / (LESSON_BATCH, SAMPLE_BATCH)))
    # The solver needs zeros for the states that stand for no feature. Those are never met, like some others.
    size = gradient.FEATURE_WEIGHTS
    weights[:size] *= np.repeat(noise[:size].reshape(-1, gradient.ROW).any(axis=1), gradient.ROW)
    return weights


def packed(weights: Array, outputs: int) -> bytes:
    merit = weights[-outputs:].reshape(2, 2, -1).mean(axis=1)
    return zlib.compress(np.rint(64 * np.append(weights[:-outputs], merit)).astype(np.int8).tobytes(), 9)


def main(scale: float = 1) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    measure = compiled("proof_costs.pyx", *KERNEL).measure
    gradient = compiled("gradient.pyx", *KERNEL, "-ffast-math")
    data = {}
    for game in CONNECT4, *OTHERS:
        samples = kept(f"samples of {game}", search_samples, game, scale * SAMPLED_NODES[game])
        lessons = kept(f"lessons of {game}", make_lessons, game, samples, scale * LESSONS[game], measure)
        if game == CONNECT4:
            samples = np.concatenate(
                [samples, kept("samples of the book", book_samples, scale * BOOK_SAMPLES)]
            )
        data[game] = lessons, far_from_their_answer(game, samples)
    first = kept("weights of connect4", train, gradient, None, {CONNECT4: data[CONNECT4]}, int(scale * STEPS))
    second = kept("general weights", train, gradient, first, data, int(scale * STEPS / 4))
    networks.CONNECT4.write_bytes(packed(first, gradient.OUTPUT_WEIGHTS))
    networks.GENERAL.write_bytes(packed(second, gradient.OUTPUT_WEIGHTS))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
