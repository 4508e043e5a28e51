"""The share done, and the bounds of a solve that stops."""

import csv
import json

import pytest

from inarow import Board, Engine, Progress, ProofProgress, Stats
from inarow._proofs.prover import Bounds, with_prover
from inarow._proofs.share import Estimator
from inarow._proofs.tree import Query, Tree
from inarow.cli._status import Status
from tests.pipes import run
from tests.proofs.positions import KERNELS

ENDLESS = ["start", "--game", "connect:9x9", "--hash", "1", "--weak"]


def estimate(*path):
    return Estimator().report(Progress(-1, 1, Stats(1, 100.0)), 0, path)


def test_the_share_grows_with_the_moves_that_have_failed():
    for report in estimate(), estimate((0, 7), (0, 7)):
        assert (report.share, report.seconds_left) == (None, None)
    reports = [estimate((failed, 7)) for failed in range(1, 7)]
    shares = [report.share for report in reports]
    assert shares == sorted(set(shares))
    assert 0 < shares[0] < 0.5 < shares[-1] < 1
    assert all(100 / (100 + each.seconds_left) == pytest.approx(each.share) for each in reports)


def test_there_is_no_share_once_the_score_is_known():
    report = Estimator().report(Progress(1, 1, Stats(1, 100.0)), 0, [(6, 7)])
    assert (report.share, report.seconds_left) == (None, None)


def test_a_node_whose_move_is_being_proven_is_as_far_as_that_proof():
    assert estimate((0, 7), (6, 7)).share > 0.9


@pytest.mark.parametrize(("game", "moves"), KERNELS)
def test_each_solver_notes_its_path(game, moves):
    board = Board(game, moves)
    if (found := Engine(book=False).solve(board, weak=True)).score > 0:
        board.push(found.move)

    def last_path(prover):
        assert prover.path() == []
        assert prover.ask(board, 0, float("inf")).upper <= 0
        return prover.path()

    # The answer is no, so the search ends after moves have failed.
    path = with_prover(Engine(book=False), board, float("inf"), last_path)
    assert all(0 <= failed < count <= board.game.move_count for failed, count in path)
    assert any(failed for failed, _ in path)


def test_the_path_of_a_split_solve_counts_the_costly_failures():
    tree = Tree(Board("connect4", "1"))
    tree.split((), 0, [3, 2, 4, 1, 5, 0, 6])
    tree.split((4,), -1, list(range(7)))
    tree.node_at((3,)).costly = True
    for move in 3, 2:
        tree.learn((move,), Bounds(0, 20))
    assert Query(tree.root, 0).path() == [(1, 6), (0, 7)]


@pytest.mark.parametrize("game", ["connect:9x9", "gomoku", "renju"])
def test_a_plain_solve_reports_its_step_and_plays_no_moves_to_do_so(monkeypatch, game):
    def progress(report):
        raise InterruptedError(report)

    board = Board(game)
    monkeypatch.setattr(Board, "push", None)
    with pytest.raises(InterruptedError) as stop:
        Engine(1, book=False).solve(board, weak=True, progress=progress)
    assert stop.value.args[0].guess in (-1, 0)


def test_the_line_in_a_log(capsys):
    status = Status()
    status._log_due = 0
    for _ in range(2):
        status.bounds(ProofProgress(-1, 1, Stats(3 * 10**9, 500), 0, 0.41, 720))
    assert (
        capsys.readouterr().err
        == "score -1 to 1, step ~41% done, ~12 min left, 3G nodes in 500 s, 6M nodes/s\n"
    )


@pytest.mark.parametrize("command", ["solve", "analyse"])
@pytest.mark.parametrize("format", ["text", "plain", "json", "csv"])
@pytest.mark.parametrize("cause", ["time", "ctrl-c"])
def test_a_stop_gives_the_bounds(monkeypatch, command, format, cause):
    real = Status.bounds

    def interrupt(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    if cause == "ctrl-c":
        monkeypatch.setattr(Status, "bounds", interrupt)
    result = run(command, *ENDLESS, "--format", format, *["--time", 0.01] * (cause == "time"))
    assert result.exit_code == (1 if cause == "time" else 130)
    if format == "json":
        assert json.loads(result.stdout).items() >= {"score": None, "lower": -1, "upper": 1}.items()
    elif format == "csv":
        (row,) = csv.DictReader(result.stdout.splitlines())
        assert (row["score"], row["lower"], row["upper"]) == ("", "-1", "1")
    elif format == "plain":
        assert (result.stdout, "between -1 and 1" in result.stderr) == ("", True)
    else:
        assert "between -1 and 1" in (
            result.stderr if (command, cause) == ("analyse", "time") else result.stdout
        )
