"""Plain lists of games."""

import pytest

from inarow import Board, NotationError, records
from tests.pipes import run
from tests.records.reading import noted, only, said, sample

GAMES = ["h8i9h9h10", "h8h9i9j10"]


@pytest.mark.parametrize(
    "content",
    [
        sample("numbered-games.txt"),
        "# mine\nh8i9h9h10\n\nH8 H9 I9 J10\n",
        "1.h8 2.i9 3.h9 4.h10\n1) h8 h9 3) i9 j10\n",
        "1. h8 i9\n2. h9 h10\n\n1. h8 h9\n2. i9 j10\n",
        "8,8 9,7 8,7 8,6\n8,8 8,7 9,7 10,6\n",
        "id;moves\n1;1. h8 i9 2. h9 h10\n2;h8h9i9j10\n",
    ],
    ids=range(6),
)
def test_a_list_however_it_is_written(content):
    named, guessed = list(records.parse(content, "renju")), list(records.parse(content))
    assert [(*said(each)[:2], each.notes) for each in named] == [("renju", moves, ()) for moves in GAMES]
    assert [said(each)[:2] for each in guessed] == [("gomoku", moves) for moves in GAMES]
    assert all(noted(each, "gomoku is a guess") for each in guessed)


def test_columns_results_and_the_base():
    found = records.parse("4453 0-1\n1. 4 4\n2. 5 1/2-1/2\n1212121\n44 *\n")
    assert [said(each)[1::2] for each in found] == [
        ("4453", "p2win"),
        ("445", "draw"),
        ("1212121", "p1win"),
        ("44", None),
    ]
    assert next(records.parse("330", base=0)).moves == (3, 3, 0)
    assert only("3/1x1/3 o", "tictactoe").start == Board("tictactoe", "b2")


def test_a_bad_line_is_named_and_the_others_open():
    errors = []
    assert len(list(records.parse("44\n\n49\n45\n", on_error=errors.append))) == 2
    assert [str(error)[:32] for error in errors] == ["game 2: line 3: move 2: column 9"]


def test_numbered_moves_are_positions_too(tmp_path):
    assert Board("connect4", "1. 4 4 2. 5 3") == Board("connect4", "4453")
    with pytest.raises(NotationError):
        Board("gomoku", "1. h8 i9 4. h9")
    (path := tmp_path / "games.txt").write_bytes(sample("numbered-games.txt"))
    result = run("search", "--game", "gomoku", "--depth", "1", "--format", "plain", "--input", path)
    assert [line.split()[0] for line in result.stdout.splitlines()] == GAMES


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("1) h8 i9 h9 h10\n2) h8 h9 i9 j10\n", "each numbered line"),
        ("Game 1: h8 i9 h9 h10\nGame 2\n1. h8 h9 2. i9 j10\n", ""),
        ('[Black "Ann"]\n\n1. h8 i9\n2. h9 h10\n\n[Black "Bob"]\n1. h8 h9 2. i9 j10\n', "tags"),
        ('{"moves": "h8i9h9h10"}\n{"moves": "h8h9i9j10"}\n', ""),
        ('[{"game": 1, "moves": "h8i9h9h10"}, {"game": 2, "moves": "h8h9i9j10"}]', ""),
        ("black,white,moves\nAnn,Bob,h8i9h9h10\nBob,Ann,h8h9i9j10\n", "left out: 'black, white'"),
    ],
    ids=range(6),
)
def test_a_list_with_more_than_moves(content, note):
    found = list(records.parse(content, "gomoku"))
    assert [said(each)[1] for each in found] == GAMES
    assert noted(found[0], note) if note else not found[0].notes


def test_a_tables_last_column_may_hold_the_result():
    found = only("moves,result\n4453,0-1\n", "connect4")
    assert (found.result, found.notes) == ("p2win", ())


@pytest.mark.parametrize("text", ["h8 i9 h9 h8\n", "h8i9h9h8"])
@pytest.mark.parametrize("game", [None, "gomoku"])
def test_the_illegal_move_of_an_only_game_is_named(text, game):
    with pytest.raises(records.RecordError, match="as gomoku, move 4: h8 is taken"):
        list(records.parse(text, game))
