"""Replacing a file in one step, so that a crash leaves either the old one or the new one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def draft_of(path: Path, tag: str = "") -> Path:
    """Where the new content waits: beside the file itself, which a symbolic link may put on another disk."""
    target = Path(os.path.realpath(path))
    return target.with_name(f"{target.name}{tag}.partial")


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well. It keeps a link, and the mode.

    A caller that has `locked` out other writers gets the same draft each time, so a kill leaves only one.
    """
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    draft = draft_of(path, "" if locked else f".{os.getpid()}")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    try:
        draft.replace(os.path.realpath(path))
    except OSError as error:  # On Windows, it is enough that another program has the file open.
        raise OSError(error.errno, f"{error.strerror}: the new content is in {draft}", str(path)) from None
