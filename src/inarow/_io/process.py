"""Another program, spoken to a line at a time. It may be slow, silent or dead, and never hangs its caller."""

import contextlib
import io
import math
import os
import select
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from time import monotonic
from typing import Any

from inarow._io.text import TOO_LONG, read_lines
from inarow.errors import OptionError, brief


class ProcessError(Exception):
    """The program ended, stalled or broke its protocol. The message continues "It ..."."""


def split_command(command: str) -> list[str]:
    """A command's words, split as a shell would, once its program is known to exist."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise OptionError(f"cannot read the command {brief(command)}: {str(error).lower()}") from None
    if not words or not shutil.which(words[0]):
        raise OptionError(f"cannot run {brief(command)}: there is no such program, or it is not executable")
    return words


class _TimedPipe(io.RawIOBase):
    """A pipe whose reads and writes fail at a deadline."""

    def __init__(self, pipe: Any) -> None:
        self.deadline = math.inf
        self._pipe = pipe
        os.set_blocking(pipe.fileno(), False)

    def read(self, size: int = -1) -> bytes:
        self._wait(select.POLLIN)
        return os.read(self._pipe.fileno(), size)

    def send(self, data: bytes) -> None:
        while data:
            self._wait(select.POLLOUT)
            data = data[os.write(self._pipe.fileno(), data) :]

    def _wait(self, event: int) -> None:
        poll = select.poll()
        poll.register(self._pipe, event)
        # The clock is read first, so that a program that never stops talking runs out of time too.
        while (left := self.deadline - monotonic()) > 0:
            if poll.poll(min(left, 3600) * 1000):
                return
        raise ProcessError("did not answer in time")


class LineProcess:
    """Deadlines are times on `time.monotonic`. After a ProcessError, only `close` is of use."""

    def __init__(self, words: Sequence[str]) -> None:
        try:
            # In a session of its own, it misses the terminal's Ctrl-C and can be ended with its children.
            self._process = subprocess.Popen(
                words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
            )
        except OSError as error:
            raise ProcessError(f"could not be started: {error.strerror}") from None
        self._input, self._output = _TimedPipe(self._process.stdin), _TimedPipe(self._process.stdout)
        self._lines = read_lines(self._output)

    def send(self, line: str, deadline: float) -> None:
        self._input.deadline = deadline
        try:
            self._input.send(f"{line}\n".encode())
        except BrokenPipeError:
            raise self._ended() from None

    def receive(self, deadline: float) -> str:
        self._output.deadline = deadline
        line = next(self._lines, None)
        if line is None:
            raise self._ended()
        if line.too_long:
            raise ProcessError(f"wrote too much: {TOO_LONG}")
        return line.text

    def close(self, grace: float = 0.0) -> None:
        """Closes its input, gives it `grace` seconds to leave, and then ends it."""
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        if process.stdout.closed:
            return
        process.stdin.close()
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(grace)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            process.stdout.close()

    def _ended(self) -> ProcessError:
        try:
            return ProcessError(f"exited with status {self._process.wait(0.2)}")
        except subprocess.TimeoutExpired:
            return ProcessError("closed its pipes")
