"""A Kaggle submission: `main.py`, and beside it a copy of this package as it is installed here."""

import io
import tarfile
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from inarow._io.atomic import replacing
from inarow.bots._player import Level
from inarow.errors import OptionError, brief

_PACKAGE = Path(__file__).parents[1]
_UNUSED_FOLDERS = {"__pycache__", "arena", "batch", "bench", "cli", "learn", "protocols", "textbook", "web"}
_UNUSED_SUFFIXES = {".c", ".cpp", ".h", ".pxd", ".pxi", ".pyi", ".pyx", ".typed"}

_MAIN = '''\
"""A ConnectX agent, written by `inarow kaggle`. Kaggle takes the last function in this file."""

import importlib.util
import os
import sys

# Kaggle runs this file without __file__, and sometimes without its name.
here = os.path.dirname(os.path.abspath(sys._getframe().f_code.co_filename))
for folder in ("/kaggle_simulations/agent", here):
    if os.path.isdir(os.path.join(folder, "inarow")):
        sys.path.insert(0, folder)

try:
    import inarow
except ImportError as error:
    # The compiled core was built for another Python or system. The pure-Python engine takes its place.
    print(f"inarow: using the slow pure-Python engine: {{error}}", file=sys.stderr)
    sys.modules["inarow"] = importlib.util.module_from_spec(importlib.util.find_spec("inarow"))
    sys.modules["inarow.native"] = importlib.import_module("inarow.reference")

import inarow.bots

engine = sys.modules["inarow.native"].Engine(hash_mb={hash_mb!r}, threads={threads!r})


def agent(observation, configuration):
    return inarow.bots.kaggle_agent(observation, configuration, time={time!r}, level={level!r}, engine=engine)
'''


def write_submission(
    path: Path, *, time: float | None = None, level: Level = None, hash_mb: float = 64, threads: int = 1
) -> None:
    """Writes the archive. A file already at `path` is replaced only once the new one is whole."""
    if not path.name.endswith(".tar.gz"):
        raise OptionError(f"Kaggle needs a name that ends in .tar.gz, not {brief(path.name)}")
    if not path.parent.is_dir():
        raise OptionError(f"there is no folder {brief(str(path.parent), 100)}")
    limit = None if time == float("inf") else time
    main = _MAIN.format(time=limit, level=level, hash_mb=hash_mb, threads=threads).encode()
    with replacing(path) as stream, tarfile.open(path, "w:gz", stream, compresslevel=3) as archive:
        _add(archive, "main.py", main)
        for file in _package_files():
            _add(archive, file.relative_to(_PACKAGE.parent).as_posix(), file.read_bytes())


def build_tag() -> str:
    """The Python and the system that the compiled core needs, such as cpython-311-x86_64-linux-gnu."""
    return EXTENSION_SUFFIXES[0].split(".")[1]


def _package_files() -> Iterator[Path]:
    for file in sorted(_PACKAGE.rglob("*")):
        folders = file.relative_to(_PACKAGE).parts[:-1]
        if file.is_file() and file.suffix not in _UNUSED_SUFFIXES and _UNUSED_FOLDERS.isdisjoint(folders):
            yield file


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    entry = tarfile.TarInfo(name)
    entry.size = len(content)
    archive.addfile(entry, io.BytesIO(content))
