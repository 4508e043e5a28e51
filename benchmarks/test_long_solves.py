"""What a resume file costs, and what a kill loses. Run with `pytest -s`.

Nodes and CPU time are compared. On a busy machine the time between saves is stretched by the load, so that
as much work lies between them as on an idle one.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from time import process_time

import pytest

from inarow import Board, Engine
from inarow._proofs import solve

SOLVES = [
    ("connect:8x5", "", False),
    ("mnk:8x8:5", "", True),
]


def timed(board, weak, **options):
    start = process_time()
    found = Engine(book=False).solve(board, weak=weak, **options)
    return found, process_time() - start


def stretch(monkeypatch, load):
    monkeypatch.setattr(solve, "PERIOD_SECONDS", solve.PERIOD_SECONDS * load)


@pytest.mark.parametrize(("game", "moves", "weak"), SOLVES)
def test_resume(tmp_path, monkeypatch, game, moves, weak):
    board, path, killed, at_kill = Board(game, moves), tmp_path / "whole", tmp_path / "killed", []
    plain, plain_seconds = timed(board, weak)
    stretch(monkeypatch, plain.stats.seconds / plain_seconds)

    def kill_halfway(progress):
        # The file as it stands is what a kill would leave.
        if not at_kill and progress.stats.nodes >= plain.stats.nodes / 2:
            at_kill.append(progress.stats.nodes)
            shutil.copy(path, killed)

    whole, seconds = timed(board, weak, resume=path, progress=kill_halfway)
    rest, _ = timed(board, weak, resume=killed)
    lost = (at_kill[0] + rest.stats.nodes) / plain.stats.nodes - 1
    print(f"\n{game} {moves or 'start'}: {plain.stats.nodes:,} nodes in {plain_seconds:.1f} s")
    print(f"  resume file: {path.stat().st_size / 1e6:.1f} MB")
    print(f"  times the nodes: {whole.stats.nodes / plain.stats.nodes:.2f}")
    print(f"  times the CPU: {seconds / plain_seconds:.2f}")
    print(f"  lost to a kill: {lost:.1%}, or {lost * plain_seconds:.2f} s")
    assert plain.score == whole.score == rest.score
    assert seconds <= 1.3 * plain_seconds
    assert lost <= 0.02 or lost * plain_seconds <= 2


@pytest.mark.parametrize(("game", "moves", "weak"), SOLVES)
def test_split(monkeypatch, game, moves, weak):
    board = Board(game, moves)
    plain, plain_seconds = timed(board, weak)
    stretch(monkeypatch, plain.stats.seconds / plain_seconds)
    with ThreadPoolExecutor(2) as executor:
        split, _ = timed(board, weak, executor=executor)
    print(f"\n{game} {moves or 'start'}: {split.stats.nodes / plain.stats.nodes:.2f} times the nodes")
    assert split.score == plain.score
