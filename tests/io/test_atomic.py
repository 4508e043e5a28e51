"""A file is replaced whole or not at all, and stays the file that it was."""

import os
import threading

import pytest

from inarow._io.atomic import replacing


@pytest.mark.posix("file modes")
def test_the_mode_and_a_link_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
        assert target.read_bytes() == b"old"
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), replacing(path) as file:
        file.write(b"new" * (1 // 0))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.posix("named pipes")
def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    heard = []
    reader = threading.Thread(target=lambda: heard.append(pipe.read_bytes()), daemon=True)
    reader.start()
    with replacing(pipe) as file:
        file.write(b"new")
    reader.join(10)
    assert (heard, pipe.is_fifo()) == ([b"new"], True)
