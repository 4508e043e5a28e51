"""Exact solves of the seeded sets from an empty table: `ci/dev pytest benchmarks/test_solve.py`."""

import pytest

from inarow import Board, Engine, Game
from inarow.bench import solve_sets

CASES = [
    ("connect4", "end"),
    ("connect4", "middle"),
    ("connect4", "begin:10"),
    ("connect:8x7", "end:100"),
    ("connect:10x6", "end:100"),
    ("mnk:5x5:4", "middle:50"),
]


@pytest.mark.parametrize("weak", [False, True], ids=["strong", "weak"])
@pytest.mark.parametrize(("game", "name"), CASES)
def test_solve(benchmark, game, name, weak):
    boards = [position.board for position in solve_sets.load(name, Game.parse(game)).positions]
    engine = Engine(book=False)
    expected = [max(engine.analyse(board, weak=weak).values()) for board in boards]

    solutions = benchmark.pedantic(
        lambda: [engine.solve(board, weak=weak) for board in boards], setup=engine.clear, rounds=5
    )

    assert [solution.score for solution in solutions] == expected
    benchmark.extra_info["nodes"] = sum(solution.stats.nodes for solution in solutions)


@pytest.mark.parametrize("name", ["end", "middle", "begin:10"])
def test_bitbully(benchmark, name):
    bitbully = pytest.importorskip("bitbully")
    boards = [position.board for position in solve_sets.load(name, Game()).positions]
    theirs = [bitbully.Board(list(board.moves)) for board in boards]
    solver = bitbully.BitBully(opening_book=None)

    scores = benchmark.pedantic(
        lambda: [solver.mtdf(board) for board in theirs], setup=solver.reset_transposition_table, rounds=3
    )

    engine = Engine(book=False)
    assert scores == [engine.solve(board).score for board in boards]


def test_the_cost_of_one_call(benchmark):
    engine, board = Engine(book=False), Board("connect4", "121212")
    assert benchmark(engine.solve, board).score == 18
