import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import IllegalMoveError, NotationError, OptionError
from inarow.notation import format_move, format_moves, parse_moves
from tests.strategies import games


@pytest.mark.parametrize(
    ("game", "base", "spellings", "moves"),
    [
        ("connect4", 1, ["4453", "4 4 5 3", "4,4, 5,3", " 44\t53\r\n", "ddec", "D d,EC"], [3, 3, 4, 2]),
        ("connect4", 0, ["3342", "ddec"], [3, 3, 4, 2]),
        ("connect4", 1, ["", " ", "start", "START\n"], []),
        ("connect:9x5", 1, ["19", "ai"], [0, 8]),
        ("connect:10x6", 1, ["4 4 10", "4,4,10", "ddj"], [3, 3, 9]),
        ("connect:10x6", 0, ["3390", "3 3 9 0"], [3, 3, 9, 0]),
        ("connect:12x6", 1, ["11", "k"], [10]),
        ("connect:12x6", 0, ["0 11", "al"], [0, 11]),
        ("tictactoe", 1, ["b2a1", "b2 a1", "B2, A1"], [4, 6]),
        ("tictactoe", 0, ["a3c1"], [0, 8]),
        ("gomoku", 1, ["a15i10o1"], [0, 83, 224]),
    ],
)
def test_spellings(game, base, spellings, moves):
    for text in spellings:
        assert parse_moves(game, text, base=base) == moves


@pytest.mark.parametrize(
    ("game", "text", "kind", "message"),
    [
        ("connect4", "440", NotationError, "move 3: there is no column 0.* base=0 or --base 0"),
        ("connect:10x6", "3390", NotationError, "separate the numbers.* --base 0"),
        ("connect:12x6", "4453", NotationError, "separate the numbers with spaces or use letters$"),
        ("connect4", "448", IllegalMoveError, "move 3: column 8 is off the board.* 1 to 7"),
        ("connect4", "ah", IllegalMoveError, "move 2: column h is off the board.* a to g"),
        ("connect4", "4d", NotationError, "move 2: 'd' is not a column number"),
        ("connect4", "d4", NotationError, "move 2: '4' is not a column letter"),
        ("connect4", "-1", NotationError, "move 1: '-'"),
        ("connect4", "4\u00b2", NotationError, "move 2"),
        ("connect4", "4" * 10_001, NotationError, "at most 10,000 characters"),
        ("connect4", 4453, NotationError, "must be text"),
        ("tictactoe", "b2 d1", IllegalMoveError, "move 2: d1 is off the board.* a1 to c3"),
        ("tictactoe", "a0", IllegalMoveError, "move 1: a0 is off the board"),
        ("tictactoe", "b2 a", NotationError, "move 2: 'a' is not a cell"),
        ("tictactoe", "51", NotationError, "move 1: '51' is not a cell"),
        ("tictactoe", "a" + "1" * 5000, NotationError, "move 1: .{,20} is not a cell"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_text_is_refused_with_its_place(game, text, kind, message):
    with pytest.raises(kind, match=message):
        parse_moves(game, text)


@given(games(), st.integers(0, 1), st.data())
def test_written_moves_are_one_word_and_read_back(game, base, data):
    moves = data.draw(st.lists(st.integers(0, game.move_count - 1)))
    text = format_moves(game, moves, base=base)
    assert text.split() == [text]
    assert parse_moves(game, text, base=base) == moves
    one_by_one = " ".join(format_move(game, move, base=base) for move in moves)
    assert parse_moves(game, one_by_one, base=base) == moves


def test_columns_that_spell_start_are_not_the_empty_board():
    moves = [18, 19, 0, 17, 19]
    assert parse_moves("connect:20x6", format_moves("connect:20x6", moves)) == moves


def test_how_moves_are_written():
    assert format_moves("connect4", np.array([3, 3, 4, 2])) == "4453"
    assert format_moves("connect4", []) == "start"
    assert format_moves("connect:10x6", [3, 9]) == "dj"
    assert format_moves("connect:10x6", [3, 9], base=0) == "39"
    assert format_moves("tictactoe", [4, 6]) == "b2a1"


@pytest.mark.parametrize("move", [-1, 7, 1.0, True, None])
def test_only_a_move_can_be_written(move):
    with pytest.raises(IllegalMoveError, match="from 0 to 6"):
        format_move("connect4", move)


@pytest.mark.parametrize("base", [2, -1, "0", None, False])
def test_the_base_is_0_or_1(base):
    for call, moves in [(parse_moves, ""), (format_move, 0), (format_moves, [])]:
        with pytest.raises(OptionError, match="base"):
            call("tictactoe", moves, base=base)
