"""What programs are sent: positions that were set up, and the letters that some need."""

import shlex
import sys
from contextlib import closing

import pytest

from inarow import Board, Game
from inarow.arena.players.gomocup import GomocupPlayer
from inarow.arena.players.ugi import UgiPlayer
from inarow.arena.players.ugi_dialect import Dialect
from tests.arena.test_match import match, saved
from tests.pipes import INAROW, PATIENCE


def position(game, text):
    return Board.from_text(Game.parse(game), text, base=1)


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


# It skips any move that is not a letter, as the programs of UGI's author do, and fills columns from the left.
LETTERS_ONLY = """
import sys
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        played = [move for move in rest if move in list("abcdefg")] + ["a"] * (rest[1:2] == ["7/7/7/7/7/r6"])
    elif word == "go":
        print("bestmove", next(column for column in "abcdefg" if played.count(column) < 6))
    elif word in ("ugi", "isready"):
        print("ugiok" if word == "ugi" else "readyok")
"""


@pytest.mark.parametrize(("options", "forfeits"), [([], True), (["--letters"], False)])
def test_a_match_with_a_program_that_reads_only_letters(tmp_path, options, forfeits):
    (tmp_path / "openings").write_text("7/7/7/7/7/r6 y 1\n")
    program = shlex.join([sys.executable, "-Suc", LETTERS_ONLY])
    files = "--openings", tmp_path / "openings", "--save", tmp_path / "games"
    match(program, program, "--games", 2, "--grace", PATIENCE, *files, *options)
    games = [(game["start"], bool(game["forfeit"])) for game in saved(tmp_path / "games")]
    assert games == [("7/7/7/7/7/x6 o", forfeits)] * 2


def test_a_brain_is_not_given_a_renju_opening_whose_colours_it_cannot_tell(tmp_path):
    (tmp_path / "openings").write_text("xo13/" + "15/" * 13 + "15 o\n")
    brain = "gomocup:" + shlex.join([*INAROW, "gomocup"])
    result = match("random", brain, "--game", "renju", "--openings", tmp_path / "openings")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 1: Gomocup's protocol gives no colours" in result.stderr
