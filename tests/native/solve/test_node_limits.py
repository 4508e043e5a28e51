"""A limit on the nodes of an exact call repeats, whatever the threads and whatever came before."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from inarow import Board, Engine, OptionError, SearchStopped, batch
from tests.strategies import random_board

HARD = [("connect:9x7", "55"), ("mnk:8x8:5", "d4e5"), ("mnk:6x6:5:renju", "c3")]


def stopped(call, board, nodes):
    with pytest.raises(SearchStopped) as caught:
        call(board, nodes=nodes)
    stop = caught.value
    return stop.lower, stop.upper, stop.move, stop.scores, stop.stats.nodes, stop.stats.table_hits


@pytest.mark.parametrize("position", HARD, ids=str)
@pytest.mark.parametrize("call", ["solve", "analyse"])
def test_it_stops_at_the_same_point(backend, position, call):
    board, nodes = Board(*position), 12_000 if backend.Engine is Engine else 40
    first = stopped(getattr(backend.Engine(), call), board, nodes)
    assert first[4] == nodes
    threaded = backend.Engine(threads=3)
    assert [stopped(getattr(threaded, call), board, nodes) for _ in range(2)] == [first, first]


@pytest.mark.parametrize(
    "position", [("connect:4x4", "233221"), ("tictactoe", "a1"), ("mnk:4x3:3:standard", "a1b2")]
)
def test_the_nodes_of_a_new_engine_are_just_enough(backend, position):
    board, engine = Board(*position), backend.Engine()
    whole = engine.solve(board)
    found = engine.solve(board, nodes=whole.stats.nodes)
    assert (found.score, found.move, found.stats.nodes) == (whole.score, whole.move, whole.stats.nodes)
    lower, upper, *_ = stopped(engine.solve, board, whole.stats.nodes - 1)
    assert lower <= whole.score <= upper
    assert engine.analyse(board, nodes=10**9) == engine.analyse(board)


def test_it_leaves_the_engines_own_table_alone():
    engine, board = Engine(book=False), Board("connect:6x5")
    cold = engine.solve(board).stats.nodes
    assert engine.solve(board, nodes=cold).stats.nodes == cold
    assert engine.solve(board).stats.nodes < cold / 2


@pytest.mark.parametrize("position", [("gomoku", "h8a1i8a15h9o1"), ("mnk:6x6:4", "c3a1d3a6")], ids=str)
def test_forced_wins(backend, position):
    board, engine = Board(*position), backend.Engine()
    assert stopped(engine.forced_win, board, 1)[4] == 1
    if backend.Engine is Engine:
        assert engine.forced_win(board, nodes=10**5) == engine.forced_win(board)


@pytest.mark.parametrize("call", ["solve", "analyse", "forced_win"])
@pytest.mark.parametrize("nodes", [-1, 1.5, True, "10"])
def test_bad_limits(backend, call, nodes):
    with pytest.raises(OptionError, match="nodes must be a whole number"):
        getattr(backend.Engine(), call)(Board(), nodes=nodes)


def test_a_long_solve_refuses_it(backend, tmp_path):
    with pytest.raises(OptionError, match="does not go with resume"):
        backend.Engine().solve(Board(), nodes=5, resume=tmp_path / "work")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("game", "stones"), [("connect4", 18), ("mnk:5x5:4", 5), ("mnk:5x4:4:standard", 8)])
def test_a_batch_proves_just_what_an_engine_does(game, stones):
    rng, nodes = random.Random(1), 1500
    boards = [random_board(game, stones + extra % 9 - 4, rng) for extra in range(24)]
    boards = list({board.canonical_key: board for board in boards}.values())
    scores, moves = [], []
    for board in boards:
        try:
            scores.append(Engine().solve(board, nodes=nodes).score)
        except SearchStopped:
            scores.append(None)
        try:
            found = Engine().analyse(board, nodes=nodes)
        except SearchStopped as stop:
            found = dict.fromkeys(board.legal_moves()) | stop.scores
        moves.append([found.get(move, batch.ILLEGAL) for move in range(board.game.move_count)])
    assert 0 < scores.count(None) < len(scores)
    with ThreadPoolExecutor(2) as pool:
        for options in {"threads": 1}, {"threads": 3}, {"executor": pool}:
            for call, expected in (batch.solve, scores), (batch.analyse, moves):
                with pytest.warns(UserWarning, match="not proven within 1,500 nodes"):
                    assert call(game, boards, nodes=nodes, **options).tolist() == expected


def test_a_batch_with_a_limit_is_masked_even_if_all_is_proven():
    scores = batch.solve("tictactoe", ["", "a1a2b1b2c1"], nodes=10_000)
    assert np.ma.isMaskedArray(scores)
    assert scores.tolist() == [0, -3]
    with pytest.raises(OptionError, match="nodes must be"):
        batch.solve("tictactoe", [""], nodes=-1)
