"""What `inarow label` writes."""

import gzip
import json

import numpy as np
import pytest

from inarow import Board, Engine
from tests.batch.samples import late_boards, move_rows
from tests.datasets.running import label, labelled, rows_of
from tests.pipes import run

GAME = "connect:4x4:3"
BOARDS = late_boards(GAME, 60)
CONTENT = "".join(json.dumps({"board": board.cells}) + "\n" for board in BOARDS)


@pytest.mark.parametrize("weak", [False, True])
def test_every_move_is_scored_as_the_engine_scores_it(tmp_path, weak):
    result = label(tmp_path, CONTENT, "--game", GAME, "--per-move", *["--weak"] * weak, output="out.npz")
    with np.load(result.path) as saved:
        assert saved["score"].tolist() == [Engine().solve(board, weak=weak).score for board in BOARDS]
        assert saved["scores"].tolist() == move_rows(BOARDS, weak=weak)
        assert saved["board"].tolist() == [list(board.cells) for board in BOARDS]


@pytest.mark.parametrize("options", [[], ["--per-move"]])
def test_values_at_a_depth(tmp_path, options):
    rows = labelled(tmp_path, CONTENT, "--game", GAME, "--depth", 3, *options, output="out.jsonl")
    assert [row["value"] for row in rows] == [Engine().search(board, depth=3).value for board in BOARDS]


def test_illegal_moves_are_blank(tmp_path):
    content, options = "moves\n1111\n", ["--game", GAME, "--per-move"]
    heading, row = labelled(tmp_path, content, *options)
    assert heading == ["moves", "score", "score_1", "score_2", "score_3", "score_4"]
    assert [cell == "" for cell in row] == [False, False, True, False, False, False]
    assert labelled(tmp_path, content, *options, output="out.jsonl")[0]["scores"][0] is None


def test_the_users_columns_survive_in_every_format(tmp_path):
    content = '{"moves": "003344", "score": 1.5, "tag": "é"}\n{"moves": "3344", "score": -2, "late": [1]}\n'
    first = Engine().solve(Board("connect4", "003344", base=0)).score
    assert labelled(tmp_path, content, "--base", 0, output="out.jsonl") == [
        {"moves": "003344", "score": 1.5, "tag": "é", "inarow_score": first},
        {"moves": "3344", "score": -2, "late": [1], "inarow_score": 18},
    ]
    assert labelled(tmp_path, content, "--base", 0) == [
        ["moves", "score", "tag", "late", "inarow_score"],
        ["003344", "1.5", "é", "", str(first)],
        ["3344", "-2", "", "[1]", "18"],
    ]
    with np.load(label(tmp_path, content, "--base", 0, output="out.npz").path) as saved:
        assert {name: saved[name].tolist() for name in saved} == {
            "moves": ["003344", "3344"],
            "score": [1.5, -2],
            "tag": ["é", ""],
            "late": ["", "[1]"],
            "inarow_score": [first, 18],
        }


def test_an_archive_has_numbers_where_a_table_had_them(tmp_path):
    with np.load(label(tmp_path, "moves,id,code\n4455,1,07\n4455,-2,8\n", output="out.npz").path) as saved:
        assert [saved[name].tolist() for name in saved] == [["4455"] * 2, [1, -2], ["07", "8"], [18, 18]]


def test_text_never_becomes_a_formula(tmp_path):
    rows = labelled(tmp_path, "moves,=a,b,c,d,e\n4455,=1+1,@SUM(A1),-2+3,-2.5,+x\n")
    assert rows == [
        ["moves", "'=a", "b", "c", "d", "e", "score"],
        ["4455", "'=1+1", "'@SUM(A1)", "'-2+3", "-2.5", "'+x", "18"],
    ]


def test_a_pipe_in_and_gzip_out(tmp_path):
    assert run("label", "-", "-o", tmp_path / "out.tsv.gz", input="4455\n").exit_code == 0
    assert gzip.decompress((tmp_path / "out.tsv.gz").read_bytes()) == b"moves\tscore\r\n4455\t18\r\n"


@pytest.mark.parametrize(
    "name",
    [
        "out.csv",
        "out.csv.partial",
        "out.csv.resume",
        pytest.param("linked", marks=pytest.mark.posix("links")),
    ],
)
def test_the_input_is_never_overwritten(tmp_path, name):
    if name == "linked":
        (tmp_path / "out.csv").symlink_to(name)
    result = label(tmp_path, "4455\n", name=name)
    assert (result.exit_code, (tmp_path / name).read_text()) == (1, "4455\n")
    assert "would overwrite the input" in result.stderr


def test_an_unknown_format_is_a_usage_error(tmp_path):
    assert label(tmp_path, "4455\n", output="out.xlsx").exit_code == 2


def test_the_published_data_sets(outside_data, tmp_path):
    def rows(name, *options):
        output = tmp_path / "out.jsonl"
        assert run("label", outside_data / "boards" / name, "-o", output, *options).exit_code == 0
        return rows_of(output)

    final = rows("tic-tac-toe.data", "--game", "tictactoe")
    assert len(final) == 958
    for row in final:
        x_moved_last = list(row.values()).count("x") > list(row.values()).count("o")
        assert (row["score"] < 0 and x_moved_last) == (row["column10"] == "positive")

    refused = run("label", outside_data / "boards" / "connect_4.tsv.gz", "-o", tmp_path / "out.csv")
    assert "--cells 0,1,2 or --cells 0,2,1" in refused.stderr
    openings = rows("connect_4.tsv.gz", "--cells", "0,2,1", "--weak")
    assert len(openings) == 67_557
    assert all(row["target"] == "021"[row["score"]] for row in openings)

    for row in rows("refmoves.jsonl", "--per-move"):
        assert row["inarow_score"] == row["score"]
        assert [-99 if score is None else score for score in row["inarow_scores"]] == row["move score"]
