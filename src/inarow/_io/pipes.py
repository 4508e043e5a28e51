"""Input that is read more than once, which a pipe does not allow."""

import io
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from inarow._io.text import open_binary


def is_regular_file(stream: io.BufferedIOBase) -> bool:
    """On Windows, a pipe too says that it is seekable."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # It is in memory.
        return stream.seekable()


@contextmanager
def as_regular_file(name: str) -> Iterator[Path]:
    """The file, or a copy of what comes down a pipe."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with open_binary(name) as stream, (path := Path(folder, "input")).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield path
