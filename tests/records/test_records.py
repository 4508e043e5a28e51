"""Reading game records."""

import json
import random

import pytest

from inarow import Board, Game, InputError, records
from inarow.records import RecordError
from tests.records.reading import said, sample

PSQ = "Piskvorky 15x15, 11:11, 0\n8,8,10\n9,7,0\n1,15,3\nZoë.zip\nbob.exe\n-1\n1,Freestyle15\n"
SGF = "(;FF[4]GM[4]SZ[15]RU[0]RE[B+T]PB[Zoë.zip]PW[bob.exe]\n;B[hh]C[a \\] (;W[aa\\])];W[ig]\n;B[ao])\n"
SAVED = (
    '{"version": 1, "game": "gomoku", "first": "Zoë.zip", "second": "bob.exe", '
    '"moves": "h8i9a1", "result": "p1win"}\n'
)
SPIEL = sample("open-spiel-episode.json").decode()


def episode(moves, **more):
    board, steps = Board("connect4"), []
    for move in [None, *moves]:
        actions = [move if side == board.turn and move is not None else 0 for side in (1, 2)]
        if move in board.legal_moves():
            board.push(move)
        steps.append([{"action": actions[0], "observation": {"board": board.cells}}, {"action": actions[1]}])
    return {"configuration": {"columns": 7, "rows": 6, "inarow": 4}, "steps": steps, **more}


@pytest.mark.parametrize("text", [PSQ, SGF, SAVED], ids=["psq", "sgf", "saved"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_format_however_it_was_saved(tmp_path, text, encoding, end):
    (tmp_path / "game").write_bytes((text * 2).replace("\n", end).encode(encoding))
    found = list(records.read(tmp_path / "game"))
    assert [*map(said, found)] == [("gomoku", "h8i9a1", ("Zoë.zip", "bob.exe"), "p1win")] * 2
    assert found == list(records.parse(text * 2))
    assert found[0].board().moves == found[0].moves == (112, 98, 210)


def test_sgf_follows_the_main_line_and_reads_the_result():
    [record] = records.parse(
        "(;GM[4]SZ[9:7]RE[W+R];B[aa]C[opening move](;W[bb];B[ig](;W[dd])(;W[ee]))(;W[cc]))"
    )
    assert said(record) == ("mnk:9x7:5", "a7b6i1d4", ("", ""), "p2win")
    assert record.opening_plies == 1


@pytest.mark.parametrize(
    ("text", "game"),
    [
        (PSQ.replace("Freestyle15", "Renju"), "renju"),
        (PSQ.replace("Freestyle15", "Standard"), "gomoku:standard"),
        (PSQ.replace("Freestyle15", "Caro"), "caro"),
        (PSQ.replace("bob.exe", "renjusolver.zip"), "gomoku"),
        (SGF.replace("RU[0]", "RU[9]"), "caro:exact"),
        (SGF.replace("RU[0]", "RU[Renju]"), "renju"),
    ],
    ids=lambda value: value[:9],
)
def test_the_rule_is_read(text, game):
    assert next(records.parse(text)).game == Game.parse(game)


def test_sgf_may_set_up_a_position():
    [record] = records.parse("(;GM[4]SZ[6]AB[aa:ba][cc]AW[ff];B[dd])")
    assert (record.start.cells.count(1), record.start.turn, record.moves) == (3, 1, (21,))
    assert record.board().turn == 2


def test_a_kaggle_episode():
    won = episode([0, 1, 0, 1, 0, 1, 0], info={"TeamNames": ["a", "b"]})
    forfeited = episode([3, 9], statuses=["DONE", "INVALID"])
    assert [*map(said, records.parse(json.dumps([won, forfeited], indent=1)))] == [
        ("connect4", "1212121", ("a", "b"), "p1win"),
        ("connect4", "4", ("", ""), "p1win"),
    ]


def test_an_open_spiel_episode():
    assert [*map(said, records.parse(SPIEL))] == [("connect4", "4343434", ("A", "B"), "p1win")]
    forfeited = {
        "name": "open_spiel_tic_tac_toe",
        "configuration": {},
        "info": {"actionHistory": ["4", "1", "0"], "initialActions": [4, 1]},
        "statuses": ["DONE", "DONE"],
        "rewards": [1, -1],
    }
    [record] = records.parse(json.dumps(forfeited))
    assert (*said(record), record.opening_plies) == ("tictactoe", "b2b3a3", ("", ""), "p1win", 2)
    wide = SPIEL.replace('"columns": 7', '"columns": 9').replace('"x_in_row": 4', '"x_in_row": 5')
    assert next(records.parse(wide)).game == Game(9, 6, 5)


def test_the_callers_game_overrules_the_file_on_the_same_board():
    assert next(records.parse(PSQ, "mnk:15x15:6")).game == Game(15, 15, 6, False)
    assert next(records.parse("(;GM[1]RU[Japanese];B[hh])", "gomoku")).moves == (112,)
    with pytest.raises(RecordError, match="a game of gomoku, whose board is not that of connect4"):
        next(records.parse(PSQ, "connect4"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a game record .* it is empty"),
        ("hello\n", "not a game record .* starts with 'hello"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "not a game record"),
        ('{"moves": "4453"}', "JSON is not a game record"),
        ('{"a": ' * 21 + "1" + "}" * 21, "nest 20 deep"),
        ('{"a": ' + "9" * 5000 + "}", "too many digits"),
        (SAVED[:-9], "line 1 is not valid JSON, or is cut short"),
        (SAVED.replace('"version": 1', '"version": 9'), "upgrade"),
        (SAVED.replace("a1", "h8"), "game 1: move 3: h8 is taken"),
        (json.dumps(episode([3, 3])).replace('"action": 3', '"action": 2'), "step 1: the board does not"),
        ('{"configuration": {}, "steps": []}', "not of ConnectX"),
        ('{"configuration": {"openSpielGameName": "chess"}, "steps": []}', "not 'chess'"),
        (SPIEL.replace("actionHistory", "history"), "lacks its moves"),
        (SPIEL.replace('"2"', '"x2"'), "move 2: 'x2' is not the number"),
        (PSQ.replace("9,7,0", "8,8,0"), "move 2: h8 is taken"),
        (PSQ.replace("9,7,0", "16,7,0"), "move 2: 16,7 is off the board"),
        (PSQ.replace("9,7,0", "9,x,0"), "move 2: '9,x,0' is not x,y"),
        (PSQ.replace("1,15,3", "1,l5,3"), "move 3: '1,l5,3' is not x,y"),
        (PSQ.replace(",", ";"), "move 1: '8;8;10' is not x,y"),
        (PSQ.replace("15x15", "30x30"), "width must be"),
        (PSQ.replace("15x15", ""), "has no size"),
        (SGF[:-4], "cut short"),
        (SGF.replace("GM[4]", "GM[2]"), "not gomoku"),
        (SGF.replace("W[ig]", "B[ig]"), r"move 2: B\[ig\] is out of turn"),
        (SGF.replace("W[ig]", "W[pa]"), "move 2: 'pa' is not a point"),
        (SGF.replace(";W[ig]", "?W[ig]"), "line 2: .* is not SGF"),
        ("(;GM[4]" + "(;" * 1001, "nest 1,000 deep"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named(content, message):
    with pytest.raises(RecordError, match=message):
        list(records.parse(content))


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_BYTES", 1 << 20)
    (tmp_path / "long.psq").write_text(PSQ + "\n" * (1 << 20), encoding="utf-8")
    with pytest.raises(RecordError, match="at most 1 MB"):
        records.read(tmp_path / "long.psq")


def test_one_bad_game_need_not_lose_the_others():
    errors = []
    found = list(records.parse(SAVED + SAVED[:30] + "\n" + SAVED, on_error=errors.append))
    assert (len(found), [str(error)[:14] for error in errors]) == (2, ["game 2: line 2"])


@pytest.mark.parametrize(
    "text",
    [PSQ, SGF, SAVED, SPIEL, json.dumps(episode([3, 4])), "1. h8 i9\n2. h9 1-0\n"],
    ids=lambda text: text[:9],
)
def test_damaged_files_raise_only_input_errors(text):
    rng, refused = random.Random(1), 0
    for _ in range(400):
        at = rng.randrange(len(text))
        piece = rng.choice(["", "[]", "{}", "null", "-1", "1.5", '"', ")", "\n", "é", text[at : at + 9]])
        try:
            for record in records.parse(text[:at] + piece + text[at + rng.randrange(4) :]):
                record.board()
        except InputError:
            refused += 1
    assert 0 < refused < 400


def test_the_records_of_other_programs(outside_data):
    def games(name):
        return list(records.read(outside_data / "records" / name))

    [renju], [caro] = games("renju.psq"), games("caro.psq")
    assert (str(renju.game), len(renju.moves), renju.players[1]) == ("renju", 18, "YIXIN18.zip")
    assert (str(caro.game), len(caro.moves), caro.result) == ("caro", 42, "p2win")
    [psq], [kaggle] = games("freestyle.psq"), games("connectx_episode.json")
    assert (str(psq.game), len(psq.moves), psq.result) == ("mnk:20x20:5", 16, "p2win")
    assert said(kaggle)[1:] == ("44444333313347557776555766571112221122266", ("first", "second"), "p1win")
    assert [(each.players[0], each.result, each.opening_plies) for each in games("match.sgf")] == [
        ("rapfi", "p1win", 5),
        ("penta", "p2win", 5),
        ("rapfi", "p1win", 5),
    ]


def test_an_open_spiel_episode_may_give_its_size_in_the_games_string():
    episode = {
        "name": "open_spiel_connect_four",
        "configuration": {"openSpielGameString": "connect_four(rows=7,columns=8)"},
        "info": {"actionHistory": ["7"]},
    }
    [found] = records.parse(json.dumps(episode))
    assert (found.game.width, found.game.height, found.moves) == (8, 7, (7,))
