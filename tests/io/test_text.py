"""Turning bytes into text."""

import io
import itertools

import pytest

from inarow._io.text import decode


class Pipe(io.RawIOBase):
    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def read(self, size=-1):
        return next(self.pieces, b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["é", "“Zoë” 5 €\n", "......./...x...,côté\r\n" * 3, "a\xa0b\n"], ids=range(4)
)
def test_text_comes_whole_wherever_a_read_ends(text, encoding):
    data = text.encode(encoding)
    for size in 1, 2, 3, 5, 1000:
        pieces = (data[at : at + size] for at in range(0, len(data), size))
        assert "".join(decode(Pipe(pieces))).removeprefix("\ufeff") == text


@pytest.mark.parametrize("text", ["\u22122", "│●○·│\n", "张三,Иван\n", "x😀"])
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert "".join(decode(io.BytesIO(text.encode()))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line", ["4455,plain\n", "4455,café\n"])
def test_an_endless_stream_is_not_kept(line, encoding):
    mark = "\ufeff" * (encoding == "utf-16-le")
    texts = decode(
        Pipe(itertools.chain([(mark + line).encode(encoding)], itertools.repeat(line.encode(encoding))))
    )
    assert "".join(itertools.islice(texts, 3)).startswith(line * 3)
