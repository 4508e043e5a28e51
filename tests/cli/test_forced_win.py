"""`inarow forced-win`."""

import json

import pytest
from click.testing import CliRunner

from inarow import Board, Engine, SearchStopped
from inarow.cli import main

WON = "h8a1i8a15h9o1"
QUIET = "i7h8h10j6h7h9"  # X wins, but only by a quiet move.


def run(*arguments, **options):
    return CliRunner().invoke(main, ["forced-win", "--game", "gomoku", "--hash", "1", *arguments], **options)


def test_each_format():
    found = json.loads(run(WON, "--format", "json").stdout)
    end = Board("gomoku", WON + found["line"])
    assert (end.winner, end.ply - 6, end.moves[6]) == (1, found["plies"], found["move"])
    assert f"X wins by threats: {found['best']} " in run(WON).stdout
    assert run(input=f"{WON}\nh8\n").stdout == f"{WON} {found['line']}\nh8 none\n"
    assert run("h8", "--format", "csv").stdout == (
        "moves,move,best,plies,line,ruled_out,out_of_time,out_of_nodes\nh8,,,,,fours and threes,False,False\n"
    )
    assert run("h8").stdout.endswith("O has no win by fours and threes; other wins are not ruled out\n")


def test_the_line_is_numbered_on_the_board():
    drawn = run("--game", "connect4", "4455").stdout.splitlines()
    assert (drawn[7], drawn[-1]) == (". 2 1 X X 3 .", "X wins by threats: 3 2 6")
    _, picture, words = run(WON).stdout.split("\n\n")
    rows = [row.split() for row in picture.splitlines()[:-1]]
    numbered = {
        int(mark): f"{chr(97 + x)}{row[0]}"
        for row in rows
        for x, mark in enumerate(row[1:])
        if mark.isdigit()
    }
    assert sorted(numbered.items()) == list(enumerate(words.split()[4:], 1))
    assert len(numbered) == 9


def test_no_win_is_an_answer_and_no_time_is_not():
    result = run(WON, "--fours")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "X has no win by fours")
    result = run(WON, "--time", "0")
    assert result.exit_code == 1
    assert "out of time" in result.stderr


def test_out_of_time_claims_nothing():
    result = run("h8i9h9h7i8g8j7g10", "--time", "0")
    assert (result.exit_code, "no win was found or ruled out" in result.stderr) == (1, True)


@pytest.mark.parametrize("format", ["text", "plain", "json", "csv"])
def test_a_search_of_quiet_moves_that_runs_out_of_time_says_so(monkeypatch, format):
    def until_quiet_moves(engine, board, *, time, progress, **options):
        def stop_there(ruled_out):
            progress(ruled_out)
            if ruled_out == "fours and threes":
                engine.stop()

        return real(engine, board, progress=stop_there, **options)

    real = Engine.forced_win
    monkeypatch.setattr(Engine, "forced_win", until_quiet_moves)
    result = run(QUIET, "--time", "0", "--format", format)
    words = "ut of time: a win for X by fours and threes is ruled out, but not one that needs quiet moves\n"
    ending = {
        "text": words,
        "plain": " none\n",
        "json": '"ruled_out": "fours and threes", "out_of_time": true, "out_of_nodes": false}\n',
        "csv": ",fours and threes,True,False\n",
    }
    assert (result.exit_code, "has no win" in result.output) == (0, False)
    assert result.stdout.endswith(ending[format])
    assert result.stderr.endswith(words) == (format == "plain")


def test_a_search_of_quiet_moves_that_runs_out_of_nodes_says_so():
    def ask(nodes, format):
        return run(QUIET, "--nodes", str(nodes), "--format", format)

    nodes = next(1 << bits for bits in range(20) if ask(1 << bits, "json").exit_code == 0)
    row = json.loads(ask(nodes, "json").stdout)
    assert (row["ruled_out"], row["out_of_time"], row["out_of_nodes"]) == ("fours and threes", False, True)
    words = "ut of nodes: a win for X by fours and threes is ruled out, but not one that needs quiet moves\n"
    assert ask(nodes, "text").stdout.endswith(words)
    assert ask(nodes, "plain").stderr.endswith(words)
    assert json.loads(run("h8", "--nodes", "1000000", "--format", "json").stdout)["out_of_nodes"] is False


def test_a_search_of_threes_that_runs_out_of_time_has_ruled_out_fours(monkeypatch):
    def until_threes(*_, progress, **__):
        progress("fours")
        raise SearchStopped(-1, 1)

    monkeypatch.setattr(Engine, "forced_win", until_threes)
    result = run(WON)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a win for X by fours is ruled out, but not one that needs threes" in result.stderr


def test_with_time_enough_the_quiet_move_is_found():
    found = json.loads(run(QUIET, "--format", "json").stdout)
    assert Board("gomoku", QUIET + found["line"]).winner == 1
    assert (found["ruled_out"], found["out_of_time"]) == (None, False)
