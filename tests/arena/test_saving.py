"""What `inarow match --save` writes is read back as it was played."""

import pytest
from click.testing import CliRunner

from inarow import Board, records
from inarow.arena.referee import play_game
from inarow.cli import main
from inarow.records import _json, _sgf

NAMES = "a [1] \\ é", "b"


def first_legal(board):
    return board.legal_moves()[0]


def match(path, game):
    arguments = ["match", "1", "random", "--games", "2", "--game", game, "--hash", "1", "--save", str(path)]
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize("game", ["gomoku", "mnk:9x8:5:renju"])
def test_sgf_and_json_hold_the_same_games_and_are_added_to(tmp_path, game):
    for name in "games.sgf", "games.sgf", "games.jsonl":
        assert match(tmp_path / name, game).exit_code == 0
    found = list(records.read(tmp_path / "games.sgf"))
    assert found == list(records.read(tmp_path / "games.jsonl")) * 2
    assert [(str(each.game), each.opening_plies, each.board().is_over) for each in found] == [
        (game, 2, True)
    ] * 4
    assert [each.players for each in found[:2]] == [("1", "random"), ("random", "1")]


def test_sgf_is_refused_for_other_games_before_any_is_played(tmp_path):
    result = match(tmp_path / "games.sgf", "connect4")
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert "SGF holds only five in a row" in result.stderr


@pytest.mark.parametrize("write", [_json.write, _sgf.write])
@pytest.mark.parametrize("starter", [0, 1])
def test_a_game_from_a_set_up_position(write, starter):
    opening = Board.from_diagram("mnk:6x2:5", "1oooo1/6 o")
    game = play_game(opening, (first_legal, first_legal), starter)
    assert (game.winner, game.opening_plies, game.opening()) == (1 - starter, 0, opening)
    [record] = records.parse(write(game.saved(NAMES)))
    assert record == game.saved(NAMES)
    assert (record.start, record.result, record.players[starter]) == (opening, "p2win", NAMES[0])


@pytest.mark.parametrize("write", [_json.write, _sgf.write])
def test_a_forfeit_keeps_its_result(write):
    game = play_game(Board("gomoku"), (first_legal, lambda board: 0))
    [record] = records.parse(write(game.saved(NAMES), game.forfeit))
    assert (record.moves, record.result) == ((0,), "p1win")


def test_having_only_forbidden_moves_is_a_draw():
    opening = Board.from_diagram("mnk:7x1:5:renju", "xxx1xx1 o")
    game = play_game(opening, (lambda board: 3, lambda board: 6))
    assert (game.board.moves, game.winner, game.forfeit) == ((6,), None, None)
