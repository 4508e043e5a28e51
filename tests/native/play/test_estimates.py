"""Where nothing is proven, the values that `play` reports still lean the right way."""

import random
from functools import partial

import pytest

from inarow import Board, Engine, Game, batch
from inarow._core.engine import ranking
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.requests import Handicap, Request
from inarow.arena.openings import quiet_positions
from inarow.native.core.control import SearchControl
from inarow.native.play.searcher import make_searcher
from inarow.native.play.weights import Weights
from inarow.native.root.root import Root
from inarow.native.tt.table import Table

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


@pytest.mark.parametrize("game", ["connect4", "connect:9x7", "connect:8x6:5", "connect:5x5:2"])
def test_a_search_leaves_the_estimate_as_it_found_it(game):
    """The network's features rest on sets of lines that every move and take-back updates."""
    game, rng = Game.parse(game), random.Random(game)
    searcher, control = make_searcher(game, Table(1 << 16)), SearchControl()
    for board in quiet_positions(game, range(game.cells // 3 * (game.k > 2) + 1), 10, rng):
        searcher.set_root(board)
        before, request = searcher.estimate(), Request(600, Handicap(depth=6), solves=False, proves=False)
        control.run(partial(Root(searcher).run, board, request, control, None, None), 600)
        assert searcher.estimate() == before


@pytest.mark.parametrize("game", ["connect4", "connect:7x7", "connect:9x5"])
def test_the_policy_mostly_finds_a_lone_winning_move(game):
    game, rng, judge, hits = Game.parse(game), random.Random(game), Engine(4), []
    for board in quiet_positions(game, range(game.cells - 26, game.cells - 20), 250, rng):
        wins = [move for move, score in judge.analyse(board, weak=True).items() if score > 0]
        if len(wins) == 1:
            hits.append(batch.evaluate(game, [board])[0].argmax() == wins[0])
    assert len(hits) >= 20
    assert sum(hits) >= 0.6 * len(hits)


def test_weights_of_the_wrong_size_are_refused():
    with pytest.raises(ValueError, match="bytes, not 2"):
        make_searcher(Game(), Table(1 << 20)).configure(Weights(b"12"))
