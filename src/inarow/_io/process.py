"""Another program, spoken to a line at a time. It may be slow, silent or dead, and never hangs its caller."""

import io
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter
from typing import cast

from inarow._io.text import TOO_LONG, TextLine, read_lines
from inarow.errors import OptionError, brief

_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.


class ProcessError(Exception):
    """The program ended, stalled or broke its protocol. The message continues "It ..."."""


def split_command(command: str) -> list[str]:
    """A command's words, split as a shell would, once its program is known to exist."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = lexer.escape.replace(os.sep, "")  # On Windows a backslash is part of a path.
    try:
        words = list(lexer)
    except ValueError as error:
        raise OptionError(f"cannot read the command {brief(command)}: {str(error).lower()}") from None
    if not words or not shutil.which(words[0]):
        raise OptionError(f"cannot run {brief(command)}: there is no such program, or it is not executable")
    return words


class LineProcess:
    """Deadlines are times on `time.perf_counter`. After a ProcessError, only `close` is of use."""

    def __init__(self, words: Sequence[str]) -> None:
        try:
            # In a group of its own, it misses the terminal's Ctrl-C.
            self._process = process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise ProcessError(f"could not be started: {error.strerror}") from None
        self._input = cast(io.BufferedWriter, process.stdin)
        self._output = cast(io.BufferedReader, process.stdout)
        self._lines = read_lines(self._output)
        # Not every system can wait on a pipe with a time limit, so a thread does all that may block.
        self._tasks = SimpleQueue[Callable[[], object] | None]()
        self._results = SimpleQueue[object]()
        self._closed = False
        Thread(target=self._serve, name="inarow-pipe", daemon=True).start()

    def send(self, line: str, deadline: float) -> None:
        def write() -> None:
            self._input.write(f"{line}\n".encode())
            self._input.flush()

        if isinstance(self._within(deadline, write), OSError):
            raise self._ended()

    def receive(self, deadline: float) -> str:
        line = self._within(deadline, lambda: next(self._lines, None))
        if not isinstance(line, TextLine):
            raise self._ended()
        if line.too_long:
            raise ProcessError(f"wrote too much: {TOO_LONG}")
        return line.text

    def close(self, grace: float = 0.0) -> None:
        """Closes its input, gives it `grace` seconds to leave, and then ends it and its children."""
        import psutil

        if self._closed:
            return
        self._closed, children = True, []
        with suppress(psutil.Error):
            if self._process.returncode is None:  # Else its id may be another's by now.
                children = psutil.Process(self._process.pid).children(recursive=True)
        self._tasks.put(self._input.close)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        finally:
            for process in self._process, *children:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()
            self._tasks.put(None)

    def _serve(self) -> None:
        with self._output:
            while task := self._tasks.get():
                try:
                    self._results.put(task())
                except OSError as error:
                    self._results.put(error)

    def _within(self, deadline: float, task: Callable[[], object]) -> object:
        """What the task returns, or the OSError that it raises."""
        self._tasks.put(task)
        # The clock is read first, so that a program that never stops talking runs out of time too.
        while (left := deadline - perf_counter()) > 0:
            with suppress(Empty):
                return self._results.get(timeout=min(left, _WAKE_SECONDS))
        raise ProcessError("did not answer in time")

    def _ended(self) -> ProcessError:
        try:
            return ProcessError(f"exited with status {self._process.wait(0.2)}")
        except subprocess.TimeoutExpired:
            return ProcessError("closed its pipes")
