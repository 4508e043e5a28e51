"""The `inarow` command, run in this process or as a real one."""

import sys
from contextlib import contextmanager
from time import perf_counter

from click.testing import CliRunner

from inarow._io.process import LineProcess
from inarow.cli import main

INAROW = [sys.executable, "-m", "inarow"]
PATIENCE = 60
"""Seconds before a silent process fails a test. It is not a measure of speed."""


def run(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)


class Conversation(LineProcess):
    def tell(self, *lines):
        for line in lines:
            self.send(line, perf_counter() + PATIENCE)

    def ask(self, *lines):
        """Sends the lines, and returns the next one that comes back."""
        self.tell(*lines)
        return self.receive(perf_counter() + PATIENCE)

    def until(self, start, *lines):
        """Sends the lines, and returns all that come back, through the one with this start."""
        replies = [self.ask(*lines)]
        while not replies[-1].startswith(start):
            replies.append(self.ask())
        return replies

    def exit_status(self, last_line=None):
        """Sends a last line, or without one ends the input, and waits for the process to leave."""
        if last_line:
            self.tell(last_line)
        else:
            self._process.stdin.close()
        return self._process.wait(PATIENCE)


@contextmanager
def talking_to(*words):
    conversation = Conversation(words)
    try:
        yield conversation
    finally:
        conversation.close()
