import codecs
import io
import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow._datasets.rows import MAX_ROW
from tests.datasets.running import entries, read

CLEAN = "# openings\n4453 -2\n\nddec\nstart 1\n"
CLEAN_ENTRIES = [(2, "4453", -2), (4, "ddec", None), (5, "start", 1)]
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


class Trickle(io.RawIOBase):
    """A pipe that delivers these pieces, one a read."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def read1(self, size=-1):
        return next(self.pieces, b"")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), *((encoding, "\ufeff") for encoding in ["utf-8", *WIDE])]
)
def test_every_encoding_and_line_end_reads_alike_even_a_byte_at_a_time(encoding, mark, ending):
    data = (mark + CLEAN.replace("\n", ending)).encode(encoding)
    assert entries(io.BytesIO(data)) == CLEAN_ENTRIES
    assert entries(Trickle(bytes([byte]) for byte in data)) == CLEAN_ENTRIES


@pytest.mark.parametrize("encoding", WIDE)
def test_wide_text_without_its_byte_order_mark_is_refused(encoding):
    [(_, message)] = entries(io.BytesIO(CLEAN.encode(encoding)))
    assert "without a byte-order mark" in message
    assert "save it as CSV" in message


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.upper(),
        CLEAN.rstrip(),
        CLEAN + "\x1a",
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", ";"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n", "  \n "),
        CLEAN.replace("\n", " # note\n"),
        CLEAN.replace("-2", "\u22122"),
        CLEAN.replace("-2", "-2.0").replace(" 1", " +1"),
        CLEAN.replace("4453", '"4453"').replace("\n\n", "\n,,\n"),
        CLEAN.replace("ddec", "\ufeffddec"),
    ],
)
def test_files_as_people_save_them(saved):
    assert entries(saved) == CLEAN_ENTRIES


def test_a_comment_in_another_encoding_does_no_harm():
    assert entries(io.BytesIO("# côté\n44\n".encode("latin-1"))) == [(2, "44", None)]


@pytest.mark.parametrize(
    ("game", "line", "scored", "moves", "known"),
    [
        ("connect4", "7 2", False, "7", 2),
        ("connect4", "4 4 5 3", False, "4453", None),
        ("connect4", "4,4,5,3", False, "4453", None),
        ("connect4", "4 4 5 3", True, "445", 3),
        ("connect4", "4 4 5 3 -2", False, "4453", -2),
        ("connect4", "4 4 5 5 11", False, "4455", 11),
        ("connect4", "44 55 11", False, "445511", None),
        ("connect4", "4 4 5\t2", False, "445", 2),
        ("connect4", '"4,4,5",2', False, "445", 2),
        ("connect4", "d d e 2", False, "dde", 2),
        ("connect:10x6", "4 4 10", False, "ddj", None),
        ("tictactoe", "b2 a1 0", False, "b2a1", 0),
        ("tictactoe", "b 2 a 1", False, "b2a1", None),
    ],
)
def test_moves_and_score_are_told_apart(game, line, scored, moves, known):
    assert entries(line, game, scored=scored) == [(1, moves, known)]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_a_table_is_read_by_its_headings(delimiter):
    table = "id,Score,Moves\n1,-2,4453\n2,x,44\n3\n".replace(",", delimiter)
    assert entries(table, scored=True) == [
        (2, "4453", -2),
        (3, "the known score 'x' is not one that connect4 can have"),
        (4, "the moves are missing: the empty board is `start`"),
    ]


def test_what_spreadsheets_put_around_a_table():
    rows = entries("sep=;\nOpenings\nid;moves\n1;4453\n2;#REF!\n# a comment\n")
    assert rows == [(4, "4453", None), (5, "a cell holds the spreadsheet error #REF!")]


def test_a_long_line_is_refused_before_it_ends_and_the_next_is_read():
    endless = read(Trickle(itertools.chain([b"44\n"], itertools.repeat(b"4" * 999))))
    assert str(next(itertools.islice(endless, 1, None)).error) == "a line holds at most 100,000 characters"
    assert entries("4" * 200_000 + "\n44\n")[1:] == [(2, "44", None)]
    assert entries("44".ljust(MAX_ROW) + "\n#" + "x" * 200_000) == [(1, "44", None)]


@pytest.mark.parametrize(
    "data", [bytes(100_000), codecs.encode(CLEAN.encode(), "zip") + b"\0", b"\x1f\x8b\x08\n44"]
)
def test_a_binary_file_ends_the_reading(data):
    assert re.search("not a text file|gzip file is damaged", entries(io.BytesIO(data))[-1][1])


@given(
    st.text("0147ad ,;\t\"'#-+.\n\r\u00b2", max_size=40),
    st.sampled_from(["", "moves,score\n"]),
    st.booleans(),
)
def test_any_text_gives_positions_or_short_errors(text, heading, scored):
    assert all(len(entry[1]) < 300 for entry in entries(heading + text, scored=scored))
