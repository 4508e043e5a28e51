"""Prints level openings for matches: a few random stones that the engine rates within 5% of even.

ci/dev python fitting/openings.py GAME COUNT [SEED] > openings.txt
"""

import sys
from random import Random

from inarow import Board, Engine, Game
from inarow.notation import format_moves

NODES = 1_000, 20_000  # A short search weeds out most.


def random_opening(game: Game, rng: Random) -> Board:
    board, across, down = Board(game), rng.randrange(game.width), rng.randrange(game.height)
    for _ in range(rng.randint(3, 6)):
        places = {move: divmod(move, game.width) for move in board.legal_moves()}
        board.push(
            rng.choice([move for move, (y, x) in places.items() if max(abs(x - across), abs(y - down)) <= 3])
        )
    return board


def main(name: str, count: str, seed: str = "0") -> None:
    game, rng, engine, seen = Game.parse(name), Random(seed), Engine(hash_mb=4), set[int]()
    while len(seen) < int(count):
        board = random_opening(game, rng)
        ranked = (engine.rank(board, time=None, top=1, nodes=nodes)[0] for nodes in NODES)
        if board.canonical_key not in seen and all(abs(best.expected - 0.5) <= 0.05 for best in ranked):
            seen.add(board.canonical_key)
            print(format_moves(game, board.moves), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
