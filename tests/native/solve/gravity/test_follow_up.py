"""The draws that follow-up proves are real.

Its rules hold for any k. Short lines leave less slack, so they are the harder test.
"""

import random
from functools import cache

import pytest

from inarow import Board, Engine, reference
from inarow.arena.openings import quiet_positions
from tests.native.solve.gravity.test_rules import SMALL, all_positions, check, make, pairs

# Each with its most empty cells. The heights and the numbers of cells are of both parities.
SAMPLED = {"5x4:3": 16, "4x5:3": 16, "5x4:4": 18, "5x5:4": 20, "6x4:4": 20, "6x5:4": 20, "5x6:4": 20}
SAMPLED |= {"7x5:4": 18, "7x4:5": 22, "6x6:5": 22, "7x5:5": 20, "7x6:5": 20, "9x5:5": 18, "8x6:6": 20}


def with_rules(sizes):
    """Builds for k = 4 leave the rules out."""
    return [case for case in pairs(sizes) if case.values[0].k != 4]


def solver_for(variant, game, follow_up):
    solver = make(variant, game, 1 << 18)
    solver.follow_up = follow_up
    return solver


@cache
def positions(game):
    empty = SAMPLED[f"{game.width}x{game.height}:{game.k}"]
    return quiet_positions(game, range(game.cells - empty, game.cells - 8), 400, random.Random(str(game)))


@pytest.mark.parametrize(("variant", "game"), with_rules(SMALL))
def test_every_position_of_small_boards(variant, game):
    solver = solver_for(variant, game, True)
    for board, scores in all_positions(game):
        check(solver, board, scores, [-1, 0])


@pytest.mark.parametrize("size", ["5x4:4", "5x5:4", "6x5:5", "7x5:5", "7x6:5"])
def test_the_reference_confirms_draws_proven_without_search(size):
    variant, game = with_rules([size])[0].values
    engine, confirmed = reference.Engine(), 0
    for board in quiet_positions(game, range(game.cells - 13, game.cells - 9), 200, random.Random(size)):
        bound, move, nodes = solver_for(variant, game, True).ask(board, -1)
        if bound == 0 and nodes == 1 < solver_for(variant, game, False).ask(board, -1)[2]:
            assert engine.solve(Board(game, [*board.moves, move]), weak=True).score <= 0, board
            confirmed += 1
    assert confirmed >= 10


@pytest.mark.parametrize(("variant", "game"), with_rules(SAMPLED))
def test_long_proofs_agree_with_a_search_without_the_rules(variant, game):
    solver, plain = solver_for(variant, game, True), solver_for(variant, game, False)
    for board in positions(game):
        for guess in -1, 0:
            bound, move, _ = solver.ask(board, guess)
            assert (bound > guess) == (plain.ask(board, guess)[0] > guess), (board, guess)
            if bound > guess and move >= 0:
                assert plain.ask(Board(game, [*board.moves, move]), -1 - guess)[0] < -guess, (board, guess)


@pytest.mark.parametrize("size", ["6x5", "6x6", "8x4", "5x9"])
def test_empty_boards_take_few_nodes(size):
    solution = Engine(hash_mb=4, book=False).solve(Board(f"connect:{size}:5"), weak=True)
    assert solution.score == 0
    assert solution.stats.nodes < 50_000
