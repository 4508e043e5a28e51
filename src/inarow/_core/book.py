"""Opening books in memory and on disk.

A file, with little-endian integers:

    offset  size
    0       12    b"inarow book\\n"
    12      2     format version
    14      4     width, height, k and gravity, a byte each (version 3: the rule's number for gravity)
    18      2     depth: the most stones in any position of the book
    20      8     n, the number of positions
    28      ...   the body: book_sorted.py describes version 1's, and book_ranked.py version 2's
    ...     32    SHA-256 of everything before it

Versions 1 and 2 are freestyle. Version 3 is for the other rules, and has version 1's body. Their numbers are
1 standard, 2 renju, 3 caro in its old reading, 4 caro-exact and 8 caro.
"""

import os
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inarow._core.board import BaseBoard
from inarow._core.book_ranked import RankedScores
from inarow._core.book_sorted import SortedScores, key_size
from inarow._io.atomic import replacing
from inarow._io.old_caro import changes_scores, warn_of_old_caro
from inarow.errors import BookError, GameError, OptionError, PositionError, brief
from inarow.game import Game

if TYPE_CHECKING:
    from inarow._core.book_arrays import Entries

_FORMATS: dict[int, type[SortedScores | RankedScores]] = {1: SortedScores, 2: RankedScores, 3: SortedScores}
_RULE_NUMBERS = {"standard": 1, "renju": 2, "caro-exact": 4, "caro": 8}
_OLD_CARO = 3
_MAGIC = b"inarow book\n"
_HEADER = struct.Struct("<12sHBBBBHQ")
_DIGEST_SIZE = 32
_SHIPPED = {Game(): Path(__file__).parents[1] / "data" / "connect4.book"}


@dataclass(frozen=True, eq=False)
class Book:
    """Exact scores of one game's opening positions, by `Board.canonical_key`."""

    game: Game
    depth: int
    _store: SortedScores | RankedScores = field(repr=False)
    _old_caro: bool = field(default=False, repr=False)

    @classmethod
    def from_scores(cls, game: Game, depth: int, scores: Mapping[int, int]) -> "Book":
        """A book of these scores, each under its position's `canonical_key`."""
        keys = sorted(scores)
        body = b"".join(key.to_bytes(key_size(game), "little") for key in keys)
        body += struct.pack(f"<{len(keys)}h", *(scores[key] for key in keys))
        return cls(game, depth, SortedScores(game, len(keys), body))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Book":
        """Reads a book, refusing a damaged or foreign file."""
        if not isinstance(path, str | os.PathLike):
            raise OptionError(f"a book is read from the path of a file, not {brief(path)}")
        try:
            with Path(path).open("rb") as file:
                header = file.read(_HEADER.size)
                version, game, depth, count, old_caro = _read_header(header)
                body = file.read(max(os.fstat(file.fileno()).st_size - _HEADER.size - _DIGEST_SIZE, 0))
                digest = sha256(header)
                digest.update(body)
                if digest.digest() != file.read(_DIGEST_SIZE):
                    raise BookError("the book is damaged or cut short: its checksum does not match")
            book = cls(game, depth, _FORMATS[version](game, count, body), old_caro)
        except BookError as error:
            raise BookError(f"{path}: {error}") from None
        except (OSError, ValueError) as error:
            raise BookError(f"cannot read the book {path}: {getattr(error, 'strerror', error)}") from None
        book._warn_if_old(path)
        return book

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the book. A file already at `path` stays whole until the new one is."""
        game = self.game
        kind = _OLD_CARO if self._old_caro else _RULE_NUMBERS.get(game.rule, game.gravity)
        rules = game.width, game.height, game.k, kind
        body = _HEADER.pack(_MAGIC, self.version, *rules, self.depth, len(self)) + self._store.body
        with replacing(Path(path)) as file:
            file.write(body + sha256(body).digest())

    def __len__(self) -> int:
        return self._store.count

    def __eq__(self, other: object) -> bool:
        """Books are equal when their scores are, in whichever format."""
        if not isinstance(other, Book):
            return NotImplemented
        if (self.game, self.depth, len(self)) != (other.game, other.depth, len(other)):
            return False
        if self.version == other.version:
            return self._store.body == other._store.body
        ours, theirs = entries_of(self), entries_of(other)
        return bool((ours.keys == theirs.keys).all() and (ours.scores == theirs.scores).all())

    def __hash__(self) -> int:
        return hash((self.game, self.depth, len(self)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_keys" in state:  # Version 1 of pickles.
            keys, scores = state.pop("_keys"), state.pop("_scores")
            state["_store"] = SortedScores(state["game"], len(scores) // 2, keys + scores)
        vars(self).update({"_old_caro": state["game"].rule == "caro"} | state)
        self._warn_if_old("a pickled book")

    def _warn_if_old(self, subject: object) -> None:
        if self._old_caro:
            warn_of_old_caro(
                subject, self.game, "its scores may be wrong, so no engine uses it: build it again"
            )

    @property
    def version(self) -> int:
        """The format that it is saved in."""
        return self._store.version if self.game.rule == "freestyle" else 3

    def score(self, board: BaseBoard) -> int | None:
        """The board's exact score for the side to move, if the book has it."""
        if not isinstance(board, BaseBoard):
            raise PositionError(f"expected a Board, such as Board('connect4', '4453'), not {brief(board)}")
        return self.get(board.canonical_key) if board.game == self.game else None

    def get(self, key: int) -> int | None:
        """The score of the position with this canonical key, if the book has it."""
        return self._store.get(key)

    def items(self) -> Iterator[tuple[int, int]]:
        """Every canonical key with its score, in ascending order of key."""
        keys, scores = entries_of(self)
        pairs = zip(keys, scores, strict=True)
        return ((int(key[1]) << 64 | int(key[0]), int(score)) for key, score in pairs)


BookOption = bool | str | os.PathLike[str] | Book
"""What `book=` takes: True for the shipped books, False for none, or a book of one's own or its path."""


def is_outdated(book: Book) -> bool:
    """May its scores be wrong under today's rules?"""
    return book._old_caro and changes_scores(book.game)


def store_of(book: Book) -> SortedScores | RankedScores:
    return book._store


def entries_of(book: Book) -> "Entries":
    from inarow._core.book_arrays import unpack_ranked, unpack_sorted  # Look-ups do without NumPy.

    store = book._store
    return unpack_sorted(store) if isinstance(store, SortedScores) else unpack_ranked(store)[0]


def is_book(path: Path) -> bool:
    """Does the file start as a book does? It may still be damaged."""
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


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
        return option if option.game == game and not is_outdated(option) else None
    return _shipped(game) if option and game in _SHIPPED else None


@lru_cache
def _shipped(game: Game) -> Book:
    return Book.load(_SHIPPED[game])


def _read_header(header: bytes) -> tuple[int, Game, int, int, bool]:
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        raise BookError("this is not an inarow opening book")
    _, version, width, height, k, kind, depth, count = _HEADER.unpack(header)
    if version not in _FORMATS:
        raise BookError(f"the book has format version {version}, and this inarow reads 1 to 3")
    rules = {number: rule for rule, number in _RULE_NUMBERS.items()} | {_OLD_CARO: "caro"}
    if version == 3 and kind not in rules:
        raise BookError(f"the book is damaged: version 3 has no rule number {kind}")
    try:
        game = (
            Game(width, height, k, False, rules[kind]) if version == 3 else Game(width, height, k, kind > 0)
        )
    except GameError as error:
        raise BookError(f"the book is damaged: {error}") from None
    if depth > game.cells:
        raise BookError(f"the book is damaged: {game} cannot last {depth} plies")
    return version, game, depth, count, version == 3 and kind == _OLD_CARO
