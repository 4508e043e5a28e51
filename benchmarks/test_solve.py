"""Exact solves of the seeded sets from an empty table: `ci/dev pytest -s benchmarks/test_solve.py`."""

from contextlib import suppress

import numpy as np
import pytest

from inarow import Board, Engine, Game, SearchStopped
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


def compare(benchmark, engines, boards, rounds=5, weak=False):
    """Prints each engine's median time and nodes over the first's. They take turns, from empty tables."""

    def run(engine):
        with suppress(SearchStopped):
            engine.solve(boards[0], time=0)  # Maps the table, so that `clear` brings it into memory.
        engine.clear()
        found = [engine.solve(board, weak=weak) for board in boards]
        assert scores.setdefault(0, [each.score for each in found]) == [each.score for each in found]
        return sum(each.stats.seconds for each in found), sum(each.stats.nodes for each in found)

    scores = {}
    costs = np.array(
        benchmark.pedantic(lambda: [[*map(run, engines.values())] for _ in range(rounds)], rounds=1)
    )
    print(f"\n{next(iter(engines))}: {np.median(costs[:, 0, 0]):.3f} s")
    for name, (time, nodes) in zip(engines, np.median(costs / costs[:, :1], axis=0), strict=True):
        benchmark.extra_info[name] = time
        print(f"{name}: time x {time:.2f}, nodes x {nodes:.2f}")


@pytest.mark.parametrize("name", ["end", "middle", "hard", "empty"])
def test_threads(benchmark, name):
    hard = [Board("connect4", moves) for moves in ("4444", "4453", "4526", "3563")]
    boards = (
        hard if name == "hard" else [position.board for position in solve_sets.load(name, Game()).positions]
    )
    compare(benchmark, {f"{threads} threads": Engine(64, threads, False) for threads in (1, 2, 4)}, boards)


@pytest.mark.parametrize("size", ["8x5:5", "7x7:5", "9x5", "10x4", "7x7", "8x6"])
def test_threads_on_large_boards(benchmark, size):
    """With fewer than 16 cores, the nodes of 16 threads still show how much work they repeat."""
    engines = {f"{threads} threads": Engine(256, threads, False) for threads in (1, 2, 16)}
    compare(benchmark, engines, [Board(f"connect:{size}")], weak=True)


def test_table_sizes(benchmark):
    engines = {f"{size} MB": Engine(size, book=False) for size in (64, 1024, 8, 1)}
    compare(benchmark, engines, [Board()], rounds=1)


def test_nodes_a_second_on_other_boards(benchmark):
    """Each empty board for a quarter of a second, in turns."""
    narrow = "6x7", "8x7", "9x5", "8x7:5"
    wide = "13x4", "10x6", "9x7", "9x9", "12x8:5", "12x10", "12x10:5", "20x20:5"
    games = ["connect4", *(f"connect:{size}" for size in narrow + wide)]
    engine = Engine(book=False)

    def rate(game):
        with pytest.raises(SearchStopped):
            engine.solve(Board(game), time=0)
        engine.clear()
        with pytest.raises(SearchStopped) as stop:
            engine.solve(Board(game), time=0.25)
        return stop.value.stats.nodes_per_second

    rates = np.array(benchmark.pedantic(lambda: [[*map(rate, games)] for _ in range(3)], rounds=1))
    benchmark.extra_info.update(
        zip(games, np.median(rates / rates[:, :1], axis=0).round(2).tolist(), strict=True)
    )
    print(f"\n{np.median(rates[:, 0]):,.0f} nodes a second on connect4", benchmark.extra_info)
