"""Depth-limited search, and each idea in it: `ci/dev pytest benchmarks/test_search.py`."""

import math
from dataclasses import asdict

import pytest

from inarow import Board, Engine
from inarow.bench import search
from inarow.bench.search_peers import EasyAI, OpenSpiel
from inarow.bench.searchers import IDEAS, Backend, Ideas


def time_search(benchmark, contender, game, depth):
    board = Board(game)
    benchmark.group = f"{game}, depth {depth}"

    found = benchmark.pedantic(
        lambda run: run(), setup=lambda: ([contender.prepare(board, depth, math.inf)], {}), rounds=5
    )

    assert found.value == Engine().search(board, depth=depth).value
    benchmark.extra_info.update(
        asdict(found.stats),
        branching_factor=search.branching_factor(found.stats.nodes, depth),
        best_case_leaves=search.knuth_moore(board.game.move_count, depth),
    )
    return found.stats


@pytest.mark.parametrize(("game", "depth"), [("connect4", 8), ("tictactoe", 9), ("gomoku", 2)])
class TestSearch:
    @pytest.mark.parametrize("backend", ["native", "reference"])
    def test_backend(self, benchmark, backend, game, depth):
        time_search(benchmark, Backend(backend), game, depth)

    @pytest.mark.parametrize(("module", "peer"), [("easyAI", EasyAI), ("pyspiel", OpenSpiel)])
    def test_peer(self, benchmark, module, peer, game, depth):
        pytest.importorskip(module)
        time_search(benchmark, peer(), game, depth)

    @pytest.mark.parametrize("idea", IDEAS)
    def test_pruning(self, benchmark, idea, game, depth):
        time_search(benchmark, Ideas(idea, Board(game).game), game, depth)


@pytest.mark.parametrize(("game", "depth"), [("connect4", 10), ("connect4", 18), ("gomoku", 6)])
def test_deep_search(benchmark, game, depth):
    stats = time_search(benchmark, Backend("native"), game, depth)
    assert stats.leaves <= benchmark.extra_info["best_case_leaves"]
