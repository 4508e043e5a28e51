"""`inarow play`."""

import re

import pytest
from click.testing import CliRunner

from inarow import Board
from inarow.cli import main


def play(typed, *options, game="tictactoe"):
    result = CliRunner().invoke(main, ["play", "--game", game, "--hash", "1", *options], input=typed)
    assert result.exit_code == 0, result.output
    result.board = Board(game, result.stdout.rsplit("Moves: ", 1)[1], base=0 if "--base" in options else 1)
    return result


def test_the_engine_punishes_a_weak_game():
    result = play("a3\nb3\nc2\na2\nb1\nc1\n")
    assert result.board.winner == 2
    assert "O plays b2" in result.stdout
    assert "O has won" in result.stdout


def test_the_engine_moves_first_for_the_second_side():
    result = play("quit\n", "--side", "second", "--level", "1", "--seed", "5", game="gomoku")
    assert result.board.ply == 1
    assert "O> " in result.stdout


def test_the_engine_draws_against_itself():
    assert "The board is full: a draw" in play("", "--side", "none").stdout


@pytest.mark.parametrize(
    ("typo", "message"),
    [
        ("hnit", "'hnit' is not a cell"),
        ("d9", "d9 is off the board"),
        ("b2", "b2 is taken"),
        ("a1 a2", "one move at a time"),
        ("start", "one move at a time"),
        ("x" * 50_000, "at most 10,000 characters"),
    ],
    ids=lambda value: value[:10],
)
def test_a_typo_asks_again(typo, message):
    result = play(f"b2\n{typo}\n\n A1 \r\n", "--side", "both")
    assert message in result.stderr
    assert result.board.moves == (4, 6)


def test_undo_takes_back_the_reply_too():
    result = play("undo\na1\nundo\nb2\n")
    assert "no move to take back" in result.stderr
    assert (result.board.moves[0], result.board.ply) == (4, 2)


def test_a_hint_says_whether_it_is_proven():
    assert "Hint: 1 wins in 1\n" in play("hint\n", "121212", game="connect4").stdout
    assert re.search(r"Hint: \w+ is estimated", play("h\n", "--time", "0.05", game="renju").stdout)


def test_a_letter_that_is_a_column_is_a_move():
    assert play("h\n", "--side", "both", game="connect:12x6").board.moves == (7,)
    assert play("0\n", "--side", "both", "--base", "0", game="connect4").board.moves == (0,)


def test_an_unknown_level_is_a_usage_error():
    result = CliRunner().invoke(main, ["play", "--level", "7"])
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_moves_of_a_game_that_was_set_up_come_with_its_start():
    result = CliRunner().invoke(main, ["play", "--game", "tictactoe", "x2/3/3:o"], input="quit\n")
    assert result.stdout.endswith("Moves: x2/3/3 o moves b2\n")


def test_ctrl_c_still_prints_the_moves(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("inarow.cli._terminal_game.TerminalGame._obey", interrupt)
    result = CliRunner().invoke(main, ["play", "--game", "tictactoe", "b2a1"], input="c3\n")
    assert (result.exit_code, "Moves: b2a1\n" in result.stdout) == (130, True)
