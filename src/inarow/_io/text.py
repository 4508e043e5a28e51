"""Lines of text from a file or a pipe, however it was saved, in bounded memory.

Text may be UTF-8, Windows-1252, which spreadsheets save, or UTF-16 or UTF-32 with their byte-order mark.
Lines may end in LF, CRLF or CR.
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

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_CHUNK = 1 << 16
_MOST_HELD = 4 << 20
_LINE_END = re.compile(r"\r\n?|\n")


class TextLine(NamedTuple):
    number: int
    text: str
    """Without its line end. If `too_long`, only its start."""
    too_long: bool = False
    more: bool = False
    """Has the next line arrived too?"""


@contextmanager
def open_binary(path: str | Path | io.BytesIO) -> Iterator[io.BufferedIOBase]:
    """The file, which may be in memory, or standard input for `-`."""
    if isinstance(path, io.BytesIO):
        yield path
    elif str(path) != "-":
        with Path(path).open("rb") as stream:
            yield stream
    elif sys.stdin is None:
        raise OSError(errno.EBADF, "standard input is closed")
    else:
        yield cast(io.BufferedIOBase, sys.stdin.buffer)


def read_lines(stream: io.BufferedIOBase | io.RawIOBase) -> Iterator[TextLine]:
    return split_lines(decode(stream))


def split_lines(texts: Iterable[str], limit: int = MAX_LINE) -> Iterator[TextLine]:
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


def _line(number: int, text: str, limit: int, more: bool) -> TextLine:
    # Files that were joined carry a byte-order mark at each seam, and DOS tools end theirs with Ctrl-Z.
    return TextLine(number, text[:limit].strip("\ufeff\x1a"), len(text) > limit, more)


def decode(stream: io.BufferedIOBase | io.RawIOBase) -> Iterator[str]:
    """The text, piece by piece as it arrives. ASCII says nothing of the encoding, so that is asked later."""
    read = stream.read1 if isinstance(stream, io.BufferedIOBase) else stream.read
    chunks, data = iter(lambda: read(_CHUNK) or b"", b""), bytearray()
    for chunk in chunks:
        data += chunk
        if data.isascii() and any(data):
            yield data.decode()
            data.clear()
        elif _ends_a_character(data) or len(data) > _MOST_HELD:
            break
    if data:
        yield from codecs.iterdecode(
            chain([bytes(data)], chunks), encoding_of(bytes(data)), "backslashreplace"
        )


def encoding_of(data: bytes) -> str:
    """Only validity counts: the library's measure of how odd a text looks misjudges moves and boards."""
    from charset_normalizer import from_bytes

    return from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )[0].encoding


def _ends_a_character(data: bytearray) -> bool:
    """A read may stop inside a character, which is up to four bytes wide."""
    return data[-1:].isascii() and (len(data) % 4 == 0 or (data[-1] in b"\r\n" and 0 not in data))
