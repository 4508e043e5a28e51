"""Published scores and threads, through the public engine."""

import os
import random

import pytest

from inarow import Board, Engine, Game
from inarow.arena.openings import quiet_positions
from inarow.native.core.kernels import instruction_sets

FULL = bool(os.environ.get("INAROW_FULL_TESTS"))
# The plies of perfect play from the empty board: Tromp's and Steininger's results. A draw fills the board.
EMPTY_BOARDS = {
    "4x4": None,
    "5x4": None,
    "4x5": None,
    "5x5": None,
    "6x4": 24,
    "7x4": None,
    "6x5": None,
    "4x6": None,
}
LARGE_EMPTY_BOARDS = {
    "5x6": None,
    "7x5": None,
    "8x4": 32,
    "9x4": 36,
    "6x6": 36,
    "6x7": 41,
    "7x6": 41,
    "8x5": 39,
}
# A file, its game, and how many of its lines a quick run takes.
SETS = [
    *((f"connect4/{name}", "connect4", 500) for name in ("end-easy", "middle-easy", "begin-easy")),
    ("connect4/middle-medium", "connect4", 100),
    ("connect4/begin-medium", "connect4", 10),
    ("connect4/begin-hard", "connect4", 1),
    *(
        (f"sizes/connect_{size}", "connect:" + size.replace("_k", ":"), 200)
        for size in ("5x4_k3", "6x7_k4", "8x7_k4", "8x8_k4", "7x9_k5", "12x10_k5")
    ),
    *(
        (f"sizes/zero-based_connect_{size}_k4_{stage}", f"connect:{size}", 10 if "L2" in stage else 100)
        for size in ("9x5", "10x6")
        for stage in ("endgame_L1", "midgame_L1", "midgame_L2", "opening_L1")
    ),
]


@pytest.fixture(params=instruction_sets())
def kernel(request, monkeypatch):
    monkeypatch.setenv("INAROW_KERNEL", request.param)


@pytest.mark.usefixtures("kernel")
@pytest.mark.parametrize(("name", "game", "quick"), SETS, ids=[name for name, *_ in SETS])
def test_published_scores(outside_data, name, game, quick):
    engine, base = Engine(hash_mb=1024 if FULL else 16, book=False), 0 if "zero-based" in name else 1
    lines = (outside_data / f"{name}.txt").read_text().splitlines()[: None if FULL else quick]
    assert lines
    for moves, score in map(str.split, lines):
        assert engine.solve(Board(game, moves, base=base)).score == int(score), moves


@pytest.mark.parametrize(
    ("size", "plies"), (EMPTY_BOARDS | LARGE_EMPTY_BOARDS if FULL else EMPTY_BOARDS).items()
)
def test_empty_boards(size, plies):
    board = Board(f"connect:{size}")
    solution = Engine(hash_mb=1024 if FULL else 16, book=False).solve(board)
    assert (solution.plies if solution.score else None) == plies


@pytest.mark.usefixtures("kernel")
def test_move_scores_with_a_tiny_table():
    scores = Engine(hash_mb=0.05, book=False).analyse(Board("connect4", "45461667"))
    assert max(scores.values()) == 11
    assert scores == Engine(book=False).analyse(Board("connect4", "45461667"))


@pytest.mark.parametrize(("threads", "hash_mb"), [(2, 16), (7, 0.1)])
@pytest.mark.parametrize(("game", "plies"), [("connect:7x5", 2), ("connect4", 12), ("connect:10x6", 27)])
def test_threads_agree_with_one(game, plies, threads, hash_mb):
    alone, team = Engine(book=False), Engine(hash_mb, threads, book=False)
    boards = quiet_positions(Game.parse(game), range(plies, plies + 2), 8, random.Random(2))
    most_nodes = 0
    for board in boards:
        found = team.solve(board)
        most_nodes = max(most_nodes, found.stats.nodes)
        assert found.score == alone.solve(board).score, board
        board.push(found.move)
        assert found.score == -alone.solve(board).score, board
    assert most_nodes > 100_000  # Easy positions start no threads.
