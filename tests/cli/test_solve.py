"""`inarow solve` and `inarow analyse`, and the conventions that the commands share."""

import csv
import json
import os
import select
import signal
import subprocess

import pytest

from inarow import Board
from inarow._core import words
from tests.pipes import INAROW, PATIENCE, run, talking_to

ENDLESS = ["start", "--game", "connect:9x9", "--hash", "1"]


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_an_argument_is_drawn_and_put_in_words(backend):
    result = run("analyse", "--game", "tictactoe", "b2b3", "--backend", backend)
    assert result.exit_code == 0
    assert "3 . O .\n2 . X .\n1 . . .\n  a b c\n" in result.stdout
    assert "X wins with its 3rd move from now; best: a3, c3, a2, c2, a1, c1\n" in result.stdout
    assert "  b1      0   A draw\n" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["121212"], "X wins with its next move; best: 1"),
        (["010101", "--base", "0"], "X wins with its next move; best: 0"),
        (["44553"], "X wins with its next move; best:"),
        (["4455"], "X wins with its 2nd move from now; best:"),
        (["4455", "--weak"], "X wins; best:"),
        (["1212121"], "X has won; score -18 for O"),
        (["b2a1c3a3a2c2b1b3c1", "--game", "tictactoe"], "The board is full: a draw"),
    ],
)
def test_solve_in_words(arguments, words):
    assert words in run("solve", *arguments).stdout


def test_the_words_count_the_winners_own_moves():
    assert words.outcome(Board("connect4", "4453"), -2) == "O wins with its 18th move from now"
    assert words.outcome(Board(), 1) == "X wins with its 21st move from now"
    assert [words.ordinal(n) for n in (2, 3, 11, 12, 113)] == ["2nd", "3rd", "11th", "12th", "113th"]


def test_plain_lines_from_a_pipe():
    assert run("solve", input="4455\nDDEE\n1212121\n").stdout == "4455 18\nddee 18\n1212121 -18\n"
    assert run("solve", "--weak", input="4455\n").stdout == "4455 1\n"
    assert run("analyse", input="1212121").stdout == "1212121" + " -1000" * 7 + "\n"
    assert run("analyse", "--game", "tictactoe", input="b2b3").stdout == "b2b3 2 -1000 2 2 -1000 2 2 0 2\n"


def test_json_and_csv():
    solved = json.loads(run("solve", "121212", "--format", "json").stdout)
    assert solved.items() >= {"moves": "121212", "score": 18, "move": 0, "best": "1", "plies": 1}.items()
    analysed = json.loads(run("analyse", "b2b3", "--game", "tictactoe", "--format", "json").stdout)
    assert analysed["scores"] == [2, None, 2, 2, None, 2, 2, 0, 2]

    table = run("analyse", "b2b3", "b2", "--game", "tictactoe", "--format", "csv").stdout
    rows = [(row["moves"], row["score_b1"], row["score_b2"]) for row in csv.DictReader(table.splitlines())]
    assert rows == [("b2b3", "0", ""), ("b2", "-2", "")]
    assert run("solve", "--game", "tictactoe", "--check", input=table).stderr == "2 of 2 scores match\n"


@pytest.mark.parametrize("command", ["solve", "analyse"])
def test_check_compares_with_the_known_scores(command):
    arguments = command, "--game", "tictactoe", "--check"
    assert run(*arguments, input="b2b3 2\nb2 0\n").exit_code == 0
    assert run(*arguments, "--weak", input="b2b3 2\n").exit_code == 0
    assert run(*arguments, input="b2b3\n").exit_code == 1

    wrong = run(*arguments, input="b2b3 1\nb2 0\na1\n")
    assert (wrong.exit_code, len(wrong.stdout.splitlines())) == (1, 3)
    assert wrong.stderr == (
        "Error: line 1: the score is 2, but the line says 1\n1 of 2 scores match; 1 more had no known score\n"
    )


def test_a_bad_line_is_reported_and_the_rest_are_answered(tmp_path):
    file = tmp_path / "positions.txt"
    file.write_text("4455\n\n4444444\n3300\n121212\n", encoding="utf-16")
    result = run("solve", "--input", file)
    assert (result.exit_code, result.stdout) == (1, "4455 18\n121212 18\n")
    assert "line 3: move 7: column 4 is full" in result.stderr
    assert "line 4: move 3: there is no column 0" in result.stderr
    assert "--base 0" in result.stderr


def test_two_fields_that_could_be_two_moves_are_noted_once():
    arguments = "solve", "--game", "connect:4x4"
    noted = run(*arguments, input="12 2\n1 2\n3 4\n")
    assert (noted.exit_code, noted.stdout) == (0, "12 0\n1 0\n3 0\n")
    assert noted.stderr.count("Note") == 1
    assert "line 2" in noted.stderr
    assert "Note" not in run(*arguments, "--check", input="1 1\n").stderr


def test_running_out_of_time_gives_the_bounds_and_goes_on():
    result = run("solve", *ENDLESS, "1212121", "--time", "0.01", "--format", "plain")
    assert (result.exit_code, result.stdout) == (1, "1212121 -38\n")
    assert "position 1: out of time: the score is between" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--game", "chess"],
        ["--game", "connect:21x6"],
        ["--hash", "0"],
        ["--time", "-1"],
        ["--threads", "0"],
        ["--input", "no-such-file"],
        ["44", "--input", "-"],
        ["44", "--check"],
    ],
)
def test_usage_errors_exit_2(arguments):
    assert run("solve", *arguments).exit_code == 2


def test_each_line_is_answered_before_the_next_is_sent():
    with talking_to(*INAROW, "solve") as solver:
        assert solver.ask("4455") == "4455 18"
        assert solver.ask("121212") == "121212 18"


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        done = subprocess.run([*INAROW, "solve"], input=b"4455\n" * 9, stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.posix("terminals")
def test_a_terminal_shows_progress_and_ctrl_c_exits_130():
    screen, terminal = os.openpty()

    with subprocess.Popen([*INAROW, "solve", *ENDLESS], stderr=terminal) as process:
        try:
            shown = b""
            while b"nodes/s" not in shown and select.select([screen], [], [], PATIENCE)[0]:
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 130
            while not shown.endswith(b" \r") and select.select([screen], [], [], PATIENCE)[0]:
                shown += os.read(screen, 10_000)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert shown.startswith(b"\rscore -")
    assert shown.endswith(b" \r")


def test_no_progress_without_a_terminal():
    assert "nodes/s" not in run("solve", *ENDLESS, "--time", "0.4").stderr
