"""What judges a change in strength: Gomocup opponents, files of openings, concurrency and the SPRT."""

import json
import math
import random
import shlex
import subprocess
import sys

import pytest

from inarow import Board
from inarow.arena.sprt import Sprt
from tests.arena.test_match import match, saved
from tests.pipes import INAROW

# A brain that keeps its own board, logs it at each move, and plays the first empty cell.
BRAIN = """
import json, sys
stones, log = {{}}, open(sys.argv[1], "a")
for line in sys.stdin:
    word, *rest = line.split()
    if word == "START":
        print("MESSAGE hello,\\nworld\\nOK")
    elif word.count(",") == 2:
        stones[word[:-2]] = int(word[-1])
    elif word in ("BEGIN", "TURN", "DONE"):
        stones.update(dict.fromkeys(rest, 2))
        print(json.dumps(stones), file=log, flush=True)
        move = next(f"{{x}},{{y}}" for y in range(15) for x in range(15) if f"{{x}},{{y}}" not in stones)
        stones[move] = 1
        print({answer})
"""


def brain(log, answer="move"):
    return "gomocup:" + shlex.join([sys.executable, "-Suc", BRAIN.format(answer=answer), str(log)])


def test_a_brain_always_has_the_true_board(tmp_path):
    (tmp_path / "openings").write_text("0,0, 1,-2, -7,7\n")
    files = "--openings", tmp_path / "openings", "--save", tmp_path / "games"
    result = match(brain(tmp_path / "log"), "random", "--game", "gomoku", "--games", 2, "--grace", 60, *files)
    assert "2 won" in result.stdout
    expected = []
    for side, game in enumerate(saved(tmp_path / "games")):
        assert game["moves"].startswith("h8i10a1")
        moves = Board("gomoku", game["moves"]).moves
        for ply in range(4 - side, len(moves), 2):
            expected.append({f"{m % 15},{m // 15}": 1 + (at + side) % 2 for at, m in enumerate(moves[:ply])})
    assert saved(tmp_path / "log") == expected


@pytest.mark.parametrize(
    ("answer", "offence"),
    [("'15,0'", "played the illegal move '15,0'"), ("'ERROR no'", "reported 'ERROR no'")],
)
def test_a_faulty_brain_forfeits(tmp_path, answer, offence):
    result = match("random", brain(tmp_path / "log", answer), "--game", "gomoku", "--games", 2, "--grace", 60)
    assert result.stdout.count(f"forfeits: it {offence}") == 2


def test_our_own_brain_on_a_board_that_is_not_square():
    command = "gomocup:" + shlex.join([*INAROW, "gomocup", "--hash", "1"])
    result = match(command, "random", "--game", "mnk:9x7:5", "--games", 2, "--grace", 60, "--format", "json")
    assert json.loads(result.stdout).items() >= {"wins": 2, "forfeits": 0}.items()


@pytest.mark.parametrize("opening", ["h8 i10", "0,0, 1,-2"])
@pytest.mark.posix("/dev/stdin")
def test_openings_from_a_pipe(tmp_path, opening):
    files = "--openings", "/dev/stdin", "--save", tmp_path / "games"
    command = [*INAROW, "match", "random", "random", "--game", "gomoku", "--games", "2", *files]
    subprocess.run(command, input=opening + "\n", text=True, capture_output=True, check=True)
    assert [game["moves"][:5] for game in saved(tmp_path / "games")] == ["h8i10"] * 2


def test_games_side_by_side_come_in_order(tmp_path):
    (tmp_path / "openings.csv").write_text("id,moves\n1,44\n2,123\n")
    files = "--openings", tmp_path / "openings.csv", "--save", tmp_path / "games"
    assert match("random", "beginner", "--games", 7, "--concurrency", 3, *files).exit_code == 0
    games = saved(tmp_path / "games")
    assert [game["moves"][: game["opening_plies"]] for game in games] == [
        "44",
        "44",
        "123",
        "123",
        "44",
        "44",
        "123",
    ]
    assert [game["first"] for game in games] == ["random", "beginner"] * 3 + ["random"]
    assert all(Board("connect4", game["moves"]).is_over for game in games)


@pytest.mark.parametrize(("players", "accepted"), [(("club", "random"), 100), (("random", "club"), 0)])
def test_the_sprt_stops_a_match(players, accepted):
    result = match(*players, "--games", 400, "--sprt", "0,100", "--concurrency", 2, "--format", "json")
    record = json.loads(result.stdout)
    assert (record["sprt_accepted"], record["games"] % 2, record["games"] < 100) == (accepted, 0, True)


def test_the_ratio_is_the_binomial_one_where_pairs_are_won_or_lost():
    share = 1 / (1 + 10 ** (-20 / 400))
    expected = 60 * math.log(share / 0.5) + 40 * math.log((1 - share) / 0.5)
    assert Sprt(0, 20, (40, 0, 0, 0, 60)).ratio == pytest.approx(expected, rel=0.001)


def test_the_sprt_seldom_accepts_a_gain_that_is_not_there():
    rng, wrong = random.Random(0), 0
    for _ in range(100):
        counts = [0] * 5
        while (accepted := Sprt(0, 80, tuple(counts)).accepted) is None:
            counts[rng.choices(range(5), (1, 2, 4, 2, 1))[0]] += 1
        wrong += accepted == 80
    assert wrong <= 12


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("44\n48\n", [], "line 2: move 2"),
        ("1212121\n", [], "not over"),
        ('[\n{"moves": "44"},\n{"moves": "1212121"}\n]', [], "record 2: an opening is a position of a game"),
        ("", [], "no openings"),
        ("0,0\n0,8\n", ["--game", "gomoku"], "line 2: an offset is off the board"),
        ("44\n", ["--sprt", "5,0"], "the lower first"),
    ],
)
def test_bad_openings_and_options_are_refused_before_any_game(tmp_path, content, options, cause):
    (tmp_path / "openings").write_text(content)
    result = match("random", "random", "--openings", tmp_path / "openings", *options)
    assert (result.exit_code > 0, result.stdout, cause in result.stderr) == (True, "", True), result.stderr


def test_a_brain_is_not_asked_to_play_connect_four(tmp_path):
    assert "--game gomoku" in match("random", brain(tmp_path / "log")).stderr


@pytest.mark.parametrize(("content", "options"), [("4,4 5,5\n", []), ("a,b\nh8,d12e11\n", ["--column", "b"])])
def test_openings_are_read_as_any_file_of_positions(tmp_path, content, options):
    (tmp_path / "openings").write_text(content)
    files = "--openings", tmp_path / "openings", "--save", tmp_path / "games"
    match("random", "random", "--game", "gomoku", "--games", 2, *files, *options)
    assert [game["moves"][:6] for game in saved(tmp_path / "games")] == ["d12e11"] * 2
