"""Game review, in Python and on the command line."""

import csv
import json
import pickle
import random
import re
from itertools import pairwise
from time import sleep

import pytest
from click.testing import CliRunner

from inarow import Board, Engine, InputError, SearchStopped, reference
from inarow.cli import main
from inarow.review import ReviewedMove, review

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
    """Out of time for every proof, so that only the other searches can find a score."""

    def solve(self, board, *, time, weak=False):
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


@pytest.mark.parametrize("game", ["connect:6x5", "mnk:5x4:4", "mnk:4x4:3:standard"])
@pytest.mark.parametrize("seed", range(4))
def test_with_no_time_every_bound_holds_and_proofs_carry_back(game, seed):
    boards, judge = random_game(game, seed), Engine(1)
    rows = review(boards[-1], time=0, engine=Engine(1))
    for row, (board, following) in zip(rows, pairwise(boards), strict=True):
        lower, upper = row.bounds_before or (row.before, row.before)
        assert lower <= judge.solve(board).score <= upper
        lower, upper = row.bounds_after or (row.after, row.after)
        assert lower <= -judge.solve(following).score <= upper
        assert row.loss >= 0
        assert row.best
        assert row.verdict == "best" or row.move not in row.best
        assert row.verdict == "blunder" or row.loss < 0.2
    for row, reply in pairwise(rows):
        if reply.expected_before in (0, 1):
            assert row.expected_after == 1 - reply.expected_before


@pytest.mark.parametrize("time", [0, 0.1])
def test_a_move_that_is_proven_to_lose_is_a_blunder(backend, time):
    row = review(Board("connect:9x7", "5566"), time=time, engine=backend.Engine(1))[-1]
    assert (row.verdict, row.exact, row.expected_after) == ("blunder", False, 0)
    assert set(row.best) <= {3, 6}


def test_short_of_proof_a_wasted_move_is_a_mistake():
    rows = review(Board("gomoku:standard", "h8 h9 i9 a1"), time=0)  # Freestyle has a book.
    assert (rows[0].verdict, rows[-1].exact) == ("best", False)
    assert rows[-1].verdict != "best"
    assert all(abs(move // 15 - 7) <= 3 >= abs(move % 15 - 7) for row in rows[1:] for move in row.best)


def test_rows_pickle_and_older_ones_still_load():
    row = review(Board("tictactoe", "b2 b3"), time=None)[1]
    assert pickle.loads(pickle.dumps(row)) == row
    older = ReviewedMove.__new__(ReviewedMove)
    older.__setstate__(row.__getstate__()[:11])
    assert older == row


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
    arguments = "--game", "connect:9x7", "55", "--time", time
    assert re.fullmatch(r"2 5 \? \? \w+\?", run(*arguments, "--format", "plain").stdout.splitlines()[1])
    assert "(estimate)" in run(*arguments).stdout


def test_the_graph_is_saved(tmp_path):
    pytest.importorskip("matplotlib")
    assert run(*TICTACTOE, "--plot", str(tmp_path / "score.svg")).exit_code == 0
    assert "O's blunder" in (tmp_path / "score.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["12121212"], 1, "move 8: the game is over"),
        ([], 2, "give either"),
        (["game.psq"], 1, "pass --input FILE"),
        (["start"], 2, "no moves to review"),
        (["44", "--plot", "score.bmp"], 2, ".png, .svg or .pdf"),
        (["44", "--plot", "nowhere/score.png"], 2, "no folder nowhere"),
    ],
)
def test_bad_commands(arguments, status, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.fixture
def saved(tmp_path):
    """Three games, of which the second is faulty."""
    games = [("ann", "bob", "b2b3b1a1", 0), ("ann", "bob", "b2b2", 0), ("bob", "ann\x1b", "b2b3a1", 2)]
    lines = [
        json.dumps({"game": "tictactoe", "first": a, "second": b, "moves": moves, "opening_plies": given})
        for a, b, moves, given in games
    ]
    (tmp_path / "games.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return str(tmp_path / "games.jsonl")


def test_a_file_is_reviewed_past_a_bad_game_and_its_players_summed_up(saved):
    result = run("--input", saved)
    assert result.exit_code == 1
    assert "games.jsonl: game 2: move 2: b2 is taken" in result.stderr
    assert "Game 3: bob (X) against ann  (O), tictactoe, no result" in result.stdout
    assert result.stdout.splitlines()[-2].split() == ["bob", "2", "3", "0", "1", "0.25"]
    summary = run("--input", saved, "--summary", "--format", "json").stdout.splitlines()
    totals = {"games": 1, "moves": 2, "inaccuracies": 0, "blunders": 1, "points_lost": 0.5}
    assert json.loads(summary[0]) == {"player": "ann", **totals}
    assert run("--input", saved, "--summary", "--format", "plain").stdout.startswith("1 2 0 1 0.5 ann\n")


def test_the_rows_of_a_file_name_their_game_and_player(saved):
    rows = list(
        csv.DictReader(run("--input", saved, "--input", saved, "--format", "csv").stdout.splitlines())
    )
    assert [(row["game_number"], row["player_name"]) for row in rows if row["ply"] == "1"] == [
        *[("1", "ann"), ("3", "bob")],
        *[("4", "ann"), ("6", "bob")],
    ]
    assert run("--input", saved, "--format", "plain").stdout.splitlines()[-1] == "3 3 a1 2 2 best"


def test_a_list_of_games_is_reviewed_and_notes_go_to_standard_error(tmp_path):
    (path := tmp_path / "games.txt").write_text("0\n" * 7, encoding="utf-8")
    options = "--input", str(path), "--base", "0", "--time", "0", "--format", "plain"
    result = run(*options)
    assert [line.split()[:3] for line in result.stdout.splitlines()] == [[n, "1", "0"] for n in "1234567"]
    guess = "a list does not say which game it is of, so connect4 is a guess"
    assert result.stderr == f"Note: {path}: games 1, 2, 3, 4, 5 and 2 more: {guess}\n"
    named = run(*options, "--game", "connect4")
    assert (named.exit_code, named.stderr) == (0, "")


def test_files_that_cannot_be_reviewed(saved, tmp_path):
    assert "whose board is not that of connect4" in run("--input", saved, "--game", "connect4").stderr
    (tmp_path / "notes.txt").write_text("hello", encoding="utf-8")
    result = run("--input", str(tmp_path / "notes.txt"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "notes.txt: this is not a game record" in result.stderr
