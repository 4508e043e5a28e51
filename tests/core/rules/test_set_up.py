"""Diagrams, a stated side to move, and positions on the command line."""

import copy
import pickle
from random import Random

import numpy as np
import pytest

from inarow import Board, Engine, Game, InputError, batch, book, textbook
from inarow._core.board import as_board
from inarow.notation import parse_moves
from tests.core.rules.boards import twin
from tests.pipes import run
from tests.strategies import EDGE_GAMES, random_board

TICTACTOE = "--game", "tictactoe"


@pytest.mark.parametrize(
    "text",
    [
        "X..\n.O.\n..X",
        "\ufeff\r\n  x . .\r\n  . o .\r\n\r\n  . . x\r\n",
        "X.. .O. ..X",
        "X../.O./..X",
        "x2/1o1/2x o",
        "x2/1o1/2x:O",
        "r2/1y1/2r y 2",
        "  a b c\n3 X . . 3\n2 . O . 2\n1 . . X 1\n  a b c\nO to move",
    ],
)
def test_ways_to_draw_a_position(backend, text):
    assert backend.Board.from_diagram("tictactoe", text) == Board("tictactoe", "a3b2c1")


@pytest.mark.parametrize("game", [*EDGE_GAMES, Game(), Game.parse("renju")], ids=str)
def test_what_a_board_prints_reads_back(backend, game):
    board = random_board(game, 9, Random(0))
    assert backend.Board.from_diagram(game, str(board)) == board


@pytest.mark.parametrize(
    ("game", "text", "turn", "cause"),
    [
        ("tictactoe", "X..\n...", None, "3 rows, not 2"),
        ("tictactoe", "X..\n.Q.\n...", None, "row 2"),
        ("tictactoe", "X..\n....\n...", None, "row 2"),
        ("tictactoe", "1 X..\n2 ...\n3 ...", None, "from 3 at the top"),
        ("tictactoe", "XX./.../...", None, "state the side to move"),
        ("tictactoe", "xx1/3/3 x", 2, "the diagram says"),
        ("tictactoe", "xx1/3/3 z", None, "ends with the side to move"),
        ("tictactoe", "xx1/3/3", 0, "turn must be"),
        ("tictactoe", "xx1/3/3", True, "turn must be"),
        ("tictactoe", "xxx/3/3", 1, "play went on"),
        ("tictactoe", "xxx/ooo/3", 1, "both players"),
        ("tictactoe", None, None, "must be text"),
        ("connect:4x2", "4/xx2", 1, "counts are wrong"),
        ("connect:4x2", "4/x3", 1, "stones show o"),
    ],
)
def test_bad_diagrams(backend, game, text, turn, cause):
    with pytest.raises(InputError, match=cause):
        backend.Board.from_diagram(game, text, turn)


@pytest.mark.parametrize("fen", ["3/3/3 o", "xo1/3/3 o", "xx1/3/3 x", "xx1/3/3 o", "o2/3/3 x", "x2/3/3 x"])
def test_a_stated_turn_survives(backend, fen):
    board = backend.Board.from_diagram("tictactoe", fen)
    for move in 8, 4, 3:
        drawn = backend.Board.from_diagram("tictactoe", str(board))
        kept = [
            board.copy(),
            copy.deepcopy(board),
            pickle.loads(pickle.dumps(board)),
            twin(board),
            as_board(Board, board),
        ]
        for other in *kept, drawn, eval(repr(board)):
            assert (other, other.turn, other.key) == (board, board.turn, board.key)
        assert all(other.moves == board.moves for other in kept)
        flipped = backend.Board.from_array("tictactoe", board.cells, 3 - board.turn)
        assert flipped != board
        assert (flipped.key, flipped.canonical_key) != (board.key, board.canonical_key)
        player = board.turn
        board.push(move)
        assert (board.cells[move], board.turn) == (player, 3 - player)


def test_no_two_positions_of_a_small_game_share_a_key():
    game = Game(3, 2, 3, False)
    boards = [Board._restore(game, cells, (), turn) for cells in np.ndindex(*[3] * 6) for turn in (1, 2)]
    assert len({board.key for board in boards}) == 2 * 3**6


def test_books_and_tables_never_answer_for_the_other_side(backend):
    game, rng = Game.parse("mnk:4x3:3"), Random(0)
    opening = book.build(game, 6, threads=1)
    engine = backend.Engine(book=opening)
    for stones in [0, 1, *[2, 3, 4, 5] * 4]:
        board = random_board(game, stones, rng)
        flipped = backend.Board.from_array(game, board.cells, 3 - board.turn)
        assert opening.score(flipped) is None
        for position in board, flipped:
            scores = Engine(book=False).analyse(position)
            assert engine.analyse(position) == scores
            assert scores[engine.play(position, time=None)] == max(scores.values())
            assert engine.search(position, depth=3).value == Engine().search(position, depth=3).value


def test_the_classic_algorithms_follow_the_turn():
    board = Board.from_diagram("tictactoe", "xx1/oo1/3 o")
    assert textbook.alphabeta(board, 2).move == 5
    assert textbook.alphabeta(board, 2).value == Engine().search(board, depth=2).value


def test_batch_takes_a_turn_from_boards_and_fens_and_never_from_a_cell():
    assert batch.solve("tictactoe", ["xx1/oo1/3 x", "xx1/3/3 o", Board("tictactoe")]).tolist() == [3, -2, 0]
    assert batch.solve("tictactoe", np.array([[5] + [0] * 8]), errors="mask").mask.all()


def test_points():
    assert parse_moves("mnk:4x3:3", "1,1 4,1; 2, 3") == parse_moves("mnk:4x3:3", "a3d3b1")
    assert parse_moves("gomoku", "7,7 0,14", base=0) == parse_moves("gomoku", "h8a1")
    for text, cause in (
        ("0,7", "--base 0"),
        ("16,1", "off the board"),
        ("8,8 9", "move 2"),
        ("8,8,9,9", "x,y"),
    ):
        with pytest.raises(InputError, match=cause):
            parse_moves("gomoku", text)


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["xx1/3/3 o"], "xx1/3/3:o -2"),
        (["xx1/3/3", "o"], "xx1/3/3:o -2"),
        (["XX.\n...\n...\nO to move"], "XX./.../...:O -2"),
        (["3/3/3 o moves b2 b1"], ".../.O./.X.:O 2"),
        (["2,2 2,3"], "b2b1 2"),
        (["--base", "0", "1,1 1,2"], "b2b1 2"),
    ],
)
def test_solve_takes_any_form_and_reads_its_own_output(words, line):
    assert run("solve", *TICTACTOE, "--format", "plain", *words).stdout == f"{line}\n"
    checked = run("solve", *TICTACTOE, "--check", input=f"{line}\n")
    assert (checked.exit_code, checked.stdout) == (0, f"{line}\n")


@pytest.mark.parametrize(
    "text",
    [
        "xx1/3/3 o\n1x1/1o1/3 o\n",
        "xx1/3/3 o -2\n1x1/1o1/3 o 2\n",
        "id,position\n1,xx1/3/3 o\n2,1x1/1o1/3 o\n",
        "position\nxx1/3/3 o\n1x1/1o1/3 o\n",
        '{"position": "xx1/3/3 o"}\n{"position": "1x1/1o1/3 o"}\n',
        "xx1/3/3 o\n2,2 2,3\n",
        'moves,note\nxx1/3/3 o,a\n"2,2 2,3",b\n',
    ],
)
def test_files_hold_fens_and_points(text, tmp_path):
    path, output = tmp_path / "positions.txt", tmp_path / "scores.csv"
    path.write_text(text)
    solved = run("solve", *TICTACTOE, "--input", path)
    assert [line.split()[-1] for line in solved.stdout.splitlines()] == ["-2", "2"], solved.stderr
    assert run("label", *TICTACTOE, path, "-o", output).exit_code == 0
    assert [line.split(",")[-1] for line in output.read_text().splitlines()] == ["score", "-2", "2"]


@pytest.mark.parametrize(
    "command", [["analyse"], ["rank"], ["search", "--depth", "2"], ["tree"], ["play", "--side", "none"]]
)
def test_other_commands_take_a_fen(command):
    result = run(*command, *TICTACTOE, "xx1/oo1/3 o")
    assert result.exit_code == 0
    assert "c2" in result.stdout


def test_review_starts_from_a_fen():
    result = run("review", *TICTACTOE, "--format", "plain", "xx1/oo1/3 o moves a1 c3")
    assert result.stdout.splitlines() == ["5 a1 3 -2 blunder", "6 c3 2 2 best"]
