"""`--nodes` on the exact commands."""

import pytest

from tests.datasets.running import label, rows_of
from tests.pipes import run


@pytest.mark.parametrize("command", ["solve", "analyse", "forced-win"])
def test_a_position_that_needs_more_is_reported(command):
    position = "--game", "gomoku", "h8a1i8a15h9o1"
    result = run(command, *position, "--nodes", 2)
    assert (result.exit_code, "out of nodes" in result.stderr) == (1, True)
    assert run(command, "--game", "tictactoe", "a1b1", "--nodes", 10**6).exit_code == 0


def test_a_long_solve_refuses_it(tmp_path):
    result = run("solve", "4453", "--nodes", 5, "--resume", tmp_path / "work")
    assert (result.exit_code, "--nodes does not go with" in result.stderr) == (2, True)


def test_label_leaves_a_row_blank_and_then_carries_on(tmp_path):
    content, options = "445566\n35333571\n", ("--no-book", "--nodes")
    result = label(tmp_path, content, *options, 100)
    assert "line 2: not proven within 100 nodes" in result.stderr
    assert "run again with more --nodes" in result.stderr
    assert [bool(row[-1]) for row in rows_of(result.path)[1:]] == [True, False]
    assert label(tmp_path, content, *options, 10**8).exit_code == 0
