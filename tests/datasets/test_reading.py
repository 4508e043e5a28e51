"""The files that `inarow label` reads, and those that it refuses."""

import gzip
import io
import json

import numpy as np
import pytest

from inarow import Engine
from tests.batch.samples import full_boards, grids, late_boards
from tests.datasets.running import label, labelled, rows_of

BOARDS = full_boards("connect4", 6, empty=11) + full_boards("connect4", 6, empty=12)
EVEN = BOARDS[6:]
SCORES = [str(Engine().solve(board).score) for board in BOARDS]
TABLE = 'id,moves,note\n1,4455,"café, noir"\n2,445566,\n'
EXPECTED = [["id", "moves", "note", "score"], ["1", "4455", "café, noir", "18"], ["2", "445566", "", "18"]]


def lines(rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def scores(rows):
    return [row[-1] for row in rows[1:]]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.rstrip(),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\n\n,,\n"),
        *(TABLE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(TABLE.encode()),
        "My games\n\n" + TABLE,
        "Games, with their moves,\n" + TABLE,
        "id;moves;note\n1;4455;café, noir\n2;445566;\n",
        "sep=;\nid;moves;note\n1;4455;café, noir\n2;445566\n",
        "id\tmoves\tnote\n1\t4455\tcafé, noir\nid\tmoves\tnote\n2\t445566\t\n",
    ],
    ids=range(13),
)
def test_a_table_however_it_was_saved(tmp_path, content):
    assert labelled(tmp_path, content) == EXPECTED


def test_headings_in_any_case_or_named_by_the_user(tmp_path):
    assert labelled(tmp_path, "MOVES\n4455\n") == [["MOVES", "score"], ["4455", "18"]]
    assert scores(labelled(tmp_path, "id,line\n7,4455\n", "--column", "Line")) == ["18"]
    assert labelled(tmp_path, "7,4455\n", "--column", "2")[1] == ["7", "4455", "18"]


def test_digits_that_a_data_frame_made_a_float(tmp_path):
    assert labelled(tmp_path, "moves\n4455.0\n")[1] == ["4455.0", "18"]
    assert label(tmp_path, "moves\n1234567123456712.0\n").exit_code == 1


def test_a_damaged_first_row_is_not_taken_for_headings(tmp_path):
    rows = [[f"p{cell}" for cell in range(42)], ["NaN", *BOARDS[0].cells[1:]], *(b.cells for b in BOARDS)]
    result = label(tmp_path, lines(rows))
    assert "line 2: a cell holds 'NaN'" in result.stderr
    assert scores(rows_of(result.path)) == ["", *SCORES]


def test_a_list_of_positions(tmp_path):
    assert labelled(tmp_path, "# openings\n4455\n\nddee\n") == [
        ["moves", "score"],
        ["4455", "18"],
        ["ddee", "18"],
    ]
    assert labelled(tmp_path, "4455 3\n4 4 5 5\n")[1:] == [["4455", "3", "18"], ["4455", "", "18"]]
    assert labelled(tmp_path, "") == [["moves", "score"]]


@pytest.mark.parametrize(
    "content",
    [
        npy(grids(BOARDS)),
        npy(np.asfortranarray(grids(BOARDS).reshape(-1, 42), ">f4")),
        npy(np.array(["".join(str(move + 1) for move in board.moves) for board in BOARDS])),
        "".join(json.dumps({"board": board.cells}) + "\n" for board in BOARDS),
        "".join(json.dumps({"moves": board.moves}) + "\n" for board in BOARDS),
        "".join(f"{board.to_array().tolist()}\n" for board in BOARDS),
        "Board\n" + "".join("".join(".XO"[cell] for cell in board.cells) + "\n" for board in BOARDS),
        lines(board.cells for board in BOARDS),
        lines([range(42), *(board.cells for board in BOARDS)]),
        lines(([f"{(0, 1, -1)[cell]}.0" for cell in board.cells] + ["win"] for board in BOARDS), ";"),
        lines((board.cells for board in BOARDS), " "),
        lines([(0, 2, 1)[cell] for cell in board.cells] for board in BOARDS),
    ],
    ids=range(12),
)
def test_boards_in_every_form(tmp_path, content):
    assert scores(labelled(tmp_path, content)) == SCORES


@pytest.mark.parametrize(
    ("order", "arrange"),
    [("rows-up", np.flipud), ("columns", np.transpose), ("columns-up", lambda grid: grid[::-1].T)],
)
def test_cell_orders_and_codes(tmp_path, order, arrange):
    content = lines(["ery"[cell] for cell in arrange(board.to_array()).flat] for board in BOARDS)
    assert scores(labelled(tmp_path, content, "--cells", "e,r,y", "--order", order)) == SCORES


def test_two_legal_readings_are_refused_until_the_user_chooses(tmp_path):
    content = lines(board.cells for board in EVEN)
    refused = label(tmp_path, content)
    assert refused.exit_code == 1
    assert "--cells 0,1,2 or --cells 0,2,1" in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["input"]
    assert scores(labelled(tmp_path, content, "--cells", "0,1,2")) == SCORES[6:]


def test_one_damaged_row_does_not_choose_a_reading(tmp_path):
    content = lines([board.cells for board in EVEN] * 20 + [BOARDS[0].cells])
    assert "two readings" in label(tmp_path, content).stderr


def test_an_order_that_only_turns_the_board_is_no_second_reading(tmp_path):
    boards = late_boards("tictactoe", 20)
    content = lines(["bxo"[cell] for cell in board.cells] for board in boards)
    expected = [str(Engine().solve(board).score) for board in boards]
    assert scores(labelled(tmp_path, content, "--game", "tictactoe")) == expected
    assert "--game" in label(tmp_path, content).stderr


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("id,moves\n1,4455\n2,4448\n3,4455\n", "line 3: move 4: column 8 is off the board"),
        ("id,moves\n1,4455\n2,\n3,4455\n", "line 3: the moves are missing"),
        ("id,moves\n1,4455\n2,4,4\n3,4455\n", "line 3: the row has 3 cells"),
        ("4455\n1111111\n4455\n", "line 2: move 7: column 1 is full"),
        ('{"moves": "4455"}\n{"moves\n{"moves": 4455}\n', "line 2: this is not JSON"),
        ('{"moves": "4455"}\n' + "[" * 50_000 + '\n{"moves": 4455}\n', "line 2: JSON nests at most 20 deep"),
        ("moves\n4455\n" + "4" * 200_000 + "\n4455\n", "line 3: a line holds at most 100,000 characters"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_named_and_keeps_its_place(tmp_path, content, fault):
    result = label(tmp_path, content)
    assert result.exit_code == 1
    assert fault in result.stderr
    assert len(result.stderr) < 500
    assert scores(rows_of(result.path)) == ["18", "", "18"]


def test_a_bad_board_says_why(tmp_path):
    array = grids(BOARDS).astype(float)
    array[2, 5, 0], array[3] = 1.7, array[3, ::-1]
    result = label(tmp_path, npy(array))
    assert "row 2: a cell holds 1.7" in result.stderr
    assert "row 3: the stone at" in result.stderr
    assert scores(rows_of(result.path)) == [*SCORES[:2], "", "", *SCORES[4:]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,opening\n1,4455\n", "--column"),
        (b"PK\x03\x04\0\0", "save it as CSV"),
        (gzip.compress(TABLE.encode())[:-12], "cut short"),
        (npy(grids(BOARDS))[:-5], "cannot map"),
        (npy(np.zeros(41)), "shape (n, height, width)"),
        (npy(np.zeros((3, 7, 6))), "6 rows of 7 cells"),
        ('[\n  {\n    "moves": "4455"\n  }\n', "record 2 is not JSON"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_leaves_nothing_behind(tmp_path, content, cause):
    result = label(tmp_path, content)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["input"]
