"""Training a bot, held to its targets on two cores: `ci/dev pytest -s benchmarks/test_learn.py`."""

import json
from time import perf_counter, process_time
from timeit import repeat

import numpy as np
import pytest

from benchmarks.test_bulk import report
from inarow import WIN, Board, Engine, batch, learn


def timed(function):
    """The seconds on the clock, the seconds of CPU, and the result."""
    start, used = perf_counter(), process_time()
    result = function()
    return perf_counter() - start, process_time() - used, result


def test_a_hundred_thousand_positions_and_their_targets(benchmark):
    def run():
        sampled = timed(lambda: learn.sample("connect4", 100_000, plies=range(42)))
        return sampled, timed(lambda: learn.targets("connect4", sampled[2]))

    (sampling, sampling_cpu, cells), (solving, solving_cpu, (policy, _)) = benchmark.pedantic(run, rounds=1)
    plies = np.count_nonzero(cells, axis=(1, 2))
    wins = batch.search("connect4", cells, depth=1) == WIN - 1
    report(
        benchmark,
        seconds=sampling + solving,
        sample_seconds=sampling,
        targets_seconds=solving,
        cpu_seconds=sampling_cpu + solving_cpu,
        share_with_a_win_in_one=wins.mean(),
    )
    assert np.allclose(policy.sum(axis=1), 1)
    assert np.ptp(np.bincount(plies)[6:41]) <= 1
    assert sampling + solving < 60


def test_batch_play_beside_a_loop(benchmark):
    cells = np.tile(learn.sample("connect4", 5_000, plies=range(42)), (20, 1, 1))
    boards, engine = [Board.from_array("connect4", each) for each in cells[:5_000]], Engine()
    loop, loop_cpu, _ = timed(lambda: [engine.play(board, level=3, seed=0) for board in boards])
    ours, cpu, _ = benchmark.pedantic(
        timed, [lambda: batch.play("connect4", cells, level=3, seed=0)], rounds=1
    )
    report(
        benchmark,
        moves_a_second=len(cells) / ours,
        loop_moves_a_second=len(boards) / loop,
        moves_a_cpu_second=len(cells) / cpu,
        loop_moves_a_cpu_second=len(boards) / loop_cpu,
    )
    assert len(cells) / ours > 21_000


def test_grade_beside_a_count_of_published_scores(benchmark, outside_data):
    rows = [json.loads(line) for line in (outside_data / "boards/refmoves.jsonl").read_text().splitlines()]
    cells, scores = (np.array([row[name] for row in rows]) for name in ("board", "move score"))
    moves = batch.play("connect4", cells, level=2, seed=0)
    grade = benchmark.pedantic(learn.grade, ["connect4", cells, moves], rounds=1)
    best, chosen = scores.max(axis=1), scores[np.arange(len(moves)), moves]
    counted = np.mean(np.sign(chosen) < np.sign(best)), np.mean(chosen == best)
    report(benchmark, mistake_rate=grade.mistake_rate, counted_mistakes=counted[0])
    report(benchmark, perfect_rate=grade.perfect_rate, counted_perfect=counted[1])
    assert (grade.mistake_rate, grade.perfect_rate) == counted


@pytest.mark.parametrize("form", ["int8", "int64", "float32", "list"])
def test_from_array(benchmark, form):
    cells = Board("connect4", "44444433333366661177").to_array()
    cells = cells.ravel().tolist() if form == "list" else cells.astype(form)
    times = benchmark.pedantic(
        repeat, [lambda: Board.from_array("connect4", cells)], {"timer": process_time, "number": 2_000}
    )
    report(benchmark, microseconds=min(times) / 2_000 * 1e6)
    assert min(times) / 2_000 < 3e-6
