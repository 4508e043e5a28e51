"""The draws and wins that follow-up proves are real."""

import random
from functools import cache
from itertools import islice

import pytest

from inarow import Board, Engine, reference
from inarow.arena.openings import quiet_positions
from tests.native.solve.gravity.test_rules import make, pairs

# Each with its most empty cells. The heights and the numbers of cells are of both parities.
SAMPLED = {"5x4:3": 16, "4x5:3": 16, "5x4:4": 18, "5x5:4": 20, "6x4:4": 20, "6x5:4": 20, "5x6:4": 20}
SAMPLED |= {"7x5:4": 18, "7x4:5": 22, "6x6:5": 22, "7x5:5": 20, "7x6:5": 20, "9x5:5": 18, "8x6:6": 20}
SAMPLED |= {"9x4:4": 22, "7x6:4": 20, "13x4:4": 22}


def solver_for(variant, game, follow_up):
    solver = make(variant, game, 1 << 18)
    solver.follow_up = follow_up
    return solver


@cache
def positions(game):
    empty = SAMPLED[f"{game.width}x{game.height}:{game.k}"]
    return quiet_positions(game, range(game.cells - empty, game.cells - 8), 400, random.Random(str(game)))


def proven_at_once(size, guess):
    """The positions that only follow-up settles without a search, each with its bound and move."""
    variant, game = pairs([size])[0].values
    for board in quiet_positions(game, range(game.cells - 14, game.cells - 9), 600, random.Random(size)):
        bound, move, nodes = solver_for(variant, game, True).ask(board, guess)
        if bound > guess and nodes == 1 < solver_for(variant, game, False).ask(board, guess)[2]:
            yield board, bound, move


@pytest.mark.parametrize(
    ("size", "guess"),
    [(size, -1) for size in ("5x4:4", "5x5:4", "6x5:5", "7x5:5", "7x6:5")]
    + [(size, 0) for size in ("7x5:4", "8x5:4", "7x6:4")],
)
def test_the_reference_confirms_what_is_proven_without_search(size, guess):
    engine, proven = reference.Engine(), list(islice(proven_at_once(size, guess), 30))
    assert len(proven) >= 10
    for board, bound, move in proven:
        assert -engine.solve(Board(board.game, [*board.moves, move])).score >= bound, board


@pytest.mark.parametrize(("variant", "game"), pairs(SAMPLED))
def test_long_proofs_agree_with_a_search_without_the_rules(variant, game):
    solver, plain = solver_for(variant, game, True), solver_for(variant, game, False)
    for board in positions(game):
        for guess in -2, -1, 0, 1:
            bound, move, _ = solver.ask(board, guess)
            if bound <= guess:
                assert plain.ask(board, bound)[0] <= bound, (board, guess)
            elif move >= 0:
                assert plain.ask(Board(game, [*board.moves, move]), -bound)[0] <= -bound, (board, guess)
            else:
                assert plain.ask(board, bound - 1)[0] >= bound, (board, guess)


@pytest.mark.parametrize("size", ["6x5", "6x6", "8x4", "5x9"])
def test_empty_boards_take_few_nodes(size):
    solution = Engine(hash_mb=4, book=False).solve(Board(f"connect:{size}:5"), weak=True)
    assert solution.score == 0
    assert solution.stats.nodes < 50_000
