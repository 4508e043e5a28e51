"""Opening books in memory and on disk.

Format version 1, with little-endian integers:

    offset  size
    0       12    b"inarow book\\n"
    12      2     format version
    14      4     width, height, k and gravity, a byte each
    18      2     depth: the most stones in any position of the book
    20      8     n, the number of positions
    28      n*s   their canonical keys, ascending; s is the game's key width in whole bytes
    ...     n*2   their exact scores, signed
    ...     32    SHA-256 of everything before it
"""

import os
import struct
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from inarow._core.board import BaseBoard
from inarow._core.zobrist import key_bits
from inarow._io.atomic import replacing
from inarow.errors import BookError, GameError, OptionError, PositionError, brief
from inarow.game import Game

FORMAT_VERSION = 1
_MAGIC = b"inarow book\n"
_HEADER = struct.Struct("<12sHBBB?HQ")
_DIGEST_SIZE = 32
_SHIPPED = {Game(): Path(__file__).parents[1] / "data" / "connect4.book"}


@dataclass(frozen=True)
class Book:
    """Exact scores of one game's opening positions, by `Board.canonical_key`."""

    game: Game
    depth: int
    _keys: bytes = field(repr=False)
    _scores: bytes = field(repr=False)

    @classmethod
    def from_scores(cls, game: Game, depth: int, scores: Mapping[int, int]) -> "Book":
        keys = sorted(scores)
        packed = b"".join(key.to_bytes(key_size(game), "little") for key in keys)
        return cls(game, depth, packed, struct.pack(f"<{len(keys)}h", *(scores[key] for key in keys)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Book":
        """Reads a book, refusing a damaged or foreign file."""
        if not isinstance(path, str | os.PathLike):
            raise OptionError(f"a book is read from the path of a file, not {brief(path)}")
        try:
            with Path(path).open("rb") as file:
                header = file.read(_HEADER.size)
                game, depth, count = _read_header(header)
                size = _HEADER.size + count * (key_size(game) + 2) + _DIGEST_SIZE
                if (found := os.fstat(file.fileno()).st_size) != size:
                    raise BookError(f"the book is damaged: it has {found:,} bytes instead of {size:,}")
                keys, scores, digest = file.read(count * key_size(game)), file.read(count * 2), file.read()
            if sha256(header + keys + scores).digest() != digest:
                raise BookError("the book is damaged: its checksum does not match")
            if max(map(abs, set(struct.unpack(f"<{count}h", scores))), default=0) > game.win_score(1):
                raise BookError(f"the book is damaged: it holds a score that {game} cannot have")
        except BookError as error:
            raise BookError(f"{path}: {error}") from None
        except (OSError, ValueError) as error:
            raise BookError(f"cannot read the book {path}: {getattr(error, 'strerror', error)}") from None
        return cls(game, depth, keys, scores)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the book. A file already at `path` stays whole until the new one is."""
        game = self.game
        rules = game.width, game.height, game.k, game.gravity
        body = _HEADER.pack(_MAGIC, FORMAT_VERSION, *rules, self.depth, len(self)) + self._keys + self._scores
        with replacing(Path(path)) as file:
            file.write(body + sha256(body).digest())

    def __len__(self) -> int:
        return len(self._scores) // 2

    def score(self, board: BaseBoard) -> int | None:
        """The board's exact score for the side to move, if the book has it."""
        if not isinstance(board, BaseBoard):
            raise PositionError(f"expected a Board, such as Board('connect4', '4453'), not {brief(board)}")
        return self.get(board.canonical_key) if board.game == self.game else None

    def get(self, key: int) -> int | None:
        """The score of the position with this canonical key, if the book has it."""
        index = bisect_left(range(len(self)), key, key=self._key)
        return self._score(index) if index < len(self) and self._key(index) == key else None

    def items(self) -> Iterator[tuple[int, int]]:
        """Every canonical key with its score, in ascending order of key."""
        return ((self._key(index), self._score(index)) for index in range(len(self)))

    def _key(self, index: int) -> int:
        size = key_size(self.game)
        return int.from_bytes(self._keys[index * size : (index + 1) * size], "little")

    def _score(self, index: int) -> int:
        return int.from_bytes(self._scores[index * 2 : index * 2 + 2], "little", signed=True)


BookOption = bool | str | os.PathLike[str] | Book
"""What `book=` takes: True for the shipped books, False for none, or a book of one's own or its path."""


def key_size(game: Game) -> int:
    return (key_bits(game) + 7) // 8


def open_option(book: object) -> bool | Book:
    """Checks a `book=` option, and reads the file if it names one."""
    if isinstance(book, bool | Book):
        return book
    if isinstance(book, str | os.PathLike):
        return Book.load(book)
    raise OptionError(f"book must be True, False, a Book or the path of one, not {brief(book)}")


def book_for(game: Game, option: bool | Book) -> Book | None:
    """The book that an engine with this option uses for the game. One's own book serves its own game only."""
    if isinstance(option, Book):
        return option if option.game == game else None
    return _shipped(game) if option and game in _SHIPPED else None


@lru_cache
def _shipped(game: Game) -> Book:
    return Book.load(_SHIPPED[game])


def _read_header(header: bytes) -> tuple[Game, int, int]:
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        raise BookError("this is not an inarow opening book")
    _, version, width, height, k, gravity, depth, count = _HEADER.unpack(header)
    if version != FORMAT_VERSION:
        raise BookError(f"the book has format version {version}, and this inarow reads {FORMAT_VERSION}")
    try:
        game = Game(width, height, k, gravity)
    except GameError as error:
        raise BookError(f"the book is damaged: {error}") from None
    if depth > game.cells:
        raise BookError(f"the book is damaged: {game} cannot last {depth} plies")
    return game, depth, count
