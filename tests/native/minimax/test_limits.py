"""How `search` deepens, stops and refuses."""

import math
import threading

import numpy as np
import pytest

from inarow import WIN, EngineBusyError, OptionError


@pytest.mark.parametrize(
    ("options", "depths"),
    [
        ({"depth": 4}, [2, 4]),
        ({"depth": 5}, [1, 3, 5]),
        ({"depth": 3, "step": 1}, [1, 2, 3]),
        ({"depth": 3, "step": 9}, [3]),
        ({"depth": 0}, [0]),
        ({"time": 600}, [2, 4, 6, 8, 9]),
        ({"depth": 50, "step": 4}, [1, 5, 50]),
    ],
)
def test_each_iteration_is_reported(backend, options, depths):
    seen = []
    result = backend.Engine().search(backend.Board("tictactoe"), progress=seen.append, **options)
    assert [report.depth for report in seen] == depths
    assert (result.value, result.line, result.depth) == (seen[-1].value, seen[-1].line, depths[-1])


def test_deepening_ends_at_a_forced_win(backend):
    result = backend.Engine().search(backend.Board("connect4", "4455"), time=600)
    assert (result.value, result.depth, len(result.line)) == (WIN - 3, 4, 3)


@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 0}, {"nodes": 1}, {"time": 1e-9, "step": 30}])
def test_the_tightest_limit_still_gives_a_sound_move(backend, limit):
    result = backend.Engine().search(backend.Board("connect4", "121212"), **limit)
    assert (result.move, result.value) == (0, WIN - 1)


def test_a_node_limit_is_kept_and_leaves_the_table_sound(backend):
    board, engine = backend.Board("connect4", "44"), backend.Engine()
    result = engine.search(board, nodes=700)
    assert result.stats.nodes == 700
    for depth in result.depth + 2, result.depth:
        expected = backend.Engine().search(board, depth=depth).value
        assert engine.search(board, depth=depth).value == expected
    assert result.value == expected


def test_stop_ends_a_search_from_another_thread(backend):
    engine, started = backend.Engine(), threading.Event()
    stopper = threading.Thread(target=lambda: started.wait() and engine.stop())
    stopper.start()
    result = engine.search(backend.Board("connect:9x7"), time=math.inf, progress=lambda _: started.set())
    stopper.join()
    assert 2 <= result.depth < 63


def test_stop_from_the_callback_keeps_that_iteration(backend):
    engine = backend.Engine()
    assert engine.search(backend.Board(), depth=20, progress=lambda _: engine.stop()).depth == 2


def test_an_error_in_the_callback_leaves_the_engine_and_the_board_intact(backend):
    engine, board = backend.Engine(), backend.Board("connect4", "44")
    with pytest.raises(EngineBusyError):
        engine.search(board, depth=4, progress=lambda _: engine.search(board, depth=1))
    assert board.moves == (3, 3)
    assert engine.search(board, depth=2).depth == 2


def test_clear_forgets_searches(backend):
    engine, board = backend.Engine(), backend.Board()
    cold = engine.search(board, depth=4, step=4).stats.nodes
    assert engine.search(board, depth=4, step=4).stats.nodes < cold
    engine.clear()
    assert engine.search(board, depth=4, step=4).stats.nodes == cold


def test_numpy_options_are_accepted(backend):
    result = backend.Engine().search(backend.Board(), depth=np.int64(1), weights=np.array([0, 2, 5, 9]))
    assert (result.value, result.move) == (14, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs a limit"),
        ({"depth": -1}, "depth must be a whole number from 0"),
        ({"depth": 2.0}, "depth must be"),
        ({"time": -1}, "time must be"),
        ({"nodes": True}, "nodes must be"),
        ({"depth": 2, "step": 0}, "step must be a whole number from 1"),
        ({"depth": 2, "weights": [1, 2, 3]}, "4 whole numbers, for lines of 0 to 3 stones"),
        ({"depth": 2, "weights": 7}, "4 whole numbers"),
        ({"depth": 2, "weights": [0, 1, 2.5, 3]}, "a weight must be"),
        ({"depth": 2, "weights": [0, 1, 2, 10**6]}, "10,000"),
        ({"depth": 2, "progress": 3}, "progress must be"),
    ],
)
def test_bad_options_are_refused(backend, options, message):
    with pytest.raises(OptionError, match=message):
        backend.Engine().search(backend.Board(), **options)
