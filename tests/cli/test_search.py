"""`inarow search`."""

import csv
import json

import pytest

from inarow import WIN, Board, Engine
from tests.pipes import run


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_text_shows_each_iteration_and_the_meaning(backend):
    result = run("search", "4455", "--depth", 4, "--backend", backend)
    rows = result.stdout.split("line\n")[1].split("\n\n")[0].splitlines()
    assert [row.split()[:2] for row in rows] == [["2", "-5"], ["4", str(WIN - 3)]]
    assert "X to move, value 29997 at depth 4\nX wins with its 2nd move from now; best: " in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["44553", "--depth", 2], "O to move, value -29998 at depth 2\nX wins with its next move"),
        (["start", "--game", "tictactoe", "--depth", 2], "No forced win within that depth; best: b2"),
        (["start", "--game", "tictactoe", "--time", 600], "value 0 at depth 9\nA draw"),
        (["010101", "--base", 0, "--nodes", 0], "best: 0"),
        (["4", "--depth", 0], "O to move, value -7 at depth 0"),
        (["1212121", "--depth", 3], "X has won; value -30000 for O"),
    ],
)
def test_words(arguments, words):
    assert words in run("search", *arguments).stdout


def test_json_and_csv_carry_the_engines_answer():
    options = ["search", "4453", "--depth", 5, "--step", 1, "--weights", "0,1, 4,16", "--format"]
    record = json.loads(run(*options, "json").stdout)
    [row] = csv.DictReader(run(*options, "csv").stdout.splitlines())
    found = Engine().search(Board("connect4", "4453"), depth=5, step=1, weights=[0, 1, 4, 16])
    assert (record["value"], record["move"], record["leaves"]) == (
        found.value,
        found.move,
        found.stats.leaves,
    )
    assert Board("connect4", "4453" + record["line"]).moves[4:] == tuple(found.line)
    assert (list(row), row["line"]) == (list(record), record["line"])


def test_a_pipe_is_answered_past_a_bad_line_and_can_be_checked():
    result = run("search", "--depth", 3, input="4455\n48\n121212\n")
    assert (result.exit_code, result.stdout) == (1, "4455 29997\n121212 29999\n")
    assert "line 2" in result.stderr
    assert run("search", "--depth", 3, "--check", input=result.stdout).exit_code == 0
    assert run("search", "--depth", 2, "--check", input=result.stdout).exit_code == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --depth, --time or --nodes"),
        (["--depth", -1], "0<=x<=1000000"),
        (["--depth", 2, "--weights", "1,2"], "4 whole numbers"),
        (["--depth", 2, "--weights", "1,2,3,x"], "give whole numbers"),
        (["--depth", 2, "--weights", "1,2,3,99999"], "from -10000 to 10,000"),
    ],
)
def test_usage_errors(options, message):
    result = run("search", "start", *options)
    assert result.exit_code == 2
    assert message in result.stderr


EVALUATIONS = """
import ctypes

def leftmost(board):
    return sum(1 if stone == board.turn else -1 for stone in board.cells[::7] if stone)

@ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_uint8), *[ctypes.c_int32] * 3)
def compiled(cells, width, height, turn):
    return sum(1 if stone == turn else -1 for stone in cells[0 : width * height : width] if stone)

def broken(board):
    return 1 // 0

def huge(board):
    return 10**6

number = 5
"""


@pytest.fixture
def evaluations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_evaluations.py").write_text(EVALUATIONS)


@pytest.mark.parametrize("name", ["my_evaluations:leftmost", "my_evaluations:compiled"])
def test_your_own_evaluation(evaluations, name):
    for backend in "native", "reference":
        result = run(
            "search", "44", "--depth", 3, "--evaluate", name, "--backend", backend, "--format", "json"
        )
        assert (json.loads(result.stdout)["value"], json.loads(result.stdout)["move"]) == (1, 0)
    result = run("bench", "pruning", "--moves", "44", "--depth", 1, "--evaluate", name, "--format", "csv")
    assert result.exit_code == 0
    assert [row["value"] for row in csv.DictReader(result.stdout.splitlines())] == ["1"] * 6


@pytest.mark.parametrize("command", [["search", "44"], ["bench", "pruning"]])
@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("my_evaluations:broken", 1, "in broken\n    return 1 // 0"),
        ("my_evaluations:huge", 1, "but gave 1000000 for Board"),
        ("my_evaluations:number", 2, "evaluate must be a function"),
        ("my_evaluations:absent", 2, "has no absent"),
        ("my_evaluations", 2, "module:function"),
    ],
)
def test_a_bad_evaluation(evaluations, command, name, status, words):
    result = run(*command, "--depth", 2, "--evaluate", name)
    assert (result.exit_code, words in result.stderr) == (status, True), result.stderr
