"""Piskvork's records: results, seats, losing last moves, and the rule that fits."""

import pytest

from inarow.records import RecordError
from tests.records.reading import noted, only, said, sample

ZIPS = ("A.zip", "B.zip")
FOUL = ("renju", "f8a1g8a3h9a5h10a7", ("A.exe", "B.exe"), "p2win")


def psq(moves, footer, seat=0):
    return f"Piskvorky 15x15, 11:11, {seat}\n" + "\n".join([*moves.split(), *ZIPS, *footer.split()])


@pytest.mark.parametrize(
    ("name", "expected", "notes"),
    [
        ("caro-six", ("caro", "b8a8c8h8d8a1f8c1g8e1e8", ZIPS, "p1win"), []),
        ("caro-exact-open-six", ("caro:exact", "b8a1c8c1d8e1f8g1g8i1e8k1", ZIPS, "draw"), ["exact caro"]),
        ("timeout-result", ("gomoku", "h8i9h9h7g9", ZIPS, "p1win"), []),
        ("illegal-last-move", ("gomoku", "h8i9h9h7", ZIPS, "p2win"), ["move 5: h8 is taken; it loses"]),
        ("renju-foul", FOUL, ["read as renju", "move 9: h8 is forbidden"]),
        ("second-seat-began", ("gomoku", "h8a1i8a3j8a5k8a7l8", ("winner.exe", "loser.exe"), "p1win"), []),
    ],
)
def test_the_samples(name, expected, notes):
    record = only(sample(f"{name}.psq"))
    assert said(record) == expected
    assert noted(record, *notes)


def test_a_named_game_is_not_second_guessed():
    foul = sample("renju-foul.psq")
    assert said(only(foul, "renju")) == FOUL
    assert noted(only(foul, "renju"), "h8 is forbidden")
    assert (len(only(foul, "gomoku").moves), only(foul, "gomoku").result) == (9, None)
    with pytest.raises(RecordError, match="move 12: the game is over"):
        only(sample("caro-exact-open-six.psq"), "gomoku")


@pytest.mark.parametrize(("status", "result"), [(b"-1", None), (b"-1\n1,Fast", "p1win"), (b"15", "p1win")])
def test_a_double_three_is_no_foul_unless_it_ended_the_game(status, result):
    record = only(sample("renju-foul.psq").replace(b"B.exe\r\n0", b"B.exe\r\n" + status))
    assert (str(record.game), len(record.moves), record.result) == ("gomoku", 9, result)


def test_play_after_an_overline_shows_the_standard_rule():
    record = only(sample("caro-exact-open-six.psq").replace(b"Caro", b"Friday"))
    assert (str(record.game), len(record.moves)) == ("gomoku:standard", 12)
    assert noted(record, "states no rule")


@pytest.mark.parametrize(
    ("footer", "seat", "players", "result"),
    [
        ("-1 2,Open", 0, ZIPS, "p2win"),
        ("-1 0,2024", 0, ZIPS, "draw"),
        ("-1 7,Open", 0, ZIPS, None),
        ("-1 2,Open", 1, ZIPS[::-1], "p1win"),
    ],
)
def test_the_result_goes_by_seat(footer, seat, players, result):
    assert said(only(psq("8,8,5 9,9,5", footer, seat)))[2:] == (players, result)


@pytest.mark.parametrize("point", ["16,1", "0,0", "-4,3"])
def test_a_last_move_off_the_board_loses(point):
    record = only(psq(f"8,8,5 {point},5", "-1"))
    assert (record.moves, record.result) == ((112,), "p1win")
    assert noted(record, "move 2 is off the board")


def test_the_judge_swaps_the_numbers_after_an_opening_of_odd_length():
    record = only(psq("8,8,0 9,9,0 7,7,0 1,1,40 2,2,35", "-1 2,Freestyle"))
    assert record.result == "p1win"
    assert noted(record, "the side to move")
    assert noted(only(psq("8,8,0 9,9,0 7,7,0 1,1,0 2,2,35", "-1 1,Freestyle")))


def test_the_board_outweighs_a_stated_result():
    record = only(sample("caro-six.psq").replace(b"1,Caro", b"2,Freestyle"))
    assert record.result == "p1win"
    assert noted(record, "the file states a win for the second player")


def test_a_lone_name_is_left_out_with_a_note():
    found = only("Piskvorky 15x15, 11:11, 0\n8,8,10\npbrain-a.exe\n-1\n")
    assert found.players == ("", "")
    assert noted(found, "only one player")
