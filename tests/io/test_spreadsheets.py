import csv
import io
import re
from pathlib import Path

import pytest

import inarow
from inarow._io.spreadsheets import csv_text
from tests.pipes import run


@pytest.mark.parametrize("text", ["=1+1", "@SUM(1)", "+x", "-2+3", " =1", "\t=1", "\r=1"])
def test_a_formula_stays_text(text):
    assert list(csv.reader(io.StringIO(csv_text([[text, 1]]), newline=""))) == [[f"'{text}", "1"]]


def test_numbers_and_plain_text_are_unchanged():
    row = [-2, -0.5, float("-inf"), "-2", "+1.5e3", "-", None, "a=b", "a\r=1"]
    assert csv_text([row, ["x"]]) == '-2,-0.5,-inf,-2,+1.5e3,-,,a=b,"a\r=1"\nx'


def test_the_names_in_a_review_stay_text(tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;GM[4]SZ[15]PB[=1+1]PW[@SUM(1)];B[hh];W[ig])")
    rows = csv.DictReader(
        run("review", "--input", path, "--time", 0.02, "--format", "csv").stdout.splitlines()
    )
    assert [row["player_name"] for row in rows] == ["'=1+1", "'@SUM(1)"]


def test_nothing_else_writes_csv():
    sources = Path(inarow.__file__).parent.rglob("*.py")
    writers = [path.name for path in sources if re.search(r"csv\.\w*[wW]riter", path.read_text("utf-8"))]
    assert writers == ["spreadsheets.py"]
