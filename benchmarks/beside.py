"""This build's solver beside another's: `ci/dev python benchmarks/beside.py OTHER/src SET...`.

OTHER is a built checkout of any commit, and a SET is as for `inarow bench solve`. Each build has a process,
and they take turns. In each round a new engine, with one thread and no book, solves the whole set
through the Python call, so the first touches of its table count. A position counts with its best time.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from time import perf_counter

import numpy as np
from numpy.typing import NDArray


def work() -> None:
    from inarow import Board, Engine

    for line in sys.stdin:
        game, positions, weak, hash_mb = json.loads(line)
        engine, rows = Engine(hash_mb, book=False), []
        for board in [Board(game, moves) for moves in positions]:
            start = perf_counter()
            found = engine.solve(board, weak=weak)
            rows.append((perf_counter() - start, found.stats.nodes, found.score))
        del engine
        print(json.dumps(rows), flush=True)


class Builds:
    def __init__(self, other: str) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._workers = [
            subprocess.Popen([sys.executable, __file__], env=os.environ | extra, **pipes)
            for extra in ({"PYTHONPATH": other}, {})
        ]

    def solve(
        self, game: str, positions: Sequence[Sequence[int]], weak: bool, hash_mb: int, rounds: int
    ) -> NDArray[np.float64]:
        """The seconds and the nodes of each position: for the other build, and then for this one."""

        def ask(worker: subprocess.Popen[str]) -> list[list[float]]:
            print(json.dumps([game, positions, weak, hash_mb]), file=worker.stdin, flush=True)
            return json.loads(worker.stdout.readline())

        found = np.array([[*map(ask, self._workers)] for _ in range(rounds)])
        assert (found[..., 2] == found[0, 0, :, 2]).all(), "the scores differ"
        return found.min(axis=0)[..., :2]


def main() -> None:
    from inarow import Game
    from inarow.bench import solve_sets

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--game", default="connect4")
    parser.add_argument("--base", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--weak", action="store_true")
    parser.add_argument("--hash", type=int, default=64, help="the table's size in MB")
    options = parser.parse_args()
    builds = Builds(options.other)
    for name in options.sets:
        game = Game.parse(options.game)
        found = solve_sets.load(name, game, base=options.base)
        positions = [position.board.moves for position in found.positions]
        costs = builds.solve(str(game), positions, options.weak, options.hash, options.rounds)
        (other, other_nodes), (this, nodes) = costs.mean(axis=1)
        print(
            f"{found.name}: {1e3 * this:.4g} ms and {nodes:,.0f} nodes, against {1e3 * other:.4g} ms and "
            f"{other_nodes:,.0f}: {other / this:.2f} times the speed",
            flush=True,
        )


if __name__ == "__main__":
    main() if sys.argv[1:] else work()
