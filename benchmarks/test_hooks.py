"""A compiled evaluation beside the built-in one: `ci/dev pytest -s benchmarks/test_hooks.py`."""

from time import process_time

import pytest

from inarow import Board, Engine

numba = pytest.importorskip("numba")

ROUNDS = 5


@numba.cfunc("int32(CPointer(uint8), int32, int32, int32)")
def count_stones(cells, width, height, turn):
    total = 0
    for cell in range(width * height):
        if cells[cell]:
            total += 1 if cells[cell] == turn else -1
    return total


@pytest.mark.parametrize(
    ("game", "moves", "depth"), [("connect4", "4453", 16), ("gomoku", "h8i9", 5), ("renju", "h8i9", 4)]
)
def test_counting_stones_runs_at_a_third_of_the_built_in_speed(game, moves, depth):
    """The searches take turns, and each counts with its best rate by CPU time."""
    board, engine = Board(game, moves), Engine()
    rates = dict.fromkeys([None, count_stones], 0.0)
    for _ in range(ROUNDS):
        for evaluate in rates:
            engine.clear()
            start = process_time()
            nodes = engine.search(board, depth=depth, evaluate=evaluate).stats.nodes
            rates[evaluate] = max(rates[evaluate], nodes / (process_time() - start))
    built_in, own = rates.values()
    print(f"\n{game}, depth {depth}: {own / 1e6:.1f}M nodes a second, against {built_in / 1e6:.1f}M built in")
    assert own >= built_in / 3
