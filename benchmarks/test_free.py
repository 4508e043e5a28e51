"""Free placement, from an empty table and without a book: `ci/dev pytest benchmarks/test_free.py`."""

import pytest

from inarow import Board, Engine, SearchStopped
from inarow.native.core.control import SearchControl
from inarow.native.solve.driver import Driver
from tests.native.solve.free.kernels import TECHNIQUES, make

CAP_SECONDS = 60
EMPTY_BOARDS = {"5x5:4": 0, "6x6:5": 0, "6x5:4": 1, "7x7:5": 0}
# Moves, and the plies that the game has left.
SHORT_WINS = {"h8 a1 i8 a15 j9 o1 j10 o15": 5, "h8 a1 i9 o1 g9 a15": 9, "h8 a1 i8 a3 h9 a15": 11}
# Each technique's worth is counted on these: the game, the moves, and whether the solve is weak.
TRIALS = {
    "5x5": ("mnk:5x5:4", "", True),
    "6x5-strong": ("mnk:6x5:4", "", False),
    "7x4": ("mnk:7x4:4", "", True),
    "7x7": ("mnk:7x7:5", "", True),
    "gomoku": ("gomoku", "h8 a1 i9 o1 g9 a15", True),
    "gomoku-crowded": ("gomoku", "g8 j11 h9 j5 e7 h5 k6 f6 e8 e9 h8 j9 g11 k9 i10", True),
}


def measure(benchmark, board, weak, rounds=5):
    engine = Engine(book=False)
    solution = benchmark.pedantic(
        lambda: engine.solve(board, weak=weak, time=CAP_SECONDS), setup=engine.clear, rounds=rounds
    )
    benchmark.extra_info["nodes"] = solution.stats.nodes
    return solution


@pytest.mark.parametrize("size", EMPTY_BOARDS)
@pytest.mark.parametrize("weak", [True, False], ids=["weak", "strong"])
def test_empty_board(benchmark, size, weak):
    assert min(measure(benchmark, Board(f"mnk:{size}"), weak).score, 1) == EMPTY_BOARDS[size]


@pytest.mark.parametrize("game", ["gomoku", "mnk:20x20:5"])
@pytest.mark.parametrize(("moves", "plies"), SHORT_WINS.items(), ids=map(str, SHORT_WINS.values()))
def test_short_win(benchmark, game, moves, plies):
    assert measure(benchmark, Board(game, moves), weak=False).plies == plies


@pytest.mark.parametrize("trial", TRIALS)
@pytest.mark.parametrize("without", ["nothing", *TECHNIQUES])
def test_worth(benchmark, trial, without):
    """Records the nodes that a solve takes without one technique, or had taken when 5 seconds ran out."""
    game, moves, weak = TRIALS[trial]
    board = Board(game, moves)
    expected = Engine(book=False).solve(board, weak=weak).score
    driver = Driver(SearchControl(), lambda game: make(game, 64 << 20, [without]))

    def solve():
        try:
            solution = driver.solve(board, weak, 5, None)
        except SearchStopped as stop:
            return stop.lower, stop.upper, stop.stats.nodes
        return solution.score, solution.score, solution.stats.nodes

    lower, upper, nodes = benchmark.pedantic(solve, rounds=1)
    assert lower <= expected <= upper
    benchmark.extra_info.update(nodes=nodes, solved=lower == upper)
