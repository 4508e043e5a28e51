import csv
import json
import math
import shlex
import sys

import pytest

from inarow import Board, Game
from inarow.arena.referee import MatchScore, play_match
from tests.pipes import INAROW, run

# A UGI program that plays the leftmost open column. `fault` runs when it is first asked for a move.
BOT = """
import pathlib, sys, time
marker = pathlib.Path(sys.argv[1])
for line in sys.stdin:
    words = line.split()
    if words[0] == "position":
        moves = words[3:]
    elif words[0] == "go" and not marker.exists():
        marker.touch()
        {fault}
    elif words[0] == "go":
        print("bestmove", next(column for column in "1234567" if moves.count(column) < 6))
    elif words[0] in ("ugi", "isready"):
        print("ugiok" if words[0] == "ugi" else "readyok")
"""


def match(*arguments):
    return run("match", "--hash", 1, "--time", 0.005, *arguments)


def saved(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def leftmost(board):
    return board.legal_moves()[0]


def test_each_opening_is_played_with_both_colours():
    records = list(play_match("connect4", leftmost, leftmost, games=8, opening_plies=3))
    openings = [record.board.moves[:3] for record in records]
    assert openings[0::2] == openings[1::2]
    assert len(set(openings)) == 4
    assert [record.starter for record in records] == [0, 1] * 4
    swapped = [{0: 1, 1: 0, None: None}[record.winner] for record in records[1::2]]
    assert [record.winner for record in records[0::2]] == swapped != [None] * 4


@pytest.mark.parametrize(
    ("player", "offence"), [(lambda _: 7, "moved illegally"), (lambda _: 1 / 0, "raised")]
)
def test_a_faulty_function_forfeits(player, offence):
    for record in play_match("connect4", leftmost, player, games=2):
        assert record.winner == 0
        assert record.forfeit.startswith(offence)


def test_elo_and_its_interval():
    assert MatchScore(75, 0, 25).elo() == pytest.approx(
        (190.8, 112.9, 268.8), abs=0.1
    )  # Wilson: 65.7% to 82.5%.
    assert MatchScore(25, 0, 75).elo() == pytest.approx((-190.8, -268.8, -112.9), abs=0.1)
    assert MatchScore(10, 80, 10).elo()[2] < MatchScore(50, 0, 50).elo()[2]
    elo, low, high = MatchScore(20, 0, 0).elo()
    assert 0 < low < elo == high == math.inf


def test_games_are_reported_and_added_to_the_file(tmp_path):
    file = tmp_path / "games.jsonl"
    result = match("inarow", "random", "--games", 4, "--save", file)
    assert result.exit_code == 0
    assert "game 2: random moves first; inarow wins in" in result.stdout
    assert "inarow against random: 4 won, 0 drawn, 0 lost (100.0% of the points)\nElo" in result.stdout
    file.write_text(file.read_text().rstrip())
    match("random", "1", "--games", 1, "--game", "mnk:4x4:3", "--save", file)
    games = saved(file)
    assert [game["first"] for game in games] == ["inarow", "random"] * 2 + ["random"]
    for game in games:
        board = Board(Game.parse(game["game"]), game["moves"])
        assert (game["version"], game["result"], game["forfeit"]) == (1, f"p{board.winner}win", None)


def test_the_seed_fixes_a_match_and_the_formats_agree():
    arguments = "random", "random", "--game", "tictactoe", "--games", 30
    assert match(*arguments).stdout == match(*arguments).stdout != match(*arguments, "--seed", 1).stdout
    assert "only 12 different openings" in match(*arguments).stdout
    record = json.loads(match(*arguments, "--format", "json").stdout)
    [row] = csv.DictReader(match(*arguments, "--format", "csv").stdout.splitlines())
    assert row == {name: str(value) for name, value in record.items()}
    assert match(*arguments, "--format", "plain").stdout == "{wins} {draws} {losses}\n".format(**record)


def test_our_own_ugi_command_is_told_the_game():
    command = shlex.join([*INAROW, "ugi", "--hash", "1"])
    result = match(command, "random", "--game", "mnk:6x6:4", "--games", 2, "--grace", 60, "--format", "json")
    assert json.loads(result.stdout).items() >= {"wins": 2, "forfeits": 0}.items()


@pytest.mark.parametrize(
    ("fault", "offence"),
    [
        ("sys.exit(3)", "exited with status 3"),
        ("time.sleep(600)", "did not answer in time"),
        ("while True: print('info string hmm'); time.sleep(0.01)", "did not answer in time"),
        ("print('bestmove 9')", "played the illegal move '9'"),
        ("print('bestmove')", "played the illegal move ''"),
        ("print('x' * 99999)", "wrote too much"),
    ],
)
def test_a_faulty_program_forfeits_that_game_only(tmp_path, fault, offence):
    file = tmp_path / "games.jsonl"
    command = shlex.join([sys.executable, "-Suc", BOT.format(fault=fault), str(tmp_path / "marker")])
    result = match("random", command, "--games", 2, "--save", file, "--grace", 1 if "time" in fault else 60)
    assert result.exit_code == 0
    first, second = saved(file)
    assert first["result"] == "p1win"
    assert first["forfeit"].startswith(offence)
    assert second["forfeit"] is None


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["random", "no-such-player"], 2, "a player is random, inarow, a level"),
        (["random", "99"], 2, "a player is"),
        (["random", "random", "--time", "inf"], 2, "needs a limit"),
        (["random", "random", "--game", "tictactoe", "--opening-plies", 9], 1, "no undecided opening"),
        (["random", "random", "--save", "no/such/folder"], 1, "No such file"),
    ],
)
def test_a_bad_request_is_refused_before_any_game(arguments, status, cause):
    result = match(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr
