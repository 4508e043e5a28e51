"""Measures the rating scale of `inarow.arena`: each level against the one below.

    python benchmarks/levels.py connect4 2000 2000 2000 1000

The numbers are the games of each pair, from `casual` against `beginner` up. A fifth adds `perfect`, at
0.1 s a move. The other levels count nodes and are not timed, so their games repeat on any machine.
"""

import math
import sys
from itertools import pairwise
from random import Random
from time import process_time

from inarow import Engine, arena
from inarow.levels import LEVELS

ANCHOR = 1000  # beginner's rating
RANDOM_GAMES = 400


def player(level):
    engine, rng = Engine(), Random(level)
    time = 0.1 if level == LEVELS[-1] else None
    return lambda board: engine.play(board, level=level, time=time, seed=rng.getrandbits(32))


def main(game, *counts):
    result = arena.match(player(LEVELS[0]), "random", game, games=RANDOM_GAMES)
    print(f"beginner against random: {result.share:.1%} of {RANDOM_GAMES}")
    rating, variance = ANCHOR, 0.0
    for seed, ((lower, higher), games) in enumerate(zip(pairwise(LEVELS), map(int, counts), strict=False)):
        start = process_time()
        result = arena.match(player(higher), player(lower), game, games=games, seed=seed)
        assert not result.forfeits
        low, high = result.interval
        rating, variance = rating + result.elo, variance + ((high - low) / 2) ** 2
        print(
            f"{higher} against {lower}: {result.share:.1%} of {games},",
            f"{result.elo:+.0f} ({low:+.0f} to {high:+.0f}), rated {rating:.0f} ± {math.sqrt(variance):.0f},",
            f"in {process_time() - start:.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
