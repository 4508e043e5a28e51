"""Weak solves of large boards beside another build's: `ci/dev python benchmarks/hard_boards.py OTHER/src`.

It times seeded openings and then the empty boards, once each, as beside.py does. An opening counts if this
build needs from half a million to ten million nodes for it.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from statistics import geometric_mean

from beside import Builds

from inarow import Engine, Game, SearchStopped
from inarow.arena.openings import quiet_positions

HASH_MB = 256
OPENING_PLIES = {"8x6": 6, "9x5": 4, "8x7": 12, "9x6": 14, "11x4": 7, "13x4": 15}
OPENINGS = 3  # for each board
EMPTY = "8x5:5", "7x7:5", "9x5", "10x4", "7x7", "8x6", "11x4"


def openings(game: Game, ply: int) -> Iterator[tuple[int, ...]]:
    for board in quiet_positions(game, range(ply, ply + 2), 100, Random(str(game))):
        with suppress(SearchStopped):
            if Engine(book=False).solve(board, weak=True, nodes=10_000_000).stats.nodes >= 500_000:
                yield board.moves


def main(other: str) -> None:
    builds = Builds(other)

    def speed_up(game: str, moves: tuple[int, ...]) -> float:
        (other, other_nodes), (this, nodes) = builds.solve(game, [moves], True, HASH_MB, 1)[:, 0]
        print(
            f"{game} {list(moves)}: {this:.2f} s and {nodes:,.0f} nodes, against {other:.2f} s and "
            f"{other_nodes:,.0f}: {other / this:.2f} times the speed",
            flush=True,
        )
        return other / this

    ratios = [
        speed_up(f"connect:{size}", moves)
        for size, ply in OPENING_PLIES.items()
        for moves in islice(openings(Game.parse(f"connect:{size}"), ply), OPENINGS)
    ]
    print(f"Openings: {geometric_mean(ratios):.2f} times the speed, in the geometric mean")
    ratios = [speed_up(f"connect:{size}", ()) for size in EMPTY]
    print(f"Empty boards: {geometric_mean(ratios):.2f} times the speed, in the geometric mean")


if __name__ == "__main__":
    main(sys.argv[1])
