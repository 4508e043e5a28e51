"""No call from Python crashes the process. Each scenario runs in its own, so that a crash is one failure."""

import faulthandler
import gc
import inspect
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import inarow
from inarow import Board, Engine, EngineBusyError, Game, InputError, OptionError, SearchStopped, reference

UNDER_ASAN = "asan" in os.environ.get("LD_PRELOAD", "")
SKIPPED = 77  # the exit status of a scenario that cannot run here
SCENARIOS = {}
SEARCHES = [name for name in dir(Engine) if name[0] != "_" and name not in ("stop", "clear")]
POSITIONS = {("connect:5x4", "3"): 0, ("mnk:4x4:3", "a1"): -3, ("connect:10x7", "eeff"): 32}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def solves_right(engine):
    return all(engine.solve(Board(*position)).score == score for position, score in POSITIONS.items())


@scenario
def wrong_types_everywhere():
    import numpy as np

    junk = [None, True, -1, 0, 1.5, 2**31, 2**64, -(10**400), float("nan"), float("inf"), 1j, "", "x", b"x"]
    junk += [[], [None], [[1]], {}, {1: 2}, object(), Board, repr, np.zeros(3), np.zeros((0, 2)), np.True_]
    junk += [Game(), Board("tictactoe"), reference.Board("tictactoe")]
    for backend in inarow, reference:
        engine, board = backend.Engine(hash_mb=1), backend.Board("tictactoe", "b2a1c3a3a2")
        calls = [
            (Game, {}),
            (backend.Board, {}),
            (backend.Board.from_array, {"game": "tictactoe", "cells": board.cells}),
            (backend.Engine, {}),
            (lambda move, board=board: board.copy().push(move), {}),
            *((getattr(engine, name), {"board": board, "time": 0.002}) for name in SEARCHES),
        ]
        for function, good in calls:
            for name in inspect.signature(function).parameters:
                for value in junk if (name, good) != ("board", {}) else []:
                    with suppress(InputError, SearchStopped):
                        function(**{**good, name: value})


@scenario
def objects_that_were_never_set_up():
    for kind in Board, Engine:
        for name in dir(kind):
            for arguments in [(), (0,), (Board("tictactoe"),)] if name[0] != "_" else []:
                with suppress(InputError, TypeError, AttributeError):
                    getattr(kind.__new__(kind), name)(*arguments)
    for name in SEARCHES:
        with pytest.raises(InputError, match="never set up"):
            getattr(Engine(), name)(Board.__new__(Board), time=1)


@scenario
def a_board_and_an_engine_remade_during_a_search():
    for game in "connect:8x7", "mnk:9x9:5":
        engine, board = Engine(threads=2), Board(game)

        def meddle(report, engine=engine, board=board):
            board.__init__("tictactoe")
            engine.__init__(hash_mb=1)
            for side in range(2, 21):  # More games than any cache of rules keeps.
                for other in range(1, 5):
                    Board(Game(side, other, 2))
            gc.collect()

        with pytest.raises(SearchStopped):
            engine.solve(board, time=0.3, progress=meddle)
        assert solves_right(engine)


@scenario
def one_engine_and_one_board_in_many_threads():
    engine, shared = Engine(hash_mb=1, threads=2), Board("connect:5x4")
    sys.setswitchinterval(1e-5)

    def work(seed):
        rng = random.Random(seed)
        for _ in range(150):
            position, score = rng.choice(list(POSITIONS.items()))
            with suppress(EngineBusyError, SearchStopped):
                assert engine.solve(Board(*position)).score == score
            with suppress(EngineBusyError, SearchStopped, InputError):
                getattr(engine, rng.choice(SEARCHES))(shared, time=0.001)
            with suppress(EngineBusyError, InputError):
                rng.choice([engine.clear, engine.stop, shared.pop, lambda: shared.push(rng.randrange(5))])()
            time.sleep(0.001)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert solves_right(engine)


@scenario
def stop_at_any_moment():
    engine, rng = Engine(hash_mb=1, threads=3, book=False), random.Random(0)
    with ThreadPoolExecutor(1) as pool:
        for name in SEARCHES * 6:
            for game in "connect:8x7", "mnk:9x9:5":
                call = pool.submit(getattr(engine, name), Board(game), time=100)
                while not call.done():
                    time.sleep(rng.random() / 100)
                    engine.stop()
                with suppress(SearchStopped):
                    call.result()
    assert solves_right(engine)


@scenario
def a_fork_after_use_and_during_it():
    if not hasattr(os, "fork"):
        print("this system has no fork")
        sys.exit(SKIPPED)
    used, busy, started = Engine(threads=2), Engine(threads=2), threading.Event()
    with pytest.raises(SearchStopped):
        used.solve(Board("connect:8x7"), time=0.05)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(busy.solve, Board("connect:8x7"), progress=lambda report: started.set())
        started.wait()
        if not (child := os.fork()):
            right = False
            try:
                with suppress(SearchStopped):
                    used.solve(Board("connect:8x7"), time=0.05)
                with pytest.raises(EngineBusyError):
                    busy.solve(Board())
                right = solves_right(used)
            finally:
                os._exit(not right)
        busy.stop()
    assert os.waitpid(child, 0)[1] == 0
    assert solves_right(used)


@scenario
def a_table_beyond_the_machines_memory():
    memory_mb = psutil.virtual_memory().total >> 20
    for backend in inarow, reference:
        with pytest.raises(OptionError, match="hash_mb"):
            backend.Engine(hash_mb=memory_mb + 1)


@scenario
def a_table_and_threads_that_the_system_refuses():
    if sys.platform != "linux" or UNDER_ASAN:
        print("the limit on memory is Linux's, and AddressSanitizer cannot work within one")
        sys.exit(SKIPPED)
    import resource

    large, crowded = Engine(hash_mb=512), Engine(hash_mb=1, threads=256)
    assert solves_right(Engine(hash_mb=1))
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (100 << 20), limits[1]))
    for name in SEARCHES:
        board = Board("gomoku", "h8a1i8a15h9o1") if name == "forced_win" else Board("connect:8x7")
        with pytest.raises(OptionError, match="lower hash_mb"):
            getattr(large, name)(board, time=5)  # Enough for `play` to reach its solver on a busy machine.
        large.clear()
    with pytest.raises(SearchStopped):
        crowded.solve(Board("connect:8x7"), time=0.05)
    resource.setrlimit(resource.RLIMIT_AS, limits)
    assert solves_right(large)


def search_deeply(stack_mb, *allowed):
    threading.stack_size(stack_mb * (8 if UNDER_ASAN else 1) << 20)  # AddressSanitizer pads every frame.
    with ThreadPoolExecutor(1) as pool:
        for game in "connect:20x20:20", "connect:20x20:9", "mnk:20x20:20", "mnk:20x20:7":
            for name in SEARCHES:
                options = {"weak": True} if name == "solve" else {}
                with suppress(SearchStopped, *allowed):
                    pool.submit(getattr(Engine(threads=2), name), Board(game), time=0.05, **options).result()


@scenario
def the_deepest_searches_on_the_stack_that_the_manual_asks_for():
    search_deeply(8)


@scenario
def the_deepest_searches_on_a_small_stack():
    search_deeply(4, RecursionError)  # Whether a search gets that deep in its time depends on the machine.


@scenario
def leaving_while_searches_run():
    started = threading.Semaphore(0)
    for game in "connect:8x7", "mnk:9x9:5":
        options = {"board": Board(game), "progress": lambda report: started.release()}
        threading.Thread(target=Engine(threads=2).solve, kwargs=options, daemon=True).start()
        started.acquire()


@scenario
def a_prover_outlives_the_cache_of_weights():
    from inarow.native.play.weights import shipped_weights

    engine = Engine(book=False)
    assert engine.solve(Board("gomoku", "h8a1i8a15h9o1"), weak=True).score == 1
    shipped_weights.cache_clear()  # as Python's exit does
    assert engine.solve(Board("gomoku", "h8a1i9a15g9o1"), weak=True).score == 1


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_process_survives(name, tmp_path):
    done = subprocess.run(
        [sys.executable, __file__, name], capture_output=True, text=True, timeout=300, cwd=tmp_path
    )
    if done.returncode == SKIPPED:
        pytest.skip(done.stdout.strip())
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    faulthandler.enable()
    SCENARIOS[sys.argv[1]]()
