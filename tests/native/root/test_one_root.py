"""`play`, `rank` and `batch.play` are one search, which repeats under a node limit."""

import gc
import random
import weakref

import pytest

from inarow import Board, Engine, Game, batch
from inarow.arena.openings import quiet_positions
from inarow.native.core.kernels import instruction_sets

GAMES = ["connect:9x7", "connect:11x8", "gomoku", "renju", "mnk:12x12:6", "mnk:10x10:6:standard"]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("nodes", [200, 5000])
def test_where_nothing_is_proven_all_three_give_one_move(game, nodes):
    boards = quiet_positions(Game.parse(game), range(2, 7), 8, random.Random(nodes))
    engine, compared = Engine(), 0
    for board, move in zip(boards, batch.play(game, boards, nodes=nodes), strict=True):
        assert engine.play(board, time=None, nodes=nodes) == move
        reports = []
        [best] = engine.rank(board, time=None, nodes=nodes, top=1, progress=reports.append)
        if all(each.lower < 0 < each.upper for [each] in reports):
            compared += 1
            assert best.move == move, board
    assert compared >= 4


@pytest.mark.parametrize(
    ("game", "moves"),
    [("gomoku", "c3d5f4e6"), ("connect:9x7", "5546"), ("connect4", "44443"), ("mnk:6x5:4", "a1")],
)
def test_a_node_limit_repeats_whatever_the_kernel_the_threads_and_earlier_calls(monkeypatch, game, moves):
    board, rankings = Board(game, moves), []
    for kernel in instruction_sets():
        monkeypatch.setenv("INAROW_KERNEL", kernel)
        engine = Engine(threads=1 + len(rankings), book=False)
        for _ in range(2):
            rankings.append(engine.rank(board, time=None, nodes=150_000, top=3))
            engine.rank(board, time=0.01)
    assert rankings[1:] == rankings[:-1]


def test_a_proof_is_reported_before_the_search_goes_on():
    board, reports = Board("connect4", "4444443333"), []
    last = Engine(book=False).rank(board, time=None, progress=reports.append)
    proven = [sum(each.expected in (0, 1) or each.score == 0 for each in ranked) for ranked in reports]
    assert proven == sorted(proven)
    assert proven[-1] == len(last)
    assert any(0 < count < len(last) for count in proven)


def test_a_dropped_engine_goes_without_the_cycle_collector(backend):
    engine = backend.Engine(1, threads=2)
    for board in Board("mnk:7x7:5", "d4c3"), Board("connect4", "4455"):
        engine.play(board, time=0.03, progress=bool)
        engine.play(board, level=2)
        engine.rank(board, nodes=10, top=1, progress=bool)
        engine.search(board, depth=1, progress=bool)
    engine.solve(board, progress=bool)
    held = [engine._resources, engine._resources.solvers] if backend.Engine is Engine else [engine._solver]
    references = [*map(weakref.ref, [engine, *held])]
    gc.disable()
    try:
        del engine, held
        assert [reference() for reference in references] == [None] * len(references)
    finally:
        gc.enable()
