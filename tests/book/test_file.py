"""A book's file comes back whole, or is refused."""

import pickle
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import Board, BookError, Engine, OptionError, book

BOOK = book.build("tictactoe", 2)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "saved.book"
    BOOK.save(path)
    return path


def load_bytes(saved, data):
    saved.with_suffix(".changed").write_bytes(data)
    return book.load(saved.with_suffix(".changed"))


def test_a_book_survives_saving_and_pickling(saved):
    assert book.load(saved) == book.load(str(saved)) == pickle.loads(pickle.dumps(BOOK)) == BOOK
    assert Engine(book=saved).solve(Board("tictactoe", "b2a2")).score == 2


def test_every_changed_byte_and_every_cut_is_refused(saved):
    data = saved.read_bytes()
    for index in range(len(data)):
        with pytest.raises(BookError):
            load_bytes(saved, data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :])
        with pytest.raises(BookError):
            load_bytes(saved, data[:index])
    with pytest.raises(BookError, match="damaged"):
        load_bytes(saved, data + b"\0")


def test_foreign_and_missing_files_are_refused(saved):
    with pytest.raises(BookError, match="not an inarow opening book"):
        load_bytes(saved, b"4453 -2\n" * 100)
    with pytest.raises(BookError, match="format version 4"):
        load_bytes(saved, saved.read_bytes().replace(b"\n\1\0", b"\n\4\0", 1))
    for path in saved.parent, saved.with_name("absent"):
        with pytest.raises(BookError, match="cannot read the book"):
            book.load(path)


@given(st.data())
def test_damage_under_a_good_checksum_is_refused_or_found_by_verify(saved, data):
    body = bytearray(saved.read_bytes()[:-32])
    body[data.draw(st.integers(12, len(body) - 1))] ^= data.draw(st.integers(2, 255))
    with pytest.raises(BookError):
        book.verify(load_bytes(saved, body + sha256(body).digest()), sample=None)


def test_a_build_overwrites_only_a_book(tmp_path):
    (path := tmp_path / "thesis.txt").write_text("a year's work")
    with pytest.raises(OptionError, match="exists and is not a book"):
        book.build("tictactoe", 1, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("a year's work", [path])
    BOOK.save(path)
    assert book.build("tictactoe", 1, path) == book.load(path)
