"""Prints distinct openings for matches: a few random stones that the engine rates as level.

ci/dev python fitting/openings.py GAME COUNT [SEED] > openings.txt
"""

import sys
from random import Random

from playing import level_openings

from inarow import Game
from inarow.notation import format_moves


def main(name: str, count: str, seed: str = "0") -> None:
    game, seen = Game.parse(name), set[int]()
    openings = level_openings(game, Random(seed))
    while len(seen) < int(count):
        if (board := next(openings)).canonical_key not in seen:
            seen.add(board.canonical_key)
            print(format_moves(game, board.moves), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
