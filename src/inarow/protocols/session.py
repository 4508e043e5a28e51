"""What the protocols share: commands read on one thread, while a search runs on another."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from inarow import native
from inarow._backends import AnyEngine, EngineSettings
from inarow._io.text import TOO_LONG, TextLine
from inarow.errors import InputError, NotationError, brief
from inarow.game import Game

# How long a search may go on after the session is told to end. A script that pipes in all its commands at
# once still gets its quick searches in full, and a manager never has to kill the process.
_AFTER_QUIT_SECONDS = 0.2
_AFTER_INPUT_SECONDS = 1.0


@dataclass(slots=True)
class _Search:
    thread: threading.Thread
    engine: AnyEngine
    endless: bool
    stopped: threading.Event = field(default_factory=threading.Event)
    answered: threading.Event = field(default_factory=threading.Event)
    may_ponder: bool = True


class Session(ABC):
    def __init__(self, write: Callable[[str], object], settings: EngineSettings) -> None:
        self.settings = settings
        self.engine = settings.engine()
        self.finished = False
        self.ponders = False
        """Does it think on the opponent's time?"""
        self._write = write
        self._writing = threading.Lock()
        self._search: _Search | None = None
        self._crash: BaseException | None = None

    @abstractmethod
    def handle(self, line: str) -> None:
        """Obeys a line that is not blank, or raises an InputError and changes nothing."""

    @abstractmethod
    def refuse(self, error: InputError) -> None:
        """Tells the manager."""

    def run(self, lines: Iterable[TextLine]) -> None:
        """Serves until told to end, or to the end of the input."""
        try:
            for line in lines:
                self._end_pondering()
                try:
                    if line.too_long:
                        raise NotationError(TOO_LONG)
                    if text := line.text.strip():
                        self.handle(text)
                except InputError as error:
                    self.refuse(error)
                if self.finished or self._crash:
                    break
            self._end_pondering()
            if not self.endless:
                self.wait(_AFTER_QUIT_SECONDS if self.finished else _AFTER_INPUT_SECONDS)
        finally:
            self.stop()
        if self._crash:
            raise self._crash

    def say(self, text: str) -> None:
        with self._writing:
            self._write(text.encode("ascii", "backslashreplace").decode())

    def configure(self, **changes: Any) -> None:
        """Changes the settings. A search under way keeps the engine that it started with."""
        settings = replace(self.settings, **changes)
        if (settings.hash_mb, settings.threads) != (self.settings.hash_mb, self.settings.threads):
            self.engine = settings.engine()
            if not self.searching:
                self._search = None
        self.settings = settings

    def warm_up(self, game: Game) -> None:
        """Does now the loading that would otherwise be charged to the first move."""
        if not self.searching:
            self.engine.play(native.Board(game), time=0)

    @property
    def searching(self) -> bool:
        return self._search is not None and self._search.thread.is_alive()

    @property
    def endless(self) -> bool:
        """Is there a search that only `stop` will end?"""
        return self._search is not None and self._search.endless

    def start(
        self, search: Callable[[AnyEngine], str], *, endless: bool = False, board: native.Board | None = None
    ) -> None:
        """Runs a search beside the reading of commands, and says what it returns.

        A search for a move leaves that move on `board`. Pondering searches that position until the next
        command, so that the engine's tables already hold the likely replies.
        """

        def work() -> None:
            try:
                try:
                    reply = search(running.engine)
                    if endless:
                        running.stopped.wait()
                    running.answered.set()
                    self.say(reply)
                    if board is not None and self.ponders and running.may_ponder and not board.is_over:
                        running.engine.play(board, time=None, level=self.settings.level)
                except InputError as error:
                    self.refuse(error)
            except BaseException as error:
                self._crash = error
                with suppress(OSError):  # The reader may be waiting for a line that the manager never sends.
                    self.refuse(InputError(f"the search failed: {error!r}"))

        running = self._search = _Search(threading.Thread(target=work, daemon=True), self.engine, endless)
        running.thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self._search:
            self._search.thread.join(seconds)

    def _end_pondering(self) -> None:
        if self._search:
            self._search.may_ponder = False
            if self._search.answered.is_set():
                self.stop()

    def stop(self) -> None:
        if search := self._search:
            search.stopped.set()
            # An engine that has not begun its call ignores a stop, so it is told until it has finished.
            while search.thread.is_alive():
                search.engine.stop()
                search.thread.join(0.001)
            self._search = None


def integer(name: str, word: str) -> int:
    """A number in a command."""
    if not (word.isascii() and word.removeprefix("-").isdigit() and len(word) <= 20):
        raise NotationError(f"{name} must be a whole number, not {brief(word)}")
    return int(word)
