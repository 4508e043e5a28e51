"""Every command that reads positions gives the same answer for a file, or the same refusal."""

import csv
import io
import json
import re

import numpy as np
import pytest

from inarow import Board, Engine
from tests.datasets.running import label, rows_of
from tests.pipes import INAROW, run, talking_to

BOARDS = [Board("connect4", moves) for moves in ("4453", "4455")]
LONG = "274552224131661"
RIGHT = {
    "#,moves\n1,4453\n2,4455\n": [-2, 18],
    "#,moves,score\n1,4453,1\n2,4455,2\n": [-2, 18],
    "# id,moves\n1,4453\n# two, or three\n2,4455\n": [-2, 18],
    "id,moves\n#1,4453\n#2,4455\n": [-2, 18],
    "moves,score\n4453,-2\n#44,1\n4455,18\n": [-2, 18],
    "# moves, score\n4453,-2\n4455,18\n": [-2, 18],
    "# openings, moves\n4453\n4455\n": [-2, 18],
    "position,moves\n4453,4\n4455,4\n": [-2, 18],
    "moves,position\n4,4453\n4,4455\n": [-2, 18],
    "4453,win\n4455,loss\n": [-2, 18],
    " 1\n4453 -2\n": [1, -2],
    "4453 -2\n 1\n": [-2, 1],
    '[{"moves":"4453"},{"moves":"4455"}]': [-2, 18],
    '[\n {\n  "moves": 4453\n },\n {\n  "moves": [3, 3, 4, 4]\n }\n]\n': [-2, 18],
    '["4453", "4455"]': [-2, 18],
    'moves,score\r\n"[3, 3, 4, 2]",-2\r\n': [-2],
    'moves\n[3 3 4 2]\n"[np.int64(3), np.int64(3), np.int64(4), np.int64(4)]"\n': [-2, 18],
    "moves\n4453.0\n4.455E+03\n": [-2, 18],
    '// from the club\n[{"moves": "4453"}]': [-2],
    "id;moves\n1;4453,0\n2;4.455\n": [-2, 18],
    'id,moves\n1,"4,453"\n2,\'4455\n': [-2, 18],
    "Report for May\n\nid,moves\n1,4453\n": [-2],
    'id,name,moves\n1,"a\nb",4453\n': [-2],
    "moves\n4,4,5,3\n4 4 5 5\n": [-2, 18],
    "moves,score\n4453,85.5\n": [-2],
    ",board\n" + "".join(f'0,"{board.to_array().ravel()}"\n' for board in BOARDS): [-2, 18],
    "grid\n" + "".join(f'"{board.to_array().astype(float)!r}"\n' for board in BOARDS): [-2, 18],
    "".join(f"c{n}," for n in range(42))
    + "moves\n"
    + "".join(f"{cell}," for cell in Board("connect4", "44553").cells)
    + "5\n": [-18],
}
REFUSED = {
    f"1,4453\n2,4455\n3,{LONG}\n": "--column",
    "1 4453 -2\n2 4455 18\n": "--column",
    "1,4453,-2\n": "--column",
    "1,4 4 5 3\n": "--column",
    "1\t4 4 5 3\n": "--column",
    "player,moves\nann,23\nbob,30\n": "seems to count",
    '{"moves": ["4453", "4455"]}': "single moves",
    "1,ddec\n": "--column",
    "id,opening\n1,12\n": "--column",
    "opening,moves\n4453,4\n445,3\n": "--column 'moves' or --column 'opening'",
    "position,moves\n4453,12\n": "--column 'moves' or --column 'position'",
    "moves\n4.45512E+11\n": "rounded",
    "moves\n1,4453\n": "2 cells",
    "11,3300\n45,4448\n": "--column",
    '{"moves":{"0":"4453"}}': 'orient="records"',
}


def answers(folder, content, *options):
    """Each command's exit status, scores and messages. `search` and `bench` have no scores to show."""
    labelled = label(folder, content, *options, output="out.jsonl")
    rows = rows_of(labelled.path) if labelled.path.exists() else []
    scores = [row.get("inarow_score", row["score"]) for row in rows]
    yield labelled.exit_code, [score for score in scores if score is not None], labelled.stderr
    source = "--input", folder / "input", "--hash", 4, *options
    for command in "solve", "analyse":
        result = run(command, *source, "--format", "json")
        yield (
            result.exit_code,
            [json.loads(line)["score"] for line in result.stdout.splitlines()],
            result.stderr,
        )
    result = run("solve", *source[2:], input=(folder / "input").read_bytes())
    yield result.exit_code, [int(line.split()[1]) for line in result.stdout.splitlines()], result.stderr
    result = run("search", *source, "--depth", 1)
    positions = [line.split()[0] for line in result.stdout.splitlines()]
    again = run(
        "solve", *source[2:4], *(o for o in options if "--column" not in options), input="\n".join(positions)
    )
    yield result.exit_code, [int(line.split()[1]) for line in again.stdout.splitlines()], result.stderr


@pytest.mark.parametrize("content", RIGHT, ids=range(len(RIGHT)))
def test_files_that_have_one_reading(tmp_path, content):
    for status, scores, messages in answers(tmp_path, content):
        assert (status, scores) == (0, RIGHT[content]), messages


@pytest.mark.parametrize("content", REFUSED, ids=range(len(REFUSED)))
def test_files_that_have_two_readings_or_none(tmp_path, content):
    for status, scores, messages in answers(tmp_path, content):
        assert (status, scores, REFUSED[content] in messages) == (1, [], True), messages


def test_the_option_that_a_refusal_names_settles_it(tmp_path):
    for status, scores, _ in answers(tmp_path, f"1,4453\n2,4455\n3,{LONG}\n", "--column", 2):
        assert (status, scores) == (0, [-2, 18, 0])


@pytest.mark.parametrize("name", ["Total", "Grand total:", "", "合計"])
def test_a_total_is_no_position(tmp_path, name):
    for status, scores, messages in answers(tmp_path, f"id,moves\n1,4453\n2,1111\n{name},5564\n"):
        assert (status, len(scores), "line 4: this row holds a total" in messages) == (1, 2, True)


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        ("moves,id\n4453,1\n1111,2\n5564,Total\n", 1, "line 4: this row holds a total"),
        ("name,moves\nann,4453\nbob,1111\n,5564\n", 1, "line 4: this row holds a total"),
        ("moves\n4453\n1111\n5564\n", 0, "Note: line 4: these moves are also the sum"),
        ("player,moves\nann,23\nbob,17\n", 0, "Note: line 2: these moves could also be counts"),
    ],
)
def test_sums_and_counts_never_pass_in_silence(tmp_path, content, status, message):
    for found, _, messages in answers(tmp_path, content):
        assert (found, message in messages) == (status, True), messages


def test_an_impossible_known_score_is_no_data(tmp_path):
    for status, scores, messages in list(answers(tmp_path, "4453 -25\n4455 18\n"))[:4]:
        assert (status, scores, "line 1: connect4 has no score of -25" in messages) == (1, [18], True)


def test_a_decimal_comma_adds_no_move(tmp_path):
    for status, scores, messages in answers(tmp_path, "id;moves\n1;3344,0\n", "--base", 0):
        assert (status, scores, "comma" in messages) == (1, [], True)


def test_two_fields_that_could_be_two_moves_get_a_note(tmp_path):
    for status, _, messages in answers(tmp_path, "4,4\n4,5\n4,4,5\n"):
        assert (status, messages.count("Note: line 1")) == (0, 1)


@pytest.mark.parametrize(
    "content", ["h8o8,3\nh8h9,4\n", "h8o8,win\nh8h9,loss\n", "h8,o8\nh8,h9\n", "1,h8o8\n2,h8h9\n"]
)
def test_cells_are_not_taken_for_words(tmp_path, content):
    options = "--game", "gomoku", "--depth", 1
    rows = rows_of(label(tmp_path, content, *options, output="out.jsonl").path)
    expected = [Engine().search(Board("gomoku", moves), depth=1).value for moves in ("h8o8", "h8h9")]
    assert [row["value"] for row in rows] == expected
    assert run("search", *options, input=content).stdout.split()[::2] == ["h8o8", "h8h9"]


def test_checks_and_the_benchmark_read_the_same(tmp_path):
    (path := tmp_path / "set.txt").write_text(" 0\nb2a2 2\n")
    assert run("solve", "--game", "tictactoe", "--input", path, "--check").stderr == "2 of 2 scores match\n"
    path.write_text("7;b2a2\n8;b2\n")
    result = run(
        "bench", "solve", path, "--game", "tictactoe", "--column", 2, "--rounds", 1, "--format", "json"
    )
    assert (result.exit_code, json.loads(result.stdout)["positions"]) == (0, 2)


SOURCES = [
    "4453 -2\n4455\n",
    "4453,win\n4455,=loss\n",
    '{"moves": [3, 3, 4, 2], "id": 1}\n{"moves": [3, 3, 4, 4], "tag": "é"}\n',
    "".join(f"{board.to_array().tolist()}\n" for board in BOARDS),
    "board\n" + "".join("".join("-xo"[cell] for cell in board.cells) + "\n" for board in BOARDS),
    "".join(",".join(".xo"[cell] for cell in board.cells) + "\n" for board in BOARDS),
]


@pytest.mark.parametrize("output", ["o.csv", "o.tsv.gz", "o.jsonl", "o.npz", "o.parquet"])
@pytest.mark.parametrize("content", SOURCES, ids=range(len(SOURCES)))
def test_whatever_label_writes_is_read(tmp_path, content, output):
    if "parquet" in output:
        pytest.importorskip("pyarrow", reason="the tables extra is not installed")
    written = label(tmp_path, content, "--per-move", output=output)
    assert written.exit_code == 0, written.stderr
    assert run("solve", "--input", written.path, "--check").stderr == "2 of 2 scores match\n"
    again = label(tmp_path, written.path.read_bytes(), output="again.jsonl")
    assert [row["inarow_score"] for row in rows_of(again.path)] == [-2, 18]


@pytest.mark.parametrize("kind", ["csv", "json", "parquet", "excel"])
@pytest.mark.parametrize("column", ["text", "numbers", "lists", "boards"])
def test_what_pandas_writes(tmp_path, kind, column):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip({"parquet": "pyarrow", "excel": "openpyxl"}.get(kind, "pandas"))
    name, values = {
        "text": ("moves", ["4453", "4455"]),
        "numbers": ("Moves", [4453.0, 4455]),
        "lists": ("moves", [list(board.moves) for board in BOARDS]),
        "boards": ("board", [board.to_array().ravel() for board in BOARDS]),
    }[column]
    frame, saved = (
        pandas.DataFrame({"day": pandas.to_datetime(["2026-01-02"] * 2), name: values}),
        io.BytesIO(),
    )
    getattr(frame, f"to_{kind}")(
        saved, **({"orient": "records", "date_format": "iso"} if kind == "json" else {})
    )
    for status, scores, messages in answers(tmp_path, saved.getvalue()):
        assert (status, scores) == (0, [-2, 18]), messages


def test_what_numpy_writes(tmp_path):
    grids = np.array([board.to_array() for board in BOARDS])
    for arrays in {"arr_0": grids}, {"X": np.where(grids == 2, -1, grids), "y": [1, 2], "seed": 5}:
        np.savez_compressed(saved := io.BytesIO(), **arrays)
        assert {(status, *scores) for status, scores, _ in answers(tmp_path, saved.getvalue())} == {
            (0, -2, 18)
        }


def test_workbooks(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in ["Openings"], [], ["id", "moves"], [1, 4453], [2, 1234567123456712345]:
        book.active.append(row)
    book.create_sheet("notes", 0).append(["none"])
    book.save(saved := io.BytesIO())
    assert len(rows_of(label(tmp_path, saved.getvalue()).path)) == 3
    book.create_sheet("more").append([4455])
    book.save(saved := io.BytesIO())
    assert "--sheet" in label(tmp_path, saved.getvalue()).stderr
    result = label(tmp_path, saved.getvalue(), "--sheet", "Sheet")
    assert re.search("line 5: .* has been rounded", result.stderr)
    assert [row[-1] for row in rows_of(result.path)] == ["score", "-2", ""]


def test_text_after_much_ascii_keeps_its_letters(tmp_path):
    content = "moves,note\n" + "4455,plain\n" * 9000 + "4455,café – 5 €\n"  # noqa: RUF001
    for encoding in "utf-8", "cp1252", "utf-16":
        last = rows_of(label(tmp_path, content.encode(encoding)).path)[-1]
        assert last == [*next(csv.reader(content.splitlines()[-1:])), "18"]


def test_a_table_down_a_pipe_is_answered_row_by_row():
    with talking_to(*INAROW, "solve") as solver:
        assert solver.ask("Report for May", "", "#,moves", "1,4455") == "4455 18"
        assert solver.ask("2,121212") == "121212 18"
    with talking_to(*INAROW, "solve") as solver:
        assert solver.ask('{"moves": "4455"}') == "4455 18"
