"""Input that is read more than once, which a pipe does not allow."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from inarow._io.text import open_binary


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
