"""A build that is stopped or killed carries on where it was."""

import signal
import subprocess
import sys

import pytest

from inarow import InputError, book
from inarow.book._build import Unfinished

GAME, DEPTH = "connect:5x5", 6
KILLED_MIDWAY = f"""
import psutil, sys
from inarow import book

book._build._SAVE_SECONDS = 0
die = lambda done, total: done > 100 and psutil.Process().kill()
book.build({GAME!r}, {DEPTH}, sys.argv[1], threads=1, progress=die)
"""


@pytest.fixture(scope="module")
def whole():
    return book.build(GAME, DEPTH)


@pytest.fixture(scope="module")
def left_behind(tmp_path_factory):
    """The resume file of a killed build."""
    path = tmp_path_factory.mktemp("killed") / "b.book"
    killed = -signal.SIGKILL if sys.platform != "win32" else signal.SIGTERM
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, path]).returncode == killed
    assert not path.exists()
    return path.with_name("b.book.resume")


def resume(folder, data):
    """Finishes a build from this resume file. Gives the book, and how many scores it started with."""
    (folder / "b.book.resume").write_bytes(data)
    reports = []
    book.build(GAME, DEPTH, folder / "b.book", threads=3, progress=lambda done, _: reports.append(done))
    assert [path.name for path in folder.iterdir()] == ["b.book"]
    return book.load(folder / "b.book"), reports[0]


def test_a_killed_build_resumes_with_other_threads(tmp_path, left_behind, whole):
    state = Unfinished.read(left_behind)
    assert 0 < state.done <= state.total == book.counts(whole)[-1].stored
    assert resume(tmp_path, left_behind.read_bytes()) == (whole, state.done)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:30], lambda data: data.replace(b'":0,', b'":1,', 1)],
    ids=["torn entry", "torn description", "changed score"],
)
def test_damaged_entries_are_solved_again(tmp_path, left_behind, whole, damage):
    built, kept = resume(tmp_path, damage(left_behind.read_bytes()))
    assert built == whole
    assert kept < Unfinished.read(left_behind).done


def test_ctrl_c_saves_what_was_solved(tmp_path):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        book.build(GAME, DEPTH, tmp_path / "b.book", progress=interrupt)
    assert Unfinished.read(tmp_path / "b.book.resume").done > 0


def test_the_resume_file_of_something_else_is_refused_and_kept(tmp_path, left_behind):
    for data, message in [
        (left_behind.read_bytes(), r"other settings \(game, depth, positions"),
        (b"my notes", "not a resume file"),
        (b"inarow resume 2\n", "newer format"),
    ]:
        (tmp_path / "b.book.resume").write_bytes(data)
        with pytest.raises(InputError, match=message):
            book.build("tictactoe", 2, tmp_path / "b.book")
        assert (tmp_path / "b.book.resume").read_bytes() == data


def test_two_builds_cannot_share_a_file(tmp_path):
    def build_again(done, total):
        book.build("tictactoe", 2, tmp_path / "b.book")

    with pytest.raises(InputError, match="in use"):
        book.build("tictactoe", 2, tmp_path / "b.book", progress=build_again)
