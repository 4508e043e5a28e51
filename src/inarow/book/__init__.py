"""Opening books: the exact score of every position of a game down to some depth.

An engine takes one as `Engine(book=...)`. It gives the same scores with any book or none, only sooner.
"""

import os

from inarow._core.book import Book, book_for
from inarow.book._build import Unfinished as Unfinished
from inarow.book._build import build
from inarow.book._inspect import PlyCounts, counts, verify
from inarow.game import Game

__all__ = ["Book", "PlyCounts", "build", "counts", "load", "shipped", "verify"]


def load(path: str | os.PathLike[str]) -> Book:
    """Reads a book. A damaged or foreign file raises BookError."""
    return Book.load(path)


def shipped(game: Game | str = "connect4") -> Book | None:
    """The book that comes with inarow for this game, if there is one."""
    return book_for(Game.parse(game), True)
