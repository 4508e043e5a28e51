"""The clock, the counters and the stop switch of a reference engine."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

from inarow._core.limits import Interrupted
from inarow.errors import EngineBusyError
from inarow.results import Stats

REPORT_SECONDS = 0.1


class SearchControl:
    def __init__(self) -> None:
        self.stats = Stats()
        self.stopped = False
        self.deadline = 0.0
        self.node_limit = math.inf
        self._limited = True
        self._start = self._reported = 0.0
        self._report: Callable[[], object] | None = None
        self._busy = threading.Lock()

    @contextmanager
    def running(self, seconds: float, report: Callable[[], object] | None = None) -> Iterator[None]:
        """Holds the engine for one call. `report` is called now and then while it lasts."""
        if not self._busy.acquire(blocking=False):
            raise EngineBusyError
        try:
            self.stats, self.stopped, self._report = Stats(), False, report
            self._start = self._reported = perf_counter()
            self.deadline, self.node_limit = self._start + seconds, math.inf
            yield
        finally:
            self._report = None  # It may hold the engine, whose tables would then outlive it.
            self._busy.release()

    @contextmanager
    def unlimited(self) -> Iterator[None]:
        """Lets a short piece of work finish, whatever the limits say."""
        self._limited = False
        try:
            yield
        finally:
            self._limited = True

    def tick(self) -> None:
        """Counts a node, and raises Interrupted if the search must end."""
        now = perf_counter()
        if self._limited and (self.stopped or now > self.deadline or self.stats.nodes >= self.node_limit):
            raise Interrupted
        self.stats.nodes += 1
        if self._report and now - self._reported > REPORT_SECONDS:
            self._reported = now
            self._report()

    def read(self) -> Stats:
        """The work done so far."""
        return replace(self.stats, seconds=perf_counter() - self._start)
