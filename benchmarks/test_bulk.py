"""Batches and `inarow label`: `ci/dev pytest -s benchmarks/test_bulk.py`."""

import statistics
import subprocess
import sys
from time import perf_counter

import numpy as np
import pytest

from inarow import batch
from tests.pipes import INAROW

MILLION = 1_000_000


def timed(function):
    start = perf_counter()
    result = function()
    return perf_counter() - start, result


def report(benchmark, **figures):
    benchmark.extra_info.update(figures)
    print("", *(f"{name}: {value:,.3f}" for name, value in figures.items()), sep="\n")


def has_four(stones):
    pairs = [(stones & stones >> np.uint64(step), np.uint64(2 * step)) for step in (1, 6, 7, 8)]
    return np.any([pair & pair >> step for pair, step in pairs], axis=0)


def random_games(count, plies, rng):
    """Random games without a line, in which no move leaves a win in one: their moves, and their cells."""
    moves, heights = np.zeros((count, plies), np.int8), np.zeros((count, 7), np.uint64)
    stones, cells = np.zeros((2, count), np.uint64), np.zeros((count, 6, 7), np.int8)
    floors = 7 * np.arange(7, dtype=np.uint64)
    for ply in range(plies):
        drops = np.where(heights < 6, np.uint64(1) << (floors + heights), np.uint64(0))
        theirs = stones[1 - ply % 2, :, None]
        urgent = has_four(theirs | drops)
        safe = (drops > 0) & (urgent.sum(axis=1, keepdims=True) == urgent)
        safe &= ~(has_four(theirs | drops << np.uint64(1)) & (heights < 5))
        kept = np.flatnonzero(safe.any(axis=1))
        move = (safe * rng.uniform(1, 2, safe.shape)).argmax(axis=1)[kept]
        moves, heights, stones, cells = moves[kept], heights[kept], stones[:, kept], cells[kept]
        rows = np.arange(len(kept))
        stones[ply % 2] |= drops[kept, move]
        cells[rows, 5 - heights[rows, move].astype(int), move] = 1 + ply % 2
        moves[:, ply] = move
        heights[rows, move] += np.uint64(1)
    return moves, cells


@pytest.fixture(scope="module")
def late():
    """A million boards with 29 to 36 stones, on which the side to move cannot win at once."""
    rng, parts = np.random.default_rng(0), []
    while sum(len(cells) for _, cells in parts) < MILLION:
        parts.append(random_games(50_000, 29 + len(parts) % 8, rng))
    moves = [game for games, _ in parts for game in games.tolist()]
    return moves[:MILLION], np.concatenate([cells for _, cells in parts])[:MILLION]


def test_a_million_boards_beside_a_loop_over_bitbully(benchmark, late):
    bitbully = pytest.importorskip("bitbully")
    (moves, cells), solver = late, bitbully.BitBully(opening_book=None)
    theirs, expected = timed(lambda: [solver.mtdf(bitbully.Board(game)) for game in moves])
    ours, scores = benchmark.pedantic(timed, [lambda: batch.solve("connect4", cells)], rounds=1)
    assert scores.tolist() == expected
    report(
        benchmark,
        boards_a_second=MILLION / ours,
        bitbully_boards_a_second=MILLION / theirs,
        ratio=theirs / ours,
    )


@pytest.mark.parametrize("stage", ["late", "middle"])
def test_two_threads_beside_one(benchmark, late, stage):
    boards = late[1] if stage == "late" else random_games(4_000, 18, np.random.default_rng(1))[1]

    def rounds():
        runs = [
            [timed(lambda n=n: batch.solve("connect4", boards, threads=n)) for n in (1, 2)] for _ in range(5)
        ]
        assert all(np.array_equal(one[1], two[1]) for one, two in runs)
        return statistics.median(one[0] / two[0] for one, two in runs)

    report(benchmark, speedup=benchmark.pedantic(rounds, rounds=1))


@pytest.mark.parametrize("rows", [MILLION // 10, MILLION])
def test_label(benchmark, late, tmp_path, rows):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    games = late[0][:: MILLION // rows]
    source.write_text(
        "id,moves\n" + "".join(f"{n},{''.join(map(str, game))}\n" for n, game in enumerate(games))
    )
    # A child's peak memory starts from its parent's, so a small process in between does the measuring.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *INAROW, "label", source, "-o", output, "--base", "0"]
    seconds, peak = benchmark.pedantic(timed, [lambda: subprocess.check_output(command)], rounds=1)
    assert output.read_text().count("\n") == rows + 1
    report(benchmark, seconds=seconds, peak_megabytes=int(peak) / 1024)
