"""A review gives each position one value, names the losing move, and can be saved."""

from itertools import count, pairwise

import pytest

from inarow import Board, Engine, Game, SearchStopped, records
from inarow._core import words
from inarow.review import losing_move, review
from tests.pipes import run

RENJU = "j6l12i7h8k7h7k5h6h5i9k6k4l6j10k11i6j5i5g7h10h9i10g10i8m3l4n6m6l10j9k8k9g6i11i12h12l8g13"


@pytest.mark.parametrize("time", [0, 1])
@pytest.mark.parametrize(
    ("game", "moves"), [("renju", RENJU), ("connect:9x7", "5547319281"), ("connect4", "1413112516")]
)
def test_a_rows_after_is_the_next_rows_before(game, moves, time):
    rows = review(Board(game, moves), time=time, engine=Engine(4, book=False))
    for row, reply in pairwise(rows):
        assert row.expected_after == pytest.approx(1 - reply.expected_before)
        assert row.after == (None if reply.before is None else -reply.before)
        assert row.bounds_after == (
            reply.bounds_before and (-reply.bounds_before[1], -reply.bounds_before[0])
        )
    for row in rows:
        assert row.loss >= 0
        assert row.verdict != "blunder" or row.expected_before > 0.1
        assert row.verdict == "best" or (row.line[0] in row.best and row.move not in row.best)


class Hopeful(Engine):
    """Its search likes the first move that it is not told to be lost, and only its weak solves finish."""

    def _search_root(self, board, request, report):
        move = next(move for move in request.moves if move not in request.known)
        return [(move, -9, 9, 100, 1, [move])], 9

    def solve(self, board, *, time, weak=False):
        if not weak:
            raise SearchStopped(-9, 9)
        return super().solve(board, weak=True)

    analyse = solve


def test_advice_that_can_be_refuted_is_replaced(monkeypatch):
    ticks = count()
    monkeypatch.setattr("inarow.review.budget.perf_counter", lambda: next(ticks))
    row = review(Board("tictactoe", "a1 c1"), time=5000, engine=Hopeful(1))[-1]
    assert (row.verdict, row.best) == ("blunder", (4,))  # Only the centre holds.


@pytest.mark.parametrize(("moves", "ply"), [("b2b3b1a1c3a3a2c1c2", 8), ("b2b3a1", 2), ("b2b3b1a1", None)])
def test_the_losing_move_is_the_last_that_changed_the_outcome(moves, ply):
    row = losing_move(review(Board("tictactoe", moves), time=None))
    assert (row and row.ply) == ply


def test_a_bound_that_says_nothing_of_the_distance_is_left_out():
    game = Game.parse("gomoku")
    said = [words.proven(game, 8, -200, upper) for upper in (-1, -3, -105)]
    assert said == ["loses", "loses", "loses within 4"]


def test_a_review_is_saved_with_comments_and_better_lines(tmp_path):
    (tmp_path / "in.sgf").write_text(
        "(;GM[4]PB[A]PW[B];B[ga]C[Mine];W[hh];B[ha];W[ii];B[ia];W[aa];B[ja];W[fa];B[ka])"
    )
    result = run("review", "--input", tmp_path / "in.sgf", "--time", 1, "--save", tmp_path / "out.sgf")
    [saved] = records.read(tmp_path / "out.sgf")
    assert (result.exit_code, saved.players, len(saved.moves)) == (0, ("A", "B"), 9)
    assert "lost the game with a15, at ply 6." in result.stdout
    assert "lost the game with a15, at ply 6." in saved.comments[()]
    assert saved.comments[saved.moves[:1]].startswith("Mine\n")
    assert saved.comments[saved.moves[:6]].startswith("Blunder")
    assert any(line[:5] == saved.moves[:5] and line[5] in (5, 9) for line in saved.side_lines)
    assert "overwrite" in run("review", "--input", tmp_path / "in.sgf", "--save", tmp_path / "in.sgf").stderr
    assert "only five in a row" in run("review", "44", "--save", tmp_path / "c4.sgf").stderr
