"""Time limits, stop(), progress and Ctrl-C, and that an engine is still right after each."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest

import inarow
from inarow import EngineBusyError, SearchStopped, reference

# For each solver, an empty board that it cannot solve, and a position of the same game that it can.
HARD = {
    "connect:8x7": ("4455", 25),
    "connect:12x12:5": ("eeffgg", 68),
    "mnk:9x9:5": ("d5a1e5a9f5i1", 37),
}


@pytest.fixture(
    params=[(inarow, 1), (inarow, 3), (reference, 1)], ids=["native", "native-threads", "reference"]
)
def engine(request):
    backend, threads = request.param
    return backend.Engine(hash_mb=4, threads=threads, book=False)


@pytest.fixture(params=HARD)
def board(request, engine):
    """A board that the test interrupts the engine on. Both must come out unharmed."""
    board = inarow.Board(request.param)
    yield board
    assert board == inarow.Board(request.param)
    if isinstance(engine, inarow.Engine):
        moves, score = HARD[request.param]
        assert engine.solve(inarow.Board(request.param, moves)).score == score
    assert engine.solve(inarow.Board("tictactoe", "b2b3")).score == 2


@contextmanager
def meanwhile(action):
    """Gives a progress function, and runs the action in another thread once that has been called."""
    started = threading.Event()
    thread = threading.Thread(target=lambda: started.wait(60) and action(), daemon=True)
    thread.start()
    yield lambda report: started.set()
    thread.join()


@pytest.mark.parametrize("call", ["solve", "analyse", "best_line"])
def test_running_out_of_time(engine, board, call):
    for limit in 0, 0.02:
        with pytest.raises(SearchStopped) as stop:
            getattr(engine, call)(board, time=limit)
        assert stop.value.lower < 0 < stop.value.upper
        assert stop.value.stats.seconds >= limit


def test_stop_from_another_thread(engine, board):
    with meanwhile(engine.stop) as progress, pytest.raises(SearchStopped) as stop:
        engine.solve(board, weak=True, progress=progress)
    assert (stop.value.lower, stop.value.upper) == (-1, 1)
    assert stop.value.stats.nodes > 0


@pytest.mark.posix("signals")
def test_ctrl_c(engine, board):
    sent = []

    def interrupt():
        sent.append(time.clock_gettime(clock))
        os.kill(os.getpid(), signal.SIGINT)

    # This thread's processor time, unlike the wall clock, does not depend on the machine's load.
    clock = time.pthread_getcpuclockid(threading.get_ident())
    with meanwhile(interrupt) as progress, pytest.raises(KeyboardInterrupt):
        engine.analyse(board, progress=progress)
    assert time.clock_gettime(clock) - sent[0] < 0.2


def test_a_stop_between_calls_does_nothing(engine):
    engine.stop()
    assert engine.solve(inarow.Board("tictactoe")).score == 0


def test_progress_tightens_and_its_error_reaches_the_caller(engine):
    reports = []

    def progress(report):
        reports.append(report)
        if len(reports) == 2:
            raise LookupError

    with pytest.raises(LookupError):
        engine.solve(inarow.Board("connect:8x7"), progress=progress)
    first, second = reports
    assert first.lower <= second.lower <= second.upper <= first.upper
    assert 0 < first.stats.nodes <= second.stats.nodes
    assert 0 < first.stats.seconds < second.stats.seconds


def test_a_busy_engine_refuses_other_calls_and_carries_on(engine):
    board = inarow.Board("connect:8x7")

    def progress(report):
        for call in engine.solve, engine.analyse, engine.best_line, lambda board: engine.clear():
            with pytest.raises(EngineBusyError):
                call(board)
        engine.stop()

    with pytest.raises(SearchStopped):
        engine.solve(board, progress=progress)


@pytest.mark.parametrize("call", ["solve", "analyse"])
def test_whatever_is_cut_short_is_true_and_leaves_a_true_table(engine, call):
    native = isinstance(engine, inarow.Engine)
    for game, moves in [("connect:6x4", "1"), ("mnk:5x4:4", "a1a2")] if native else [("connect:4x4", "1223")]:
        board = inarow.Board(game, moves)
        scores = type(engine)(book=False).analyse(board)
        score, limit, answer = max(scores.values()), 0, None
        while answer is None:
            try:
                answer = getattr(engine, call)(board, time=limit)
            except SearchStopped as error:
                stop = error
                assert stop.lower <= score <= stop.upper
                assert stop.move is None or scores[stop.move] >= stop.lower
                assert stop.scores.items() <= scores.items()
            limit = 1.3 * limit + 0.0002
        assert answer == scores if call == "analyse" else answer.score == scores[answer.move] == score
