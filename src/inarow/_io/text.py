"""Lines of text from a file or a pipe, however it was saved, in bounded memory.

UTF-8, UTF-16 and UTF-32 are read with or without a byte-order mark, and lines may end in LF, CRLF or CR.
Bytes that are not UTF-8 are read as Windows-1252, which spreadsheets save.
A line holds at most MAX_LINE characters. There is no limit on their number, as none is kept.
"""

import codecs
import errno
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, cast

MAX_LINE = 10_000
TOO_LONG = f"a line holds at most {MAX_LINE:,} characters"

_CHUNK = 1 << 16
_LINE_END = re.compile(r"\r\n?|\n")
# The first match wins. Text starts with an ASCII character, whose zero bytes show the width and the order.
_ENCODINGS = (
    (rb"\xff\xfe\0\0|[^\0]\0\0\0", "utf-32-le"),
    (rb"\0\0\xfe\xff|\0\0\0[^\0]", "utf-32-be"),
    (rb"\xff\xfe|[^\0]\0", "utf-16-le"),
    (rb"\xfe\xff|\0[^\0]", "utf-16-be"),
    (rb"", "utf-8"),
)


class Line(NamedTuple):
    number: int
    text: str
    """Without its line end. If `too_long`, only its start."""
    too_long: bool = False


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


def read_lines(stream: io.BufferedIOBase | io.RawIOBase, limit: int = MAX_LINE) -> Iterator[Line]:
    """Each line as soon as it has arrived, so the writer of a pipe may wait for an answer to it.

    A line past the limit comes as soon as it passes it, and the rest of it is dropped.
    """
    number, pending, dropping, after_cr = 1, "", False, False
    for text in _decode(stream):
        *ended, rest = _LINE_END.split(text.removeprefix("\n") if after_cr else text)
        after_cr = text.endswith("\r")
        for piece in ended:
            if not dropping:
                yield _line(number, pending + piece, limit)
            number, pending, dropping = number + 1, "", False
        if not dropping:
            pending += rest
            if len(pending) > limit:
                yield _line(number, pending, limit)
                pending, dropping = "", True
    if pending:
        yield _line(number, pending, limit)


def encoding_of(start: bytes) -> str:
    """The encoding of text that starts with these bytes. Four are enough."""
    return next(name for pattern, name in _ENCODINGS if re.match(pattern, start))


def _line(number: int, text: str, limit: int) -> Line:
    # Files that were joined carry a byte-order mark at each seam, and DOS tools end theirs with Ctrl-Z.
    return Line(number, text[:limit].strip("\ufeff\x1a"), len(text) > limit)


def _decode(stream: io.BufferedIOBase | io.RawIOBase) -> Iterator[str]:
    """The text, in pieces that are never empty."""
    read = stream.read1 if isinstance(stream, io.BufferedIOBase) else stream.read
    data = read(_CHUNK) or b""
    while len(data) < 4 and not data.endswith((b"\n", b"\r")) and (more := read(_CHUNK)):
        data += more
    decoder = codecs.getincrementaldecoder(encoding_of(data))(errors="inarow-windows")
    while data:
        if text := decoder.decode(data):
            yield text
        data = read(_CHUNK) or b""
    if text := decoder.decode(b"", final=True):
        yield text


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error("inarow-windows", _read_as_windows)
