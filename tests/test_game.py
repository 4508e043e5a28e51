import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given

from inarow import Game, GameError
from tests.strategies import games


@pytest.mark.parametrize(
    ("name", "game"),
    [
        ("tictactoe", Game(3, 3, 3, False)),
        ("connect4", Game()),
        ("gomoku", Game(15, 15, 5, False)),
        ("connect:9x5", Game(9, 5, 4, True)),
        ("connect:7x9:5", Game(7, 9, 5, True)),
        ("mnk:5x4:4", Game(5, 4, 4, False)),
    ],
)
def test_names(name, game):
    assert Game.parse(name) == Game.parse(f" {name.upper()}\n") == Game.parse(game) == game
    assert str(game) == name


@given(games())
def test_every_game_survives_its_name_and_a_pickle(game):
    assert Game.parse(str(game)) == pickle.loads(pickle.dumps(game)) == game


def test_games_are_frozen_and_hashable():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Game().width = 8
    assert len({Game(), Game.parse("connect:7x6:4"), Game(gravity=False)}) == 2


def test_numpy_fields_become_python_ones():
    game = Game(np.int8(20), np.uint8(20), np.int64(5), np.False_)
    assert [type(field) for field in dataclasses.astuple(game)] == [int, int, int, bool, str]
    assert game.cells == 400


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"width": 0}, "width .* from 1 to 20, not 0"),
        ({"width": 21}, "width .* from 1 to 20, not 21"),
        ({"height": -1}, "height .* from 1 to 20, not -1"),
        ({"height": 10**5000}, "height .* from 1 to 20, not a huge number"),
        ({"k": 1}, "k .* from 2 to 7"),
        ({"k": 8}, "k .* from 2 to 7, the longer side"),
        ({"width": 1, "height": 1, "k": 2}, "longer side must be at least 2"),
        ({"width": 7.0}, "whole number"),
        ({"width": True}, "whole number"),
        ({"width": "7"}, "whole number"),
        ({"gravity": "no"}, "True or False"),
        ({"gravity": None}, "True or False"),
        ({"gravity": np.array([True, False])}, "True or False"),
    ],
)
def test_fields_past_the_limits_are_refused_with_the_limit(fields, message):
    with pytest.raises(GameError, match=message):
        Game(**fields)


@pytest.mark.parametrize(
    "name", ["", "chess", "connect:7", "connect:7x6:", "connect:-7x6", "mnk:5x5", "connect:\u0667x6"]
)
def test_an_unknown_name_is_answered_with_the_known_ones(name):
    with pytest.raises(GameError, match=r"unknown game .* mnk:WxH:K"):
        Game.parse(name)


@pytest.mark.parametrize("name", [None, 4, b"connect4", ["connect4"]])
def test_a_name_is_text(name):
    with pytest.raises(GameError, match="a Game or a name"):
        Game.parse(name)


@pytest.mark.parametrize("game", [Game(), Game(3, 3, 3, False)], ids=str)
def test_a_score_tells_how_long_the_game_lasts(game):
    for ply in range(game.cells + 1):
        assert game.plies_left(ply, 0) == game.cells - ply
        for stone in range(max(ply, 1), game.cells + 1):
            sign = 1 if (stone - ply) % 2 else -1
            assert game.plies_left(ply, sign * game.win_score(stone)) == stone - ply
