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
from time import perf_counter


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


def main() -> None:
    import numpy as np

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
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [
        subprocess.Popen([sys.executable, __file__], env=os.environ | extra, **pipes)
        for extra in ({"PYTHONPATH": options.other}, {})
    ]

    def ask(worker, request):
        print(request, file=worker.stdin, flush=True)
        return json.loads(worker.stdout.readline())

    for name in options.sets:
        found = solve_sets.load(name, Game.parse(options.game), base=options.base)
        positions = [position.board.moves for position in found.positions]
        request = json.dumps([options.game, positions, options.weak, options.hash])
        rounds = np.array([[ask(worker, request) for worker in workers] for _ in range(options.rounds)])
        assert (rounds[..., 2] == rounds[0, 0, :, 2]).all(), "the scores differ"
        (other, other_nodes, _), (this, nodes, _) = rounds.min(axis=0).mean(axis=1)
        print(
            f"{found.name}: {1e3 * this:.4g} ms and {nodes:,.0f} nodes, against {1e3 * other:.4g} ms and "
            f"{other_nodes:,.0f}: {other / this:.2f} times the speed",
            flush=True,
        )


if __name__ == "__main__":
    main() if sys.argv[1:] else work()
