"""Complete evidence is written for any game, by both backends, and proves the solver's result."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from inarow import Board, Engine, Game, SearchStopped, evidence
from inarow.cli import main
from inarow.errors import OptionError
from inarow.game import RULES
from tests.core.rules.boards import crowded

STORED = Path(__file__).parents[1] / "stored"


def proves(engine, board, path, **options):
    score = engine.solve(board, weak=True, evidence=path, complete=True, **options).score
    report = evidence.check(path)
    found = report.evidence
    assert (report.proven, found.score, found.weak, found.leaves) == (True, score, True, [])
    assert (found.board.game, found.board.cells, found.board.turn) == (board.game, board.cells, board.turn)
    return score


@pytest.mark.parametrize(
    ("game", "moves", "score"),
    [
        ("tictactoe", "", 0),
        ("tictactoe", "b2a2", 1),
        ("tictactoe", "a1b1a2b2a3", -1),
        ("tictactoe", "b2a1c3a3a2c2b1b3c1", 0),
        ("connect:4x4", "", 0),
        ("connect:3x3:2", "2", -1),
        ("connect:5x1:3", "", 0),
        ("mnk:4x3:3:standard", "", 1),
    ],
)
def test_both_backends(backend, tmp_path, game, moves, score):
    assert proves(backend.Engine(1), backend.Board(game, moves), tmp_path / "proof.txt") == score


@pytest.mark.parametrize(
    ("game", "moves", "score"),
    [
        ("connect:6x4", "", -1),
        ("connect:6x5:5", "", 0),
        ("connect4", "44444433", 1),
        ("mnk:7x7:5", "", 0),
        ("mnk:6x5:4", "", 1),
        ("gomoku", "h8h9i9a15", 1),
        ("gomoku:standard", "h8h9i9a15", 1),
        ("renju", "h8a1i8a15h9", -1),
        ("renju", "a1h8a15i8o1h9o15", 1),
        ("caro:exact", "h8a1i8a15h9o1", 1),
    ],
)
def test_larger_proofs(tmp_path, game, moves, score):
    assert proves(Engine(16, book=False), Board(game, moves), tmp_path / "proof.gz") == score


@pytest.mark.parametrize("rule", RULES)
def test_crowded_boards(tmp_path, rule):
    game, rng, engine = Game(8, 7, 5, False, rule), random.Random(rule), Engine(4)
    scores = set()
    for _ in range(40):
        board = crowded(game, rng.randint(4, 15), rng)
        scores.add(score := proves(engine, board, tmp_path / "proof.txt"))
        if not board.is_over:
            board.push(engine.solve(board, weak=True).move)
            scores.add(proves(engine, board, tmp_path / "proof.txt"))
            assert evidence.read(tmp_path / "proof.txt").score == -score
    assert scores == {-1, 0, 1}


def test_with_threads_a_resume_file_and_workers(tmp_path):
    board, path = Board("gomoku", "h8h9i9a15"), tmp_path / "proof.txt"
    assert proves(Engine(16, threads=3, book=False), board, path, resume=tmp_path / "resume") == 1
    assert proves(Engine(16, book=False), board, path, resume=tmp_path / "resume") == 1
    with ThreadPoolExecutor(2) as executor:
        assert proves(Engine(16, book=False), board, path, executor=executor) == 1


@pytest.mark.parametrize("options", [{"weak": True}, {"evidence": "proof.txt"}])
def test_it_needs_a_weak_solve_and_a_file(backend, options):
    with pytest.raises(OptionError, match="weak solve"):
        backend.Engine(1).solve(backend.Board("tictactoe"), complete=True, **options)


def test_a_stop_while_it_writes_keeps_the_result_and_the_old_file(tmp_path):
    board, path, engine = Board("connect:6x5"), tmp_path / "proof.txt", Engine(16)
    proves(engine, Board("tictactoe"), path)
    engine.solve(board, weak=True, resume=tmp_path / "resume")
    with pytest.raises(SearchStopped) as stop:
        engine.solve(board, weak=True, resume=tmp_path / "resume", evidence=path, complete=True, time=0)
    assert (stop.value.lower, stop.value.upper) == (0, 0)
    assert evidence.read(path).board.game == Game.parse("tictactoe")


def test_the_commands(tmp_path):
    run, path = lambda *words: CliRunner().invoke(main, words), str(tmp_path / "proof.txt")
    assert "--weak and --evidence" in run("solve", "4455", "--complete").output
    assert run("solve", "4455", "--weak", "--evidence", path, "--complete").exit_code == 0
    checked = run("evidence", "check", path, "--strict")
    assert (checked.exit_code, checked.output.splitlines()[0]) == (0, "Proven: X wins; score 1")


@pytest.mark.parametrize("name", ["gravity.txt", "pairings.txt", "gomoku.gz"])
def test_stored_evidence_still_proves(name):
    assert evidence.check(STORED / f"v2-evidence-{name}").proven


def test_as_other_programs_save_it(tmp_path):
    text, path = (STORED / "v2-evidence-pairings.txt").read_text(), tmp_path / "proof.txt"
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert evidence.check(path).proven
    path.write_text(text, "utf-16")
    with pytest.raises(evidence.EvidenceError, match="in ASCII with line feeds"):
        evidence.check(path)
