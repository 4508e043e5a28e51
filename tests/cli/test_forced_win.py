"""`inarow forced-win`."""

import json

from click.testing import CliRunner

from inarow import Board
from inarow.cli import main

WON = "h8a1i8a15h9o1"


def run(*arguments, **options):
    return CliRunner().invoke(main, ["forced-win", "--game", "gomoku", "--hash", "1", *arguments], **options)


def test_each_format():
    found = json.loads(run(WON, "--format", "json").stdout)
    end = Board("gomoku", WON + found["line"])
    assert (end.winner, end.ply - 6, end.moves[6]) == (1, found["plies"], found["move"])
    assert f"X wins by threats: {found['best']} " in run(WON).stdout
    assert run(input=f"{WON}\nh8\n").stdout == f"{WON} {found['line']}\nh8 none\n"
    assert run("h8", "--format", "csv").stdout == "moves,move,best,plies,line\nh8,,,,\n"


def test_no_win_is_an_answer_and_no_time_is_not():
    result = run(WON, "--fours")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "X has no win by fours")
    result = run(WON, "--time", "0")
    assert result.exit_code == 1
    assert "out of time" in result.stderr


def test_out_of_time_claims_nothing():
    result = run("h8i9h9h7i8g8j7g10", "--time", "0")
    assert (result.exit_code, "no win was found or ruled out" in result.stderr) == (1, True)
