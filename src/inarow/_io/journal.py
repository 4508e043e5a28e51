"""Resume files: the record of a long job, written so that a kill at any moment loses only the last entry.

Format version 1 is text. The first line is `inarow resume 1`. Each other line is an entry: the CRC-32 of a
JSON object as 8 hex digits, a space, and that object. The first entry describes the job, and names its
game. Entries are only ever appended, and one that fails its check is passed over, so its work is done again.
"""

import json
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from inarow._io.locks import try_lock
from inarow._io.nesting import nests_deeper
from inarow._io.old_caro import changes_scores, mark_for, warn_of_old_caro
from inarow._io.text import read_lines
from inarow.errors import InputError
from inarow.game import Game

FORMAT_VERSION = 1
_MAGIC = b"inarow resume "
_FIRST_LINE = b"%s%d\n" % (_MAGIC, FORMAT_VERSION)

Entry = dict[str, Any]


class ResumeError(InputError):
    """A resume file that is not this job's, or that another process is using."""


def resume_path(output: Path) -> Path:
    return output.with_name(output.name + ".resume")


def is_journal(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def read_entries(path: Path) -> Iterator[Entry]:
    """The intact entries, the job's description first. The job may still be running."""
    with path.open("rb") as file:
        start = file.readline(len(_FIRST_LINE) + 1).replace(b"\r\n", b"\n")
        if not _FIRST_LINE.startswith(start):
            kind = "a resume file in a newer format" if start.startswith(_MAGIC) else "not a resume file"
            raise ResumeError(f"{path} is {kind}: move it away to start afresh")
        for line in read_lines(file):
            check, _, text = line.text.partition(" ")
            entry = None
            with suppress(ValueError):
                entry = json.loads(text) if check == _checksum(text) and not nests_deeper(text) else None
            if isinstance(entry, dict):
                yield entry


class Journal:
    """A resume file, held by this process alone until the `with` block ends."""

    def __init__(self, path: Path, job: Entry) -> None:
        game = Game.parse(job["game"])
        self.path, unmarked, job = path, job, job | mark_for(game)
        self._file = path.open("ab")
        try:
            self._lock()
            found = next(read_entries(path), None)
            if found == unmarked and found != job:
                kept = path.with_name(path.name + ".old-caro")
                warn_of_old_caro(path, game, f"its work is done again, and the old file is kept as {kept}")
                if changes_scores(game):
                    shutil.copyfile(path, kept)
                    found = None
                else:
                    job = unmarked
            self.job_checksum = _checksum(json.dumps(job))
            if found is None:
                self._file.truncate(0)
                self._file.write(_FIRST_LINE)
                self.append(job)
            elif found != job:
                changed = ", ".join(name for name in unmarked if found.get(name) != job[name]) or "options"
                raise ResumeError(
                    f"{path} is from a run with other settings ({changed}): "
                    "repeat that run to finish it, or delete the file to start afresh"
                )
            else:
                self._file.write(b"\n")  # The last line may be torn.
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def entries(self) -> Iterator[Entry]:
        """What earlier runs of the job recorded."""
        entries = read_entries(self.path)
        next(entries, None)
        return entries

    def append(self, *entries: Entry) -> None:
        """Adds entries of under 10,000 characters each, and returns once they are on the disk."""
        for entry in entries:
            text = json.dumps(entry, separators=(",", ":"))
            self._file.write(f"{_checksum(text)} {text}\n".encode())
        self._file.flush()
        os.fsync(self._file.fileno())

    def remove(self) -> None:
        if sys.platform == "win32":  # It deletes no open file.
            self._file.close()
        self.path.unlink()

    def damaged(self) -> ResumeError:
        return ResumeError(f"{self.path} is damaged: delete it to start afresh")

    def _lock(self) -> None:
        with suppress(OSError):  # Some network file systems have no locks.
            if not try_lock(self._file):
                raise ResumeError(f"{self.path} is in use: another run is writing the same output")


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
