"""Lines of text from a file or a pipe, however it was saved, in bounded memory.

Text may be UTF-8, UTF-16, UTF-32 or Windows-1252, which spreadsheets save. Lines may end in LF, CRLF or CR.
A line holds at most MAX_LINE characters. There is no limit on their number, as none is kept.
"""

import codecs
import errno
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

MAX_LINE = 10_000
TOO_LONG = f"a line holds at most {MAX_LINE:,} characters"

_CHUNK = 1 << 16
_LINE_END = re.compile(r"\r\n?|\n")


class Line(NamedTuple):
    number: int
    text: str
    """Without its line end. If `too_long`, only its start."""
    too_long: bool = False
    more: bool = False
    """Has the next line arrived too?"""


@contextmanager
def open_binary(path: str | Path) -> Iterator[io.BufferedIOBase]:
    """The file, or standard input for `-`."""
    if str(path) != "-":
        with Path(path).open("rb") as stream:
            yield stream
    elif sys.stdin is None:
        raise OSError(errno.EBADF, "standard input is closed")
    else:
        yield cast(io.BufferedIOBase, sys.stdin.buffer)


def read_lines(stream: io.BufferedIOBase | io.RawIOBase) -> Iterator[Line]:
    return split_lines(decode(stream))


def split_lines(texts: Iterable[str], limit: int = MAX_LINE) -> Iterator[Line]:
    """Each line as soon as it has arrived, so the writer of a pipe may wait for an answer to it.

    A line past the limit comes as soon as it passes it, and the rest of it is dropped.
    """
    number, pending, dropping, after_cr = 1, "", False, False
    for text in filter(None, texts):
        *ended, rest = _LINE_END.split(text.removeprefix("\n") if after_cr else text)
        after_cr, last = text.endswith("\r"), number + len(ended) - 1
        for piece in ended:
            if not dropping:
                yield _line(number, pending + piece, limit, number < last)
            number, pending, dropping = number + 1, "", False
        if not dropping:
            pending += rest
            if len(pending) > limit:
                yield _line(number, pending, limit, False)
                pending, dropping = "", True
    if pending:
        yield _line(number, pending, limit, False)


def _line(number: int, text: str, limit: int, more: bool) -> Line:
    # Files that were joined carry a byte-order mark at each seam, and DOS tools end theirs with Ctrl-Z.
    return Line(number, text[:limit].strip("\ufeff\x1a"), len(text) > limit, more)


def decode(stream: io.BufferedIOBase | io.RawIOBase) -> Iterator[str]:
    """The text, piece by piece as it arrives. ASCII says nothing of the encoding, so that is asked later."""
    read = stream.read1 if isinstance(stream, io.BufferedIOBase) else stream.read
    chunks, data = iter(lambda: read(_CHUNK) or b"", b""), b""
    for chunk in chunks:
        data += chunk
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 or len(data) * (len(data) >= _CHUNK)
        if not data[:end].isascii() or b"\0" in data[:end]:
            break
        yield data[:end].decode()
        data = data[end:]
    if data:
        yield from codecs.iterdecode(chain([data], chunks), _encoding(data), "backslashreplace")


def _encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The sample must end between two characters. Only bytes with zeros in them may be too odd to be text.
    wide = b"\0" in data
    sample = data[: len(data) & -4] if wide else data[: data.rfind(b"\n") + 1] or data
    if not wide and len(sample) >= _CHUNK:
        sample = sample.rstrip(bytes(range(128, 256)))
    names = (
        ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
        if wide
        else ["utf_8", "cp1252"]
    )
    found = from_bytes(sample, cp_isolation=names, threshold=0.2 if wide else 100, preemptive_behaviour=False)
    return min((each.encoding for each in found), key=lambda name: name != "utf_8", default="utf_8")
