"""Games stored by releases in which a six that is closed at both ends did not win at caro."""

import json
import pickle

import pytest

from inarow import Board, Game
from inarow.notation import parse_moves
from inarow.records import Record, _sgf
from tests.records.reading import noted, only, said

CLOSED_SIX = "b8a8c8h8d8a1f8c1g8e1e8"
PLAYED_ON = CLOSED_SIX + "b1o15d1"  # O makes five.
CARO = Game.parse("caro")


def saved(moves, result, **more):
    return json.dumps({"version": 1, "game": "caro", "moves": moves, "result": result, **more})


def pickled(moves, result):
    """As those releases pickled a record: with six fields."""

    class Old:
        def __reduce__(self):
            state = [CARO, tuple(parse_moves(CARO, moves)), ("a", "b"), result, None, 2]
            return object.__new__, (Record,), state

    return pickle.dumps(Old())


@pytest.mark.parametrize("game", [None, "caro"])
def test_a_saved_game_that_went_on_opens_whole(game):
    sgf = _sgf.write(Record(CARO, tuple(parse_moves(CARO, PLAYED_ON)), ("", ""), "p2win"))
    for content in saved(PLAYED_ON, "p2win"), sgf:
        assert said(only(content, game)) == ("caro:exact", PLAYED_ON, ("", ""), "p2win")
        assert noted(only(content, game), "closed at both ends")


def test_a_draw_whose_last_stone_made_a_closed_six():
    record = only(saved("d1", "draw", game="mnk:8x1:5:caro", start="oxx.xxxo\nX to move"))
    assert (record.game.rule, record.result, record.board().is_over) == ("caro-exact", "draw", True)
    assert noted(record, "closed at both ends")


def test_a_game_that_the_six_ended_stays_caro():
    record = only(saved(CLOSED_SIX, "p1win"))
    assert (record.game, record.notes) == (CARO, ())


def test_a_pickled_record():
    with pytest.warns(UserWarning, match="closed at both ends"):
        record = pickle.loads(pickled(PLAYED_ON, "p2win"))
    assert (record.board(), record.result, record.opening_plies) == (
        Board("caro:exact", PLAYED_ON),
        "p2win",
        2,
    )
    assert pickle.loads(pickle.dumps(record)).notes == record.notes != ()
    plain = pickle.loads(pickled("h8i9", "p1win"))
    assert (plain.game, plain.notes) == (CARO, ())
