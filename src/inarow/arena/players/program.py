"""Another program as a player in a match, whatever protocol it speaks."""

import contextlib
from collections.abc import Iterator
from time import perf_counter

from inarow._io.process import LineProcess, ProcessError, split_command
from inarow.errors import brief

START_SECONDS = 10
_QUIT_SECONDS = 0.5
_GREETINGS = 2  # A first start may be slow or unlucky.


class RefusalError(ProcessError):
    """The program speaks the protocol, and has said in it that it cannot go on."""


class IllegalReplyError(ProcessError):
    def __init__(self, reply: str) -> None:
        super().__init__(f"played the illegal move {brief(reply)}")


class Program:
    """A move may take `time`, and `grace` more. After a fault, the next game starts the program afresh."""

    _QUIT: str
    _STRANGER: str
    """What to say of a program that has never answered the protocol's first command."""

    def __init__(
        self, command: str, *, time: float, grace: float, base: int = 1, letters: bool = False
    ) -> None:
        self._words = split_command(command)
        self._time, self._grace, self._base, self._letters = time, grace, base, letters
        self._process: LineProcess | None = None
        self._deadline = 0.0
        self._failed_greetings: list[ProcessError] | None = []  # None once one has succeeded

    def close(self) -> None:
        if self._process:
            with contextlib.suppress(ProcessError):
                self._process.send(self._QUIT, perf_counter() + _QUIT_SECONDS)
            self._process.close(_QUIT_SECONDS)
            self._process = None

    def _start(self) -> bool:
        """Starts the program unless it is running, and tells whether it did."""
        if self._process:
            return False
        self._process = LineProcess(self._words)
        return True

    @contextlib.contextmanager
    def _exchange(self, seconds: float) -> Iterator[None]:
        self._deadline = perf_counter() + seconds
        try:
            yield
        except ProcessError:
            if self._process:
                self._process.close()
                self._process = None
            raise

    @contextlib.contextmanager
    def _greeting(self) -> Iterator[None]:
        """Around the first exchange with a new process. One that never passes it is soon not waited for."""
        failures = self._failed_greetings
        if failures and len(failures) >= _GREETINGS:
            raise ProcessError(*failures[-1].args)
        try:
            yield
        except RefusalError:
            raise
        except ProcessError as error:
            if failures is None:
                raise
            failures.append(ProcessError(self._STRANGER.format(error)))
            raise failures[-1] from None
        self._failed_greetings = None

    def _send(self, *lines: str) -> None:
        assert self._process
        self._process.send("\n".join(lines), self._deadline)

    def _receive(self) -> list[str]:
        """The words of the next line that has any."""
        assert self._process
        while not (words := self._process.receive(self._deadline).split()):
            pass
        return words
