"""SGF as other programs write it."""

import pytest

from inarow import Board, records
from inarow.records import RecordError
from tests.records.reading import noted, only, said, sample

FIVE = ";B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea]"
DOUBLE_THREE = ";B[fh];W[aa];B[gh];W[ac];B[hg];W[ae];B[hf];W[ag];B[hh]"


@pytest.mark.parametrize(
    ("name", "game", "moves", "notes"),
    [
        ("gm1", "gomoku", "h8h9i9g7i10i8", ["GM[1] is not gomoku's"]),
        ("gm5", "gomoku", "h8h9j10i9i11", ["GM[5] is not gomoku's"]),
        ("ru-gomoku", "gomoku", "h8i9", []),
        ("shift-jis", "renju", "h8i9", []),
        ("shift-jis-comment", "gomoku", "h8i9i7g9", []),
        ("renju-pass", "renju", "h8i9i7g9", ["move 5 is a pass"]),
        ("variations", "gomoku", "h8i9h9h10g9", []),
    ],
)
def test_the_samples(name, game, moves, notes):
    record = only(sample(f"{name}.sgf"))
    assert said(record)[:2] == (game, moves)
    assert noted(record, *notes)


def test_long_and_small_property_names():
    assert [said(each)[:2] for each in records.parse(sample("ff3.sgf"))] == [("gomoku", "h8i9")] * 2
    record = only("(;GaMe[4]sz[9]PlayerBlack[A]Pw[B]REsult[W+]Black[aa]White[bb];b[cc])")
    assert said(record) == ("mnk:9x9:5", "a9b8c7", ("A", "B"), "p2win")


@pytest.mark.parametrize(
    ("charset", "codec", "name"),
    [
        ("GB2312", "gbk", "张三喆"),
        ("Shift_JIS", "cp932", "髙ゾ能"),
        ("windows-31j", "cp932", "表"),
        ("Big5", "big5", "也許功"),
        ("EUC-KR", "euc_kr", "김"),
        ("windows-1251", "cp1251", "Иван"),
        ("ISO-8859-1", "cp1252", "Šárka"),
        ("ISO-2022-JP", "iso2022_jp", "山田"),
        ("UTF-8", "utf-8", "张三"),
        ("GB2312", "utf-8-sig", "张三"),
        ("GB2312", "utf-16", "张三"),
        ("UTF-16", "utf-8", "张三"),
    ],
)
def test_the_stated_encoding_holds_unless_the_file_was_saved_again(charset, codec, name):
    record = only(f"(;PB[{name}]CA[{charset}]PW[{name}]RU[4];B[hh]C[{name}];W[ig])".encode(codec))
    assert said(record) == ("renju", "h8i9", (name, name), None)
    assert noted(record)


def test_each_game_has_its_own_encoding():
    found = records.parse(sample("gb2312.sgf") + sample("shift-jis.sgf") + "(;CA[UTF-8]PB[Zoë])".encode())
    assert [each.players for each in found] == [("张三", "李四"), ("Ann", "山田能"), ("Zoë", "")]


@pytest.mark.parametrize("charset", [b"", b"CA[Klingon]", b"CA[zip]", b"CA[Big5]"])
def test_names_that_may_be_garbled_get_a_note(charset):
    assert noted(only(b"(;" + charset + b"PB[\x81\x20\xff];B[hh])"), "may be garbled")


@pytest.mark.parametrize(
    "root",
    ["GM[1]SZ[19]", "GM[1]", "GM[1]SZ[9]RU[Chinese]", "SZ[19]KM[6.5]", "FF[3]SiZe[19]RUles[Japanese]"],
)
def test_go_is_refused_unless_it_ends_in_five_or_the_game_is_named(root):
    with pytest.raises(RecordError, match="a game of Go"):
        only(f"(;{root};B[dd];W[gg];B[cc];W[];B[])")
    assert only(f"(;{root}{FIVE})").result == "p1win"
    assert noted(only("(;GM[1]SZ[19];B[dd])", "mnk:19x19:5"))


@pytest.mark.parametrize(
    ("word", "game"),
    [
        *((word, "renju") for word in ["RIF", "Soosyrv-8", "Taraguchi-10", "Free Renju", "有禁手"]),
        ("Gomoku (standard)", "gomoku:standard"),
        ("Free-style", "gomoku"),
        ("caro-exact", "caro:exact"),
    ],
)
def test_words_for_rules(word, game):
    record = only(f"(;GM[4]RU[{word}];B[hh])")
    assert (str(record.game), record.notes) == (game, ())


@pytest.mark.parametrize(
    ("words", "result"),
    [("B", "p1win"), ("White wins", "p2win"), ("0-1", "p2win"), ("0", "draw"), ("Draw", "draw"), ("?", None)],
)
def test_words_for_results(words, result):
    record = only(f"(;GM[4]RE[{words}];B[hh])")
    assert (record.result, record.notes) == (result, ())


def test_unknown_words_get_a_note():
    record = only("(;GM[4]RU[Swap9]RE[adjourned];B[hh])")
    assert said(record) == ("gomoku", "h8", ("", ""), None)
    assert noted(record, "'Swap9' is unknown", "'adjourned' is not understood")


def test_a_set_up_may_take_stones_away():
    start = only(sample("setup-ae.sgf")).start
    assert start.cells == Board("gomoku", "h8 g8 i8 a15 j8 c15").cells


@pytest.mark.parametrize(
    ("nodes", "moves", "note"),
    [
        (";B[hh];W[tt];B[aa]", "h8", "move 2 is a pass"),
        (";B[hh];W[];B[];W[ig]", "h8i9", "a pass at move 2"),
        (";B[hh];W[ig];B[]", "h8i9", "a pass at move 3"),
        (";B[hh];AE[hh];B[ig]", "h8", "AE changes the board before move 2"),
        (";B[hh](;W[ig](;B[aa])(;B[bb]))(;W[hh])(;B[bb])", "h8i9a15", "2 side lines are left out"),
        (DOUBLE_THREE + ";W[oo];B[no]", "f8a15g8a13h9a11h10a9", "move 9: h8 is forbidden"),
    ],
)
def test_what_cannot_be_shown_is_named_and_the_rest_opens(nodes, moves, note):
    record = only(f"(;GM[4]RU[Renju]RE[B+R]{nodes})")
    assert said(record) == ("renju", moves, ("", ""), "p1win")
    assert noted(record, note)


def test_white_may_begin():
    record = only("(;GM[4];W[hh];B[ig])")
    assert (record.start.turn, record.moves, record.board().cells[112]) == (2, (112, 98), 2)


@pytest.mark.parametrize(
    ("root", "game", "result"),
    [("RU[4]", "renju", "p2win"), ("RE[W+F]", "renju", "p2win"), ("RE[B+R]", "gomoku", "p1win")],
)
def test_a_last_double_three(root, game, result):
    record = only(f"(;GM[4]{root}{DOUBLE_THREE})")
    assert (str(record.game), len(record.moves), record.result) == (game, 8 + (game == "gomoku"), result)


def test_a_resignation_that_is_written_as_a_move():
    found = only("(;FF[4]SZ[15];B[hh];W[ig];B[resign])")
    assert (len(found.moves), found.result) == (2, "p2win")
