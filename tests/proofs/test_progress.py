"""The share done, and the bounds of a solve that stops."""

import csv
import json

import pytest

from inarow import Board, Engine, Progress, ProofProgress, Stats
from inarow._proofs import share
from inarow._proofs.prover import after
from inarow._proofs.share import Estimator
from inarow.cli._status import Status
from tests.pipes import run
from tests.proofs.positions import KERNELS

ENDLESS = ["start", "--game", "connect:9x9", "--hash", "1", "--weak"]


def estimate(failed):
    board = Board("connect4", "1")
    keys = {after(board, moves).canonical_key for moves in failed}
    estimator = Estimator(board, lambda at, _: at.canonical_key in keys, Board.legal_moves)
    return estimator.report(Progress(-1, 1, Stats(1, 100.0)), 0)


def test_the_share_grows_with_the_moves_that_have_failed():
    assert (estimate([]).share, estimate([]).seconds_left) == (None, None)
    reports = [estimate([[move] for move in range(count)]) for count in range(1, 7)]
    shares = [report.share for report in reports]
    assert shares == sorted(set(shares))
    assert 0 < shares[0] < 0.5 < shares[-1] < 1
    assert all(100 / (100 + each.seconds_left) == pytest.approx(each.share) for each in reports)


def test_a_node_whose_move_is_being_proven_is_as_far_as_that_proof():
    assert estimate([[3, reply] for reply in range(6)]).share > 0.9


@pytest.mark.parametrize(("game", "moves"), [KERNELS[0], *KERNELS[2:]])
def test_the_estimates_can_read_each_solvers_table(game, moves):
    board, engine = Board(game, moves), Engine(book=False)
    score = engine.solve(board, weak=True).score
    table = engine._with_prover(board, 60, lambda prover: prover.saved_table())
    # The root is not above its score, so every move failed. Not all moves are costly.
    assert any(table.has_answered(after(board, [move]), -1 - score) for move in board.legal_moves()) or any(
        table.has_answered(after(board, [move, reply]), score - 1)
        for move in board.legal_moves()
        for reply in after(board, [move]).legal_moves()
    )
    assert not table.has_answered(board, score)


def test_a_plain_solve_reports_its_step(monkeypatch):
    monkeypatch.setattr(share, "SURVEY_SECONDS", 0)

    def progress(report):
        raise InterruptedError(report)

    with pytest.raises(InterruptedError) as stop:
        Engine(1).solve(Board("connect:9x9"), weak=True, progress=progress)
    assert stop.value.args[0].guess == 0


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
