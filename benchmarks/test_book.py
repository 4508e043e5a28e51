"""The book, as inarow and BitBully are installed: `ci/dev pytest -s benchmarks/test_book.py`."""

import random
import subprocess
import sys
from time import perf_counter

import numpy as np
import pytest

from inarow import Board, Engine, Game
from inarow.arena.openings import quiet_positions

GAMES, PLIES = 20, 21


def test_analyse_at_each_ply_beside_bitbully(benchmark):
    """Games between two players of level 4, from seeded openings. Both keep their tables, and take turns."""
    bitbully = pytest.importorskip("bitbully")
    player, engine, solver = Engine(), Engine(), bitbully.BitBully()
    seconds = [[] for _ in range(PLIES)]

    def timed(function, board):
        start = perf_counter()
        scores = function(board)
        return perf_counter() - start, scores

    def analyse_games():
        for seed, opening in enumerate(quiet_positions(Game(), range(2, 6), GAMES, random.Random(0))):
            board = Board()
            while not board.is_over and board.ply < PLIES:
                calls = [(engine.analyse, board), (solver.score_all_moves, bitbully.Board(list(board.moves)))]
                order = (-1) ** seed  # The first to go meets colder caches.
                (ours, scores), (theirs, expected) = [timed(*call) for call in calls[::order]][::order]
                assert scores == dict(expected), board
                seconds[board.ply].append((ours, theirs))
                opened = board.ply >= opening.ply
                board.push(player.play(board, level=4, seed=seed) if opened else opening.moves[board.ply])

    engine.analyse(Board())
    benchmark.pedantic(analyse_games, rounds=1)
    print("\nply, then in ms: our mean and worst, and BitBully's")
    for ply, times in enumerate(seconds):
        figures = 1e3 * np.array([np.mean(times, axis=0), np.max(times, axis=0)]).T.ravel()
        benchmark.extra_info[ply] = figures.tolist()
        print(f"{ply:3}", *(f"{figure:10.3f}" for figure in figures))


def test_the_first_look_up(benchmark):
    code = """if True:
        from time import perf_counter
        def megabytes():
            return int(open("/proc/self/statm").read().split()[1]) / 256
        start = perf_counter()
        import inarow
        imported, board, before = perf_counter(), inarow.Board("connect4", "4453"), megabytes()
        engine, asked = inarow.Engine(), perf_counter()
        engine.analyse(board)
        print(1e3 * (imported - start), 1e3 * (perf_counter() - asked), megabytes() - before)
    """
    runs = benchmark.pedantic(
        lambda: [subprocess.check_output([sys.executable, "-c", code]).split() for _ in range(9)], rounds=1
    )
    print(
        "\nimport {:.0f} ms, first look-up {:.1f} ms, {:.1f} MB".format(
            *np.median(np.array(runs, float), axis=0)
        )
    )
