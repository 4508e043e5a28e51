"""`inarow bench play`, at sizes that show only that it counts rightly."""

import csv
import json

import pytest

from inarow import Board, Game
from inarow.arena.referee import play_game
from inarow.bench import opponents, play
from tests.pipes import run

TINY = ["--size", 0.01, "--pace", 0.01]


def test_each_trial_reports_its_games_or_moves():
    result = run("bench", "play", "first", "levels", "clock", *TINY, "--format", "json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    counts = [("first", 1), *[("levels", 2)] * 10, ("clock", 10), ("clock", 1)]
    assert [(record["trial"], record["count"]) for record in records] == counts
    assert all(record["met"] == (record["share"] >= record["target"]) for record in records[:-1])


def test_accuracy_tells_a_perfect_move_from_one_that_keeps_the_outcome():
    board = Board("connect4", "121212")
    cases = [(board, {0: 18, 1: 3}), (board, {0: 2, 1: 3}), (board, {0: 0, 1: 3}), (board, {0: 0, 1: 0})]
    *_, last = play.Trials().accuracy(cases)
    assert play.describe(last) == (
        " 50.0%    100%  missed  perfect moves in connect4, 1 s a move (2 of 4; 3 keep the outcome)"
    )


def test_csv_of_seeded_positions():
    rows = csv.DictReader(run("bench", "play", "accuracy", *TINY, "--format", "csv").stdout.splitlines())
    assert [(row["count"], row["target"]) for row in rows] == [("3", ""), ("3", ""), ("3", "1.0")]


def test_a_missing_opponent_is_named(monkeypatch):
    monkeypatch.setattr(play, "find_spec", lambda module: None)
    assert "(pyspiel is not installed)" in run("bench", "play", "mcts").stdout


def test_a_forfeit_earns_no_points(monkeypatch):
    monkeypatch.setattr(play, "find_spec", lambda module: True)
    monkeypatch.setattr(opponents, "kaggle_negamax", lambda: lambda board: 99)
    result = run("bench", "play", "negamax", *TINY)
    assert result.exit_code == 1
    assert "a player moved illegally" in result.stderr


@pytest.mark.parametrize("game", ["connect:9x7", "gomoku", "mnk:4x3:3"])
def test_openspiel_plays_a_whole_game(game):
    pytest.importorskip("pyspiel")
    player = opponents.openspiel_mcts(Game.parse(game), 0.002, 0)
    assert play_game(Board(game), (player, player)).board.is_over


def test_kaggles_agent_sees_our_board():
    pytest.importorskip("kaggle_environments")
    assert opponents.kaggle_negamax()(Board("connect4", "1212726")) == 1


@pytest.mark.parametrize("options", [["--size", 0], ["--pace", "nan"], ["speed"]])
def test_usage_errors(options):
    assert run("bench", "play", *options).exit_code == 2
