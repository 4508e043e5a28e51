"""Progress, Ctrl-C and executors."""

import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from inarow import Game, batch, book
from inarow.native.bulk import Scorer
from tests.batch.samples import late_boards

GAME = "connect:5x4"
BOARDS = late_boards(GAME, 600, left=20)
ENDLESS = "connect:10x10", ["start", "1", "2", "3"]


def press_ctrl_c(done, total):
    signal.raise_signal(signal.SIGINT)


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("inarow_")]


def test_progress_comes_on_the_callers_thread_while_others_work():
    seen = []

    def progress(done, total):
        seen.append((done, total, threading.current_thread(), len(our_threads())))
        if len(seen) == 2:
            raise LookupError

    with pytest.raises(LookupError):
        batch.solve(*ENDLESS, threads=2, progress=progress)
    assert seen == [(0, 4, threading.current_thread(), 2)] * 2


@pytest.mark.parametrize("score", [batch.solve, batch.analyse, partial(batch.search, depth=90)])
def test_ctrl_c_ends_every_thread(score):
    with pytest.raises(KeyboardInterrupt):
        score(*ENDLESS, threads=3, progress=press_ctrl_c)
    assert not our_threads()


def test_ctrl_c_frees_an_executors_threads():
    with ThreadPoolExecutor(2) as executor:
        with pytest.raises(KeyboardInterrupt):
            batch.solve(*ENDLESS, executor=executor, progress=press_ctrl_c)
        assert executor.submit(int, "7").result(timeout=60) == 7


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_an_executor_gives_the_same_scores(kind):
    spawn = multiprocessing.get_context("spawn")
    reports = []
    with ThreadPoolExecutor(3) if kind == "threads" else ProcessPoolExecutor(2, spawn) as executor:
        by_move = batch.analyse(GAME, BOARDS, executor=executor, progress=lambda *r: reports.append(r))
        weak = batch.solve(GAME, BOARDS, weak=True, executor=executor, book=book.build(GAME, 2))
        values = batch.search(GAME, BOARDS[:20], depth=4, executor=executor)
    assert np.array_equal(values, batch.search(GAME, BOARDS[:20], depth=4))
    assert np.array_equal(by_move, batch.analyse(GAME, BOARDS))
    assert np.array_equal(weak, np.sign(batch.solve(GAME, BOARDS)))
    assert reports == sorted(reports)
    assert reports[-1] == (len({board.canonical_key for board in BOARDS}),) * 2


def test_a_worker_keeps_one_engine_from_task_to_task():
    sent = pickle.dumps(Scorer(Game.parse(GAME), 1 << 20, book.build(GAME, 2)))
    assert pickle.loads(sent) is pickle.loads(sent)
