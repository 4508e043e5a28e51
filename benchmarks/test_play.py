"""The trials of `inarow bench play`, held to their targets: `ci/dev pytest -s benchmarks/test_play.py`.

They run against the clock, so they want a quiet machine.
"""

import json

import pytest

from inarow import Board
from inarow.bench import play


def hold_to_targets(benchmark, trial):
    results = benchmark.pedantic(lambda: list(trial()), rounds=1)

    print("", *map(play.describe, results), sep="\n")
    benchmark.extra_info.update({result.subject: result.share for result in results})
    if all(result.share is None for result in results):
        pytest.skip(results[0].detail)
    assert [play.describe(result) for result in results if result.met is False] == []


@pytest.mark.parametrize("name", ["first", "accuracy", "mcts", "negamax", "levels", "clock"])
def test_trial(benchmark, name):
    hold_to_targets(benchmark, getattr(play.Trials(), name))


def test_accuracy_on_published_positions(benchmark, outside_data):
    cases = []
    for line in (outside_data / "boards" / "refmoves.jsonl").read_text().splitlines():
        record = json.loads(line)
        board = Board.from_array("connect4", record["board"])
        cases.append((board, {move: record["move score"][move] for move in board.legal_moves()}))
    hold_to_targets(benchmark, lambda: play.Trials().accuracy(cases))
