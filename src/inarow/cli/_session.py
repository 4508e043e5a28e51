"""What the protocol commands share: their options, and the standard streams."""

import functools
from collections.abc import Callable
from typing import Any

from inarow._backends import EngineSettings
from inarow._io.text import open_binary, read_lines
from inarow.cli import _options
from inarow.protocols.session import Session


def serves(make_session: Callable[..., Session]) -> Callable[..., None]:
    """Turns a function of `settings` and its own options into a command that runs its session."""

    @_options.time("The time for a move, when the manager gives no limit.", default=1.0)
    @_options.level
    @_options.threads
    @_options.hash_mb
    @_options.no_book
    @_options.book
    @_options.backend
    @functools.wraps(make_session)
    def run(*, no_book: bool, book: Any, **options: Any) -> None:
        own = {name: options.pop(name) for name in ("time", "level", "threads", "hash_mb", "backend")}
        settings = EngineSettings(book=_options.book_option(no_book, book), **own)
        with open_binary("-") as stream:
            make_session(settings=settings, **options).run(read_lines(stream))

    return run
