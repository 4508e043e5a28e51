"""Levels, clocks, stopping and refusals."""

import threading

import numpy as np
import pytest

from inarow import Board, Engine, EngineBusyError, OptionError, PositionError
from inarow._core.requests import move_seconds
from inarow.levels import LEVELS, level_name


def test_a_level_has_a_number_and_a_name():
    assert [level_name(level) for level in (1, "2", " Club", np.int64(6))] == [*LEVELS[:3], "perfect"]


def self_play(engine, board, level, seed):
    while not board.is_over and board.ply < 16:
        board.push(engine.play(board, time=None, level=level, seed=seed))
    return board.moves


@pytest.mark.parametrize("game", ["connect4", "mnk:9x9:5"])
@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_seed_repeats_a_game_whatever_the_engine_did_before(game, level):
    engine = Engine()
    games = [self_play(engine, Board(game), level, seed) for seed in (1, 2, 3, 1)]
    assert games[0] == games[-1]
    assert len(set(games)) > 1


def test_the_reference_follows_its_seed_too(backend):
    games = [self_play(backend.Engine(), backend.Board(), 2, seed) for seed in (1, 2, 1)]
    assert games[0] == games[2] != games[1]


@pytest.mark.parametrize("game", ["connect4", "mnk:9x9:5"])
@pytest.mark.parametrize("level", [2, 3, 4])
def test_a_level_beats_the_one_below(game, level):
    engine, balance = Engine(), 0
    for seed in range(20):
        board, side = Board(game), 1 + seed % 2
        while not board.is_over:
            board.push(engine.play(board, time=None, level=level - (board.turn != side), seed=seed))
        balance += (board.winner == side) - (board.winner == 3 - side)
    assert balance > 0


def allotted(board, time=None, clock=None, increment=0):
    usual, extra = move_seconds(board, time, clock, increment)
    return usual + (extra or 0)


@pytest.mark.parametrize(("clock", "increment"), [(60, 0), (1, 0.1), (0.1, 5), (0, 1)])
def test_a_clock_lasts_the_longest_game(clock, increment):
    board = Board("mnk:20x20:20")
    for _ in range(200):
        spent = allotted(board, clock=clock, increment=increment)
        assert 0 <= spent <= clock
        clock += increment - spent
    assert spent >= 0.99 * increment


def test_only_a_clock_leaves_room_for_a_hard_choice():
    board = Board("gomoku")
    assert move_seconds(board, 2, None, 0) == move_seconds(board, 2, 600, 0) == (2, None)
    usual, extra = move_seconds(board, None, 60, 0)
    assert 2 * usual < usual + extra <= 20
    assert sum(move_seconds(board, 1.5 * usual, 60, 0)) == pytest.approx(1.5 * usual)


def test_the_smaller_of_time_and_the_clocks_share_rules():
    assert allotted(Board(), time=0.5, clock=600) == 0.5
    usual, extra = move_seconds(Board(), 0.5, 2, 0)
    assert 0.05 < usual < usual + extra <= 0.5


def test_stop_from_another_thread_gets_the_best_move_so_far(backend):
    engine, board, started = backend.Engine(), backend.Board("connect:9x7"), threading.Event()
    stopper = threading.Thread(target=lambda: started.wait() and engine.stop())
    stopper.start()
    assert engine.play(board, time=None, progress=lambda _: started.set()) in board.legal_moves()
    stopper.join()


def test_an_error_in_the_callback_leaves_the_engine_usable(backend):
    engine, board = backend.Engine(), backend.Board("connect4", "4455")
    with pytest.raises(EngineBusyError):
        engine.play(board, progress=lambda _: engine.play(board))
    assert engine.play(board, time=600) == 2


def test_the_table_is_kept_between_moves_until_cleared():
    engine, board = Engine(1, book=False), Board("connect4", "4444442333335")

    def nodes():
        reports = []
        engine.play(board, time=None, progress=reports.append)
        return reports[-1].stats.nodes

    cold, warm = nodes(), min(nodes(), nodes(), nodes())
    engine.clear()
    assert min(cold, nodes()) > 2 * warm


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": -1}, "time must be"),
        ({"clock": "1m"}, "clock must be"),
        ({"clock": 1, "increment": -1}, "increment must be"),
        ({"level": 0}, "from 1 to 6, or one of beginner"),
        ({"level": True}, "level must be"),
        ({"level": 2.0}, "level must be"),
        ({"level": "easy"}, "level must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"tiebreak": "left"}, "centre, first, random"),
        ({"progress": 3}, "progress must be"),
    ],
)
def test_bad_options_are_refused(backend, options, message):
    with pytest.raises(OptionError, match=message):
        backend.Engine().play(backend.Board(), **options)


def test_a_finished_game_has_no_move(backend):
    with pytest.raises(PositionError, match="player 1 has won"):
        backend.Engine().play(backend.Board("connect4", "1212121"))


def test_a_depth_limits_a_level_with_gravity_too():
    def deepest(**limits):
        reports = []
        Engine(1).play(
            Board("connect:9x7", "55"), time=None, level="expert", progress=reports.append, **limits
        )
        return reports[-1].depth

    assert deepest(depth=2) == 2 < deepest() == deepest(depth=40)
