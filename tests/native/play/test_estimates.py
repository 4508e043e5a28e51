"""Where nothing is proven, the values that `play` reports still lean the right way."""

import random

import pytest

from inarow import Board, Engine, Game
from inarow._core.engine import ranking
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.requests import Handicap, Request
from inarow.arena.openings import quiet_positions

ENGINE = Engine(1)


def estimate(board, move):
    """The value of a move for its player, with no search beyond forced replies."""
    request = Request(600, Handicap(depth=1, nodes=1000, sees_threats=False), solves=False, moves=[move])
    return ranking(ENGINE, board, request).candidates[0].value


# The first player is the ruler on boards with an even number of cells, and the second on the others.
@pytest.mark.parametrize("game", ["connect4", "connect:7x7", "connect:9x5", "connect:6x8", "connect:9x7"])
def test_clear_estimates_mostly_name_the_winner(game):
    game, rng, judge, verdicts = Game.parse(game), random.Random(game), Engine(4), []
    for board in quiet_positions(game, range(game.cells - 28, game.cells - 22), 300, rng):
        move = rng.choice(board.legal_moves())
        value = estimate(board, move)
        board.push(move)
        if 50 < abs(value) <= MAX_ESTIMATE and (outcome := -judge.solve(board, weak=True).score):
            verdicts.append(value * outcome > 0)
    assert len(verdicts) >= 50
    assert sum(verdicts) >= 0.8 * len(verdicts)


@pytest.mark.parametrize("game", ["connect:9x7", "connect:6x5:3", "connect:20x20:6"])
def test_mirror_images_get_one_estimate(game):
    game, rng = Game.parse(game), random.Random(game)
    for board in quiet_positions(game, range(2, game.cells // 3), 30, rng):
        move = rng.choice(board.legal_moves())
        *moves, twin = (game.width - 1 - each for each in (*board.moves, move))
        assert estimate(board, move) == estimate(Board(game, moves), twin)


def test_a_forced_move_is_reported_with_its_value(backend):
    reports = []
    board = backend.Board("gomoku", "h8 g8 i8 a1 j8 o1 k8")  # O must block, with nothing of its own.
    backend.Engine().play(board, time=10, progress=reports.append)
    assert reports[-1].value != 0
