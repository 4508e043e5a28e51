"""`inarow book`."""

import pytest
from click.testing import CliRunner

from inarow import book
from inarow.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["book", *map(str, arguments)], catch_exceptions=False)


def test_build_then_info_then_verify(tmp_path):
    path = tmp_path / "t.book"
    built = run("build", "--game", "tictactoe", "--depth", 9, "-o", path, "--threads", 2, "--hash", 1)
    assert (built.exit_code, built.stderr) == (0, "")
    assert "tictactoe through ply 9, 765 positions" in built.stdout
    assert run("info", path).stdout.splitlines()[-1].split() == ["9", "62", "16", "0", "15"]
    assert "15 solved afresh" in run("verify", path, "--all").stdout
    assert "4 solved afresh" in run("verify", path, "--sample", 4).stdout


def test_info_follows_a_build_under_way(tmp_path):
    path, seen = tmp_path / "t.book", []
    book.build("tictactoe", 2, path, progress=lambda *_: seen.append(run("info", path).stdout))
    assert "unfinished: 0 of 12 positions solved" in seen[0]


@pytest.mark.parametrize("action", ["info", "verify"])
def test_a_foreign_or_missing_file_is_an_error(tmp_path, action):
    (tmp_path / "notes").write_text("4453 -2\n")
    for name, message in ("notes", "not an inarow opening book"), ("absent", "No such file"):
        result = run(action, tmp_path / name)
        assert result.exit_code == 1
        assert message in result.stderr


def test_an_output_that_cannot_be_written_is_refused_before_any_solving(tmp_path):
    result = run("build", "--game", "connect:10x10", "--depth", 1, "-o", tmp_path / "absent" / "t.book")
    assert result.exit_code == 1
    assert "No such file" in result.stderr


def test_a_book_for_another_game_gets_a_note(tmp_path):
    run("build", "--game", "tictactoe", "--depth", 1, "-o", tmp_path / "t.book", "--hash", 1)
    notes = [
        CliRunner().invoke(main, ["solve", *arguments, "--book", str(tmp_path / "t.book")]).stderr
        for arguments in (["4455"], ["--game", "tictactoe", "b2"])
    ]
    assert notes == ["Note: the book is not used for connect4. It is for --game tictactoe.\n", ""]
