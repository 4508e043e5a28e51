"""`records.write`, and SGF's side lines and comments."""

from dataclasses import replace

import pytest

from inarow import Board, Game, InputError, records
from inarow.records import Record

GAME = Record(Game.parse("renju"), (112, 98, 84), ("Zoë [1d]", "张三"), "p2win")


@pytest.mark.parametrize("name", ["games.sgf", "games.PSQ"])
def test_games_come_back_as_they_were_written(tmp_path, name):
    games = [
        GAME,
        Record(Game.parse("mnk:20x9:5:standard"), (179, 0), ("", ""), None),
        replace(GAME, result="draw"),
    ]
    records.write(tmp_path / name, iter(games))
    assert list(records.read(tmp_path / name)) == games


def test_sgf_keeps_side_lines_comments_and_a_set_up_start(tmp_path):
    lines = (112, 98, 84, 3), (112, 98, 5), (112, 1, 2), (112, 1, 3), (7,)
    comments = {(): "root", (112, 98): "two\nlines ] \\", (112, 1, 3): "aside"}
    game = replace(
        GAME, start=Board.from_array("renju", [0] * 224 + [1], 2), side_lines=lines, comments=comments
    )
    records.write(tmp_path / "game.sgf", [game])
    [back] = records.read(tmp_path / "game.sgf")
    assert (back, back.side_lines, back.comments, back.notes) == (game, lines, comments, ())


def test_a_game_that_fills_the_largest_board_is_written(tmp_path):
    cells = [[cell for cell in range(400) if (cell % 20 // 2 + cell // 20) % 2 == side] for side in (0, 1)]
    game = Record(Game.parse("mnk:20x20:5"), sum(zip(*cells, strict=True), ()), ("", ""), "draw")
    records.write(tmp_path / "game.sgf", [game])
    assert list(records.read(tmp_path / "game.sgf")) == [game]


@pytest.mark.parametrize(
    ("name", "games", "cause"),
    [
        ("a.txt", [GAME], "ends in .sgf or .psq"),
        ("a.sgf", GAME, "list of Records"),
        ("a.sgf", [Record(Game.parse("connect4"), (3,), ("", ""), None)], "only five in a row"),
        ("a.sgf", [replace(GAME, side_lines=((112, 112),))], "h8 is taken"),
        ("a.psq", [GAME, replace(GAME, players=("12", "Bo"))], "cannot hold this record's players"),
        ("a.psq", [replace(GAME, game=Game.parse("caro:exact"))], "cannot hold this record's game"),
    ],
)
def test_what_cannot_be_written_leaves_the_file_alone(tmp_path, name, games, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=cause):
        records.write(tmp_path / name, games)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "game",
    [
        replace(GAME, opening_plies=2, comments={(112,): "on a given move", (112, 98, 84): "later"}),
        replace(GAME, comments={(112,): "Played in\nPiskvorky 8.7"}),
        replace(
            GAME,
            moves=(),
            start=Board.from_array("renju", [0] * 224 + [1], 2),
            side_lines=((0, 1), (2,)),
            comments={(0,): "a try"},
        ),
    ],
)
def test_sgf_loses_no_comment(tmp_path, game):
    records.write(tmp_path / "game.sgf", [game])
    [back] = records.read(tmp_path / "game.sgf")
    assert (back, back.comments, back.opening_plies, back.notes) == (
        game,
        game.comments,
        game.opening_plies,
        (),
    )
