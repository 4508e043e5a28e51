"""What programs are sent when a game starts from a set-up position."""

import shlex
from contextlib import closing

import pytest

from inarow import Board, Game
from inarow.protocols.gomocup_player import GomocupPlayer
from inarow.protocols.ugi_dialect import Dialect
from inarow.protocols.ugi_player import UgiPlayer
from tests.pipes import INAROW, PATIENCE


def position(game, text):
    return Board._from_text(Game.parse(game), text, 1)


@pytest.mark.parametrize(
    ("game", "text", "plain", "lettered"),
    [
        ("connect4", "45", "startpos moves 4 5", "startpos moves d e"),
        ("connect4", "7/7/7/7/7/3x3 moves 1", "fen 7/7/7/7/7/3x3 o moves 1", "fen 7/7/7/7/7/3r3 y 1 moves a"),
        ("tictactoe", "3/3/3 o moves b2", "fen 3/3/3 o moves b2", "fen 3/3/3 o 1 moves b2"),
        ("tictactoe", "xx1/3/3 x", "fen xx1/3/3 x", "fen xx1/3/3 x 2"),
    ],
)
def test_the_position_command(game, text, plain, lettered):
    board = position(game, text)
    assert Dialect().position(board) == f"position {plain}"
    assert Dialect(letters=True).position(board) == f"position {lettered}"


@pytest.mark.parametrize(
    ("player", "command"), [(UgiPlayer, ["ugi"]), (GomocupPlayer, ["gomocup"])], ids=["ugi", "gomocup"]
)
def test_a_program_sees_the_stones_that_were_set_up(player, command):
    """Each side has a four, so only a program that knows whose turn it is takes its own."""
    with closing(
        player(shlex.join([*INAROW, *command, "--hash", "1"]), time=0.01, grace=PATIENCE)
    ) as program:
        for text, win in ("x", 4), ("x moves g3", 46):
            board = position("mnk:7x7:5", f"xxxx3/7/7/7/7/7/oooo3 {text}")
            program.new_game(board.game)
            assert program(board) == win
