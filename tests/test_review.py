"""Game review, in Python and on the command line."""

import csv
import json
import random
from itertools import pairwise
from time import sleep

import pytest
from click.testing import CliRunner

from inarow import Board, Engine, InputError, SearchStopped, reference
from inarow._analysis.budget import Budget
from inarow._analysis.moves import MoveAnalysis, analyse_moves
from inarow.cli import main
from inarow.review import review

TICTACTOE = ["--game", "tictactoe", "b2", "b3", "a1", "c3", "a3"]


def run(*arguments):
    return CliRunner().invoke(main, ["review", *arguments])


def random_game(game, seed):
    """Each position of a game that is played to its end."""
    rng, boards = random.Random(seed), [Board(game)]
    while not boards[-1].is_over:
        boards.append(boards[-1].copy())
        boards[-1].push(rng.choice(boards[-1].legal_moves()))
    return boards


def sign(score):
    return (score > 0) - (score < 0)


class Unproving(Engine):
    """Out of time for every proof, so that only the depth-limited search can find a score."""

    def solve(self, board, *, time):
        if not board.is_over:
            sleep(time)
            raise SearchStopped(-99, 99)
        return super().solve(board)

    analyse = solve


@pytest.mark.parametrize("game", ["tictactoe", "connect:4x4:3", "connect:4x3:3"])
@pytest.mark.parametrize("seed", range(3))
def test_verdicts_follow_from_the_references_scores(game, seed):
    boards, judge = random_game(game, seed), reference.Engine()
    rows = review(boards[-1], time=None, engine=Engine(1))
    for row, (board, following) in zip(rows, pairwise(boards), strict=True):
        scores = judge.analyse(board)
        before, after = max(scores.values()), scores[following.moves[-1]]
        assert (row.ply, row.player, row.before, row.after) == (following.ply, board.turn, before, after)
        assert row.best == tuple(move for move in scores if scores[move] == before)
        assert row.verdict == (
            "best" if after == before else "inaccuracy" if sign(after) == sign(before) else "blunder"
        )
        assert (row.exact, row.all_best, row.estimate_before, row.estimate_after) == (True, True, None, None)


@pytest.mark.parametrize("seed", range(4))
def test_short_of_time_every_score_given_is_still_exact(seed):
    boards, judge = random_game("connect:5x4", seed), Engine(1)
    rows = review(boards[-1], time=0.05, engine=Unproving(1))
    for row, (board, following) in zip(rows, pairwise(boards), strict=True):
        assert row.before in (None, judge.solve(board).score)
        assert row.after in (None, -judge.solve(following).score)
        assert (row.before is None, row.after is None) == (
            row.estimate_before is not None,
            row.estimate_after is not None,
        )
        assert row.exact == (None not in (row.before, row.after))
    for board in boards[:-1:3]:
        found = analyse_moves(Unproving(1), board, board.legal_moves(), Budget(0.02))
        assert found.scores.items() <= judge.analyse(board).items()
        assert sorted([*found.scores, *found.estimates]) == board.legal_moves()


def test_the_blunders_of_a_known_game():
    rows = [
        json.loads(line)
        for line in run("1413112516", "--format", "json", "--time", "600").stdout.splitlines()
    ]
    assert [row["ply"] for row in rows if row["verdict"] == "blunder"] == [1, 8, 9]
    assert all(row["exact"] for row in rows)


def test_a_board_from_an_array_is_reviewed_from_there():
    board = Board.from_array("connect4", Board("connect4", "1413112").to_array())
    for move in 4, 0, 5:
        board.push(move)
    rows = review(board, time=None)
    assert [(row.ply, row.verdict) for row in rows] == [(8, "blunder"), (9, "blunder"), (10, "best")]
    assert board.moves == (4, 0, 5)


def test_either_backend_reviews(backend):
    board = backend.Board("tictactoe", "b2 b3 b1")
    rows = review(board, time=None, engine=backend.Engine(1))
    assert [row.verdict for row in rows] == ["best", "blunder", "blunder"]
    assert review(backend.Board("gomoku")) == []


@pytest.mark.parametrize(
    ("found", "move"),
    [
        (MoveAnalysis(None, {0: 2}, {1: 9}), 0),
        (MoveAnalysis(None, {0: -2}, {1: -9, 2: -8}), 2),
        (MoveAnalysis(-2, {0: -2}, {1: 9}), 0),
        (MoveAnalysis(None, {0: 0}, {1: 3}), 1),
        (MoveAnalysis(None, {0: 0}, {1: -3}), 0),
    ],
)
def test_a_hint_weighs_proofs_against_estimates(found, move):
    assert found.favourite() == move


@pytest.mark.parametrize("option", [{"time": -1}, {"engine": "native"}, {"progress": 1}], ids=str)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        review(Board("tictactoe", "b2"), **option)


def test_each_format():
    assert "Blunders, by ply: 2\n" in run(*TICTACTOE).stdout
    assert run(*TICTACTOE, "--format", "plain").stdout.splitlines()[:2] == [
        "1 b2 0 0 best",
        "2 b3 0 -2 blunder",
    ]
    row = json.loads(run(*TICTACTOE, "--format", "json").stdout.splitlines()[1])
    assert (row["ply"], row["verdict"], row["result_after"]) == (2, "blunder", "loses in 3")
    rows = list(csv.DictReader(run(*TICTACTOE, "--format", "csv").stdout.splitlines()))
    assert (len(rows), rows[1]["best_names"]) == (5, "a3 c3 a1 c1")


@pytest.mark.parametrize("time", ["0", "0.1"])
def test_estimates_are_marked(time):
    arguments = "--game", "gomoku", "h8", "a1", "--time", time
    assert run(*arguments, "--format", "plain").stdout.splitlines()[1] == "2 a1 ? ? inaccuracy?"
    assert "(estimate)" in run(*arguments).stdout


def test_the_graph_is_saved(tmp_path):
    pytest.importorskip("matplotlib")
    assert run(*TICTACTOE, "--plot", str(tmp_path / "score.svg")).exit_code == 0
    assert "O's blunder" in (tmp_path / "score.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["12121212"], 1, "move 8: the game is over"),
        (["start"], 2, "no moves to review"),
        (["44", "--plot", "score.bmp"], 2, ".png, .svg or .pdf"),
        (["44", "--plot", "nowhere/score.png"], 2, "no folder nowhere"),
    ],
)
def test_bad_commands(arguments, status, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
