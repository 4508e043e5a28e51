"""Version 2 books, which store no keys, hold what version 1 books hold."""

import pickle
from contextlib import suppress
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import Board, BookError, Engine, OptionError, book
from tests.batch.samples import late_boards
from tests.pipes import run
from tests.strategies import reachable

SMALL = book.build("connect:4x4:3", 5, version=2)


@pytest.mark.parametrize(
    ("game", "depth"),
    [
        ("connect:4x3:3", 12),
        ("connect:3x4:3", 7),
        ("connect:1x6:2", 6),
        ("connect:5x4", 0),
        ("connect:8x7:2", 3),
    ],
)
def test_both_formats_hold_the_same(game, depth, tmp_path):
    plain, ranked = book.build(game, depth, version=1), book.build(game, depth, tmp_path / "book", version=2)
    assert (plain.version, book.load(tmp_path / "book").version) == (1, 2)
    assert plain == ranked == book.load(tmp_path / "book") == pickle.loads(pickle.dumps(ranked))
    assert list(ranked.items()) == list(plain.items())
    assert book.counts(ranked) == book.counts(plain)
    assert book.verify(ranked, sample=3, seed=0) == min(3, book.counts(plain)[-1].stored)
    assert all(ranked.get(key) == score for key, score in plain.items())
    assert ranked.get(-1) is ranked.get(1 << 64) is None


def test_every_look_up_of_both_engines(backend):
    game = "connect:4x3:3"
    engine, bare = backend.Engine(book=book.build(game, 8, version=2)), Engine(book=False)
    for board in reachable(Board(game)):
        if board.ply <= 8:
            assert engine.analyse(board) == bare.analyse(board), board


def test_the_native_engine_needs_no_search_within_the_book():
    engine = Engine(book=book.build("connect:5x4", 6, version=2))
    assert engine.solve(Board("connect:5x4", "12")).stats.nodes <= 1
    bare = Engine(book=False)
    for board in late_boards("connect:5x4", 40, left=20):
        assert engine.solve(board).score == bare.solve(board).score


def test_a_position_past_the_depth_is_absent():
    assert SMALL.score(Board(SMALL.game, "123412")) is None


@pytest.mark.parametrize("game", ["tictactoe", "connect:9x7"])
def test_a_game_that_it_cannot_hold_is_refused(game):
    with pytest.raises(OptionError, match="format version 2 cannot hold"):
        book.build(game, 1, version=2)


def test_the_command_builds_and_verifies_either(tmp_path):
    for version in 1, 2:
        path = tmp_path / f"{version}.book"
        built = run(
            "book", "build", "--game", SMALL.game, "--depth", 5, "-o", path, "--format-version", version
        )
        assert (built.exit_code, run("book", "verify", path).exit_code) == (0, 0)
        assert (book.load(path), book.load(path).version) == (SMALL, version)


@given(st.data())
def test_damage_under_a_good_checksum_crashes_nothing_and_fools_no_check(tmp_path_factory, data):
    SMALL.save(path := tmp_path_factory.getbasetemp() / "damaged.book")
    body = bytearray(path.read_bytes()[:-32])
    body[data.draw(st.integers(20, len(body) - 1))] ^= data.draw(st.integers(1, 255))
    path.write_bytes(body + sha256(body).digest())
    with suppress(BookError):
        damaged = book.load(path)
        for moves in "", "12", "4433":
            Engine(1, book=damaged).analyse(Board(SMALL.game, moves))
            damaged.score(Board(SMALL.game, moves))
        book.verify(damaged, sample=None)
        assert list(damaged.items()) == list(SMALL.items())  # The damage was to padding.
