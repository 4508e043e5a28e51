"""No false claim gets past the checker, whether a true proof is damaged or a solver is wrong."""

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from inarow import Board, Engine, Game, checker, evidence
from inarow._proofs.complete import Writer, head_of
from inarow._proofs.prover import with_prover
from inarow._proofs.tree import Contradiction
from tests.checker.proofs import accepts, check, checker_board, proof_of
from tests.core.rules.boards import crowded

SOURCE = Path(checker.__file__).with_name("checker.py")
PROVEN = [
    ("tictactoe", ""),
    ("connect:5x4", ""),
    ("connect:6x4", "33"),
    ("mnk:5x5:4", ""),
    ("mnk:6x5:4:standard", "c3a1"),
    ("gomoku", "h8a1i8a15h9o1"),
    ("renju", "h8a1i8a15h9o1"),
    ("caro", "h8a1i8a15h9o1"),
]


@pytest.fixture(params=PROVEN, ids=lambda pair: pair[0])
def proven(request, tmp_path):
    return proof_of(Engine(4, book=False), Board(*request.param), tmp_path)


def late_position(game, rng, empty, plies):
    """With gravity, after so many random plies. Without, a crowded board with that range of empty cells."""
    if not game.gravity:
        return crowded(game, rng.randint(*empty), rng)
    board = Board(game)
    while board.ply < plies and not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    return board


def test_a_proof_serves_no_other_score(proven):
    head, words = proven
    assert [score for score in (-1, 0, 1) if accepts(head | {"score": score}, words)] == [head["score"]]


def test_a_proof_needs_all_its_words(proven):
    (head, words), rng = proven, random.Random(0)
    for place in rng.choices(range(len(words)), k=20):
        assert not accepts(head, words[:place])
        assert not accepts(head, words[:place] + words[place + 1 :])
    assert not accepts(head, [*words, words[0]])


def test_an_unearned_shortcut_is_refused(proven):
    head, words = proven
    for word in checker.KNOWN, checker.CLAIMEVEN, checker.FOLLOW_UP, checker.PAIRING, checker.PASS:
        assert not accepts(head, [word])
        assert not accepts(head, [words[0], word])


@pytest.mark.parametrize("name", ["connect:5x4", "mnk:5x4:4", "mnk:6x6:5:renju", "mnk:7x6:5:caro"])
def test_a_proof_that_fits_another_position_is_true_of_it(name, tmp_path):
    game, rng, engine, fitting = Game.parse(name), random.Random(name), Engine(1, book=False), 0
    for _ in range(60):
        board = late_position(game, rng, empty=(6, 10), plies=10)
        head, words = proof_of(engine, board, tmp_path)
        marks = list("".join(head["rows"]))
        crosses, noughts = ([cell for cell, mark in enumerate(marks) if mark == own] for own in "XO")
        for _ in range(10):
            swapped = list(marks)
            swapped[rng.choice(crosses)], swapped[rng.choice(noughts)] = "O", "X"
            rows = ["".join(swapped[top : top + game.width]) for top in range(0, game.cells, game.width)]
            if accepts(head | {"rows": rows}, words) and not checker.set_up(head | {"rows": rows}).lacking(
                3 - board.turn, 0
            ):
                other = Board.from_diagram(game, "/".join(rows) + ":" + head["turn"])
                assert engine.solve(other, weak=True).score == head["score"], other
                fitting += 1
    assert fitting > 10


class BrokenSolver(Writer):
    """Prunes wrongly on purpose: it takes its `flaw` to settle replies, and lost positions to be won."""

    def __init__(self, prover, flaw, rng):
        super().__init__(prover, lambda _: None)
        self.flaw, self.rng, self.said = flaw, rng, []

    def move(self, proof):
        board = proof.board
        try:
            word = super().move(proof)
        except Contradiction:  # It is sure of a position that is not won, and plays on.
            legal = [cell for cell in range(board.size) if board.is_legal(cell, proof.hero)]
            word = board.names[self.rng.choice(legal)]
        self.said.append(word)
        return word

    def reply(self, proof, replies, is_first, is_forced):
        word = super().reply(proof, replies, is_first, is_forced)
        if self.flaw and self.rng.random() < 0.3:
            word = self.flaw
        self.said.append(word)
        return word


@pytest.mark.parametrize("flaw", [None, checker.KNOWN, checker.PASS, checker.CLAIMEVEN, checker.FOLLOW_UP])
@pytest.mark.parametrize(
    "name", ["connect:5x4", "connect:6x4:5", "mnk:4x4:3", "mnk:7x6:5", "mnk:6x6:5:renju"]
)
def test_a_broken_solver_proves_no_false_score(name, flaw):
    game, rng, engine, refused = Game.parse(name), random.Random(name), Engine(1, book=False), 0
    for _ in range(25):
        board = late_position(game, rng, empty=(7, 12), plies=9)
        for score in {-1, 0, 1} - {engine.solve(board, weak=True).score}:

            def claim(prover, board=board, score=score):
                solver = BrokenSolver(prover, flaw, rng)
                with pytest.raises(checker.Fault):
                    checker.prove_score(checker_board(board), board.turn, score, solver)
                return solver.said

            refused += not accepts(head_of(board, score), with_prover(engine, board, 600, claim))
    assert refused == 50


TRUE_HEAD = head_of(Board("tictactoe", "a1b1b2c3"), 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"k": 1}, "field k"),
        ({"k": 3.0}, "field k"),
        ({"score": True}, "field score"),
        ({"rule": "renju"}, "does not go with"),
        ({"gravity": True}, "empty cell below"),
        ({"rows": ["...", ".."]}, "differ in length"),
        ({"rows": ["." * 21]}, "up to 20"),
        ({"rows": [".?."]}, "X, O or"),
        ({"rows": ["XXX", "OO.", "..."]}, "has won already"),
        ({"game": "gomoku"}, "just the fields"),
        ({"version": 3}, "version 2"),
    ],
)
def test_a_bad_first_line_names_its_fault(change, cause):
    with pytest.raises(checker.Fault, match=cause):
        check(TRUE_HEAD | change, [])


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        (b"a" * 70_000, "longer than"),
        (b"\xff\xfe", "not a legal move"),
        (b"b2", "not a legal move"),
        (b"", "ends before"),
    ],
)
def test_bad_words_name_their_fault(tmp_path, tail, cause):
    (path := tmp_path / "bad.txt").write_bytes(
        json.dumps(head_of(Board("tictactoe", "b2a2"), 1)).encode() + b"\n" + tail
    )
    with pytest.raises(evidence.EvidenceError, match=f"line [23]: .*{cause}"):
        evidence.check(path)


def test_damaged_compression_is_named(tmp_path):
    Engine(1).solve(Board("connect:5x4"), weak=True, evidence=(path := tmp_path / "proof.gz"), complete=True)
    whole = path.read_bytes()
    assert gzip.decompress(whole).startswith(b'{"format"')
    for damaged in whole[: len(whole) // 2], whole[:-5] + b"wrong":
        path.write_bytes(damaged)
        with pytest.raises(evidence.EvidenceError, match="compression is damaged"):
            evidence.check(path)


def run_alone(tmp_path, path, setting=""):
    """A copy of the source, with no way to import the package."""
    (copy := tmp_path / "checker.py").write_text(
        SOURCE.read_text().replace("\nSPOILT =", f"\n{setting}\nSPOILT =")
    )
    return subprocess.run(
        [sys.executable, "-I", "-S", copy, path], capture_output=True, text=True, check=False
    )


def test_it_runs_alone_as_plain_python(proven, tmp_path):
    assert len(SOURCE.read_text().splitlines()) <= 800
    done = run_alone(tmp_path, path := tmp_path / "proof.txt")
    assert (done.returncode, done.stdout.splitlines()[-1][:7]) == (0, "Proven:"), done.stderr
    path.write_bytes(path.read_bytes().rsplit(None, 1)[0])
    done = run_alone(tmp_path, path)
    assert (done.returncode, done.stdout, done.stderr[:11]) == (1, "", "Not proven:")


def test_it_forgets_rather_than_outgrow_its_memory(tmp_path):
    proof_of(Engine(1), Board("connect:5x4"), tmp_path)
    assert "is not known" in run_alone(tmp_path, tmp_path / "proof.txt", "MOST_KNOWN_BYTES = 1000").stderr
