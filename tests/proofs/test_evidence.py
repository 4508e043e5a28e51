"""The top of a proof: written, checked, tampered with and exported."""

import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from inarow import Board, Engine, OptionError, evidence, reference
from inarow._proofs import evidence as writer
from inarow._proofs import solve
from inarow.evidence import EvidenceError
from tests.pipes import PATIENCE, run
from tests.proofs.positions import SMALL, crowded


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """The size of a tree must not depend on the machine's speed."""
    monkeypatch.setattr(solve, "PERIOD_SECONDS", PATIENCE)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.jsonl"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.fixture
def lines(path, monkeypatch):
    monkeypatch.setattr(writer, "MOST_LEAVES", 25)
    Engine().solve(Board("mnk:4x3:3", "a1"), evidence=path)
    return lines_of(path)


@pytest.mark.parametrize("game", SMALL)
def test_every_leaf_is_true(path, monkeypatch, backend, game):
    monkeypatch.setattr(writer, "MOST_LEAVES", 15)
    rng = random.Random(game)
    for weak in False, True:
        board = crowded(game, rng, 7)
        found = backend.Engine(1).solve(board, weak=weak, evidence=path)
        report = evidence.check(path, sample=None)
        assert (report.evidence.board, report.evidence.score) == (board, found.score)
        assert report.proven
        assert report.confirmed == len(report.evidence.leaves) <= 15
        for leaf in report.evidence.leaves:
            score = reference.Engine(1).solve(leaf.board).score
            assert score >= leaf.lower if leaf.upper is None else score <= leaf.upper


def test_a_small_game_is_proven_to_its_end(path):
    Engine().solve(Board("tictactoe"), evidence=path)
    found = evidence.read(path)
    assert (found.score, found.leaves) == (0, [])


def test_after_a_split_proof_and_from_a_finished_resume_file(tmp_path, path, monkeypatch):
    monkeypatch.setattr(solve, "PERIOD_SECONDS", 0.002)
    board = Board("connect:5x5")
    with ThreadPoolExecutor(2) as pool:
        Engine(4).solve(board, resume=tmp_path / "a", executor=pool)
    monkeypatch.setattr(solve, "PERIOD_SECONDS", PATIENCE)
    Engine().solve(board, resume=tmp_path / "a", evidence=path)
    report = evidence.check(path, sample=None)
    assert report.confirmed > 5


def test_no_line_can_be_dropped_or_have_its_bound_changed(path, lines):
    assert len(lines) > 20
    for index, line in enumerate(lines):
        name = next(name for name in ("score", "lower", "upper") if name in line)
        for changed in [], [line | {name: line[name] + 1}], [line | {name: line[name] - 1}], [line, line]:
            write(path, lines[:index] + changed + lines[index + 1 :])
            with pytest.raises(EvidenceError):
                evidence.read(path)


@pytest.mark.parametrize("by", ["all", "a1", "d1", "", 3, None])
def test_no_step_can_be_changed(path, lines, by):
    for index, line in enumerate(lines):
        if not line.get("moves", True) and line["by"] != by:
            write(path, [*lines[:index], line | {"by": by}, *lines[index + 1 :]])
            with pytest.raises(EvidenceError):
                evidence.read(path)


@pytest.mark.parametrize(
    "change",
    [{"position": "b1"}, {"game": "mnk:4x4:3"}, {"game": 4}, {"weak": True}, {"version": 2}, {"score": "1"}],
)
def test_the_heading_cannot_be_changed(path, lines, change):
    write(path, [lines[0] | change, *lines[1:]])
    with pytest.raises(EvidenceError):
        evidence.read(path)


def test_a_sound_tree_with_a_false_leaf_fails_when_that_is_solved(path):
    head = {"format": "inarow evidence", "version": 1, "game": "tictactoe", "position": "start", "weak": True}
    write(path, [head | {"score": 1}, {"moves": "", "lower": 1, "by": "b2"}, {"moves": "b2", "upper": -1}])
    assert len(evidence.read(path).leaves) == 1
    for backend in "native", "reference":
        result = run("evidence", "check", path, "--backend", backend)
        assert (result.exit_code, result.stdout) == (1, "")
        assert "Board('tictactoe', 'b2') is not at most -1" in result.stderr

    write(path, [head | {"position": "a1b1a2b2", "score": -1}, {"moves": "", "upper": -1, "by": "all"}]
          + [{"moves": move, "lower": 1} for move in ("b3", "c1", "c2", "c3")])  # fmt: skip
    with pytest.raises(EvidenceError, match="line 2 is false: the game ends"):
        evidence.read(path)


def test_a_leaf_that_is_too_hard_is_not_counted(path):
    head = {"format": "inarow evidence", "version": 1, "game": "connect:9x9", "position": "5", "weak": True}
    write(path, [head | {"score": 1}, {"moves": "", "lower": 1}])
    result = run("evidence", "check", path, "--time", 0.01)
    assert result.exit_code == 1
    assert "0 of 1 leaves" in result.stdout
    assert "1 more ran out of time" in result.stderr


def test_a_bare_claim_is_not_proven(path):
    head = {"format": "inarow evidence", "version": 1, "game": "mnk:9x9:5", "position": "start", "weak": True}
    write(path, [head | {"score": 1}, {"moves": "", "lower": 1}])
    assert not evidence.check(path, sample=0).proven
    for options, status in ([], 0), (["--strict"], 1):
        result = run("evidence", "check", path, "--sample", 0, *options)
        assert result.exit_code == status
        assert result.stdout.splitlines()[:2] == [
            "Not proven: 1 of 1 leaves are taken on trust",
            "The file claims: X wins; score 1",
        ]


def test_it_is_proven_only_once_every_leaf_is_checked(path, lines):
    leaves = len(evidence.read(path).leaves)
    for sample, start, status in (leaves - 1, "Not proven: 1 of", 1), (leaves, "Proven: ", 0):
        result = run("evidence", "check", path, "--sample", sample, "--strict")
        assert (result.stdout.startswith(start), result.exit_code) == (True, status)


def test_only_an_engine_checks_leaves(path, lines):
    with pytest.raises(OptionError, match="engine must be an Engine"):
        evidence.check(path, engine="native")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_an_editor_saves_it(path, lines, encoding):
    clean = evidence.read(path)
    path.write_text(path.read_text() + "\n", encoding=encoding, newline="\r\n")
    assert evidence.read(path) == clean


@pytest.mark.parametrize("content", [b"", b"4453 -2\n", b"\xff\xfe\0\1" * 99, b"[" * 5000, b'{"a": 1}'])
def test_other_files(path, content):
    path.write_bytes(content)
    result = run("evidence", "check", path)
    assert result.exit_code == 1
    assert "evidence" in result.stderr


def test_it_replaces_only_evidence(tmp_path, path):
    path.write_text("my notes")
    with pytest.raises(OptionError, match="not an evidence file"):
        Engine().solve(Board("tictactoe"), evidence=path)
    assert path.read_text() == "my notes"
    with pytest.raises(OptionError, match="different names"):
        Engine().solve(Board("tictactoe"), evidence=tmp_path / "a", resume=tmp_path / "a")


@pytest.mark.parametrize(
    ("game", "position"), [("connect:5x4", "start"), ("mnk:4x4:4", "a1"), ("mnk:4x4:4", "4/1xx1/4/4:x")]
)
def test_the_commands_and_the_exported_leaves(path, monkeypatch, game, position):
    monkeypatch.setattr(writer, "MOST_LEAVES", 40)
    assert run("solve", position, "--game", game, "--evidence", path).exit_code == 0
    assert "\n5 of " in run("evidence", "check", path, "--sample", 5).stdout
    table = run("evidence", "export", path).stdout
    rows = list(csv.DictReader(table.splitlines()))
    assert len(rows) > 5
    solved = run("solve", "--game", game, input=table).stdout
    for row, line in zip(rows, solved.splitlines(), strict=True):
        assert int(row["lower"] or -99) <= int(line.split()[1]) <= int(row["upper"] or 99)
    for format in "csv", "json":
        exported = run("evidence", "export", path, "--format", format).stdout
        result = run("solve", "--game", game, "--check", input=exported)
        assert (result.exit_code, result.stderr) == (0, f"{len(rows)} of {len(rows)} scores match\n")
    for format in "plain", "json":
        exported = run("evidence", "export", path, "--format", format).stdout
        assert run("solve", "--game", game, input=exported).stdout == solved


def test_check_names_each_bound_that_is_false():
    table = "moves,lower,upper\n4453,-2,\n4453,-1,\n4455,,18\n4455,,0\n4455,1,17\n4455,,\n"
    result = run("solve", "--check", input=table)
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        "Error: line 3: the score is -2, but the line says at least -1",
        "Error: line 5: the score is 18, but the line says at most 0",
        "Error: line 6: the score is 18, but the line says at most 17",
        "2 of 5 scores match; 1 more had no known score",
    ]
    assert "4 of 5 scores match" in run("solve", "--check", "--weak", input=table).stderr


def test_a_folder_that_cannot_be_written_is_refused_before_the_solve(path, monkeypatch):
    monkeypatch.setattr(writer.os, "access", lambda *_: False)  # The tests may run as root.
    with pytest.raises(OptionError, match="no permission to write"):
        Engine().solve(Board("gomoku:standard"), evidence=path)
