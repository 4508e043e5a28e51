"""What differs from one system to the next: the stack of a thread, and which kernels are built."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import inarow

IN_A_SMALL_THREAD = """
import sys, threading
from inarow import Board, Engine, SearchStopped, batch

def work():
    engine, board = Engine(4, int(sys.argv[1]), book=False), Board(*sys.argv[2:4])
    try:
        print(eval(sys.argv[4]))
    except (RecursionError, SearchStopped) as error:
        print(type(error).__name__, error)

threading.stack_size(128 << 10)  # musl's default
(thread := threading.Thread(target=work)).start()
thread.join()
"""


def python(*arguments, **options):
    command = [sys.executable, "-c", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout.strip()


@pytest.mark.parametrize(
    ("game", "moves", "call", "printed"),
    [
        ("connect4", "35333571", "engine.solve(board).score", "-3"),
        ("gomoku", "h8i9h9h7", "engine.play(board, time=0.3) in board.legal_moves()", "True"),
        (
            "renju",
            "h8a1i8a15h9o1",
            "engine.rank(board, time=None, nodes=9000, top=1)[0].expected > 0.9",
            "True",
        ),
        ("gomoku", "h8a1i8a15h9o1", "engine.forced_win(board) is None", "False"),
    ],
)
def test_ordinary_searches_fit_a_small_stack(game, moves, call, printed):
    assert python(IN_A_SMALL_THREAD, 2, game, moves, call) == printed


@pytest.mark.posix("small stacks")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("game", "call"),
    [
        ("connect:20x20:19", "engine.solve(board, weak=True, time=20)"),
        ("mnk:20x20:9:standard", "engine.search(board, depth=300, step=300, time=20)"),
    ],
)
def test_a_search_too_deep_for_the_stack_says_so(game, call, threads):
    assert "RecursionError the thread's stack is too small" in python(
        IN_A_SMALL_THREAD, threads, game, "", call
    )


@pytest.mark.posix("small stacks")
@pytest.mark.parametrize("time", [None, 5])
def test_a_batch_too_deep_for_the_stack_says_so(time):
    call = f"batch.solve(board.game, [board], threads=1, time={time})"
    assert python(IN_A_SMALL_THREAD, 1, "connect:20x20", "10 11", call).startswith("RecursionError")


def test_the_portable_kernels_serve_where_the_others_are_missing(tmp_path):
    skipped = shutil.ignore_patterns("_avx2_*", "__pycache__", "*.book")
    shutil.copytree(
        Path(inarow.__file__).parent, tmp_path / "inarow", ignore=skipped, copy_function=shutil.copy
    )
    code = """
import inarow
engine = inarow.Engine(4, book=False)
print(engine.solve(inarow.Board("connect4", "4455")).score, engine.solve(inarow.Board("tictactoe")).score)
print([engine.play(inarow.Board(game, "a1b2a2c3a3d4a4e5"), time=0) for game in ("gomoku", "renju")])
print(inarow.__file__)
"""
    *answers, origin = python(code, cwd=tmp_path).splitlines()
    assert answers == ["18 0", "[150, 150]"]
    assert Path(origin).parent.samefile(tmp_path / "inarow")
