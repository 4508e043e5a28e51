"""A fixed set of engines behind a bounded queue."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from inarow._backends import AnyEngine
from inarow.review.budget import Budget

Answer = TypeVar("Answer")
Work = Callable[[AnyEngine, Budget], Answer]


class BusyError(Exception):
    """The request cannot be served now. `status` is the HTTP status to answer with."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class _Cancelled(Exception):
    """Ends work that nobody is waiting for."""


class Lane:
    def __init__(self, engines: list[AnyEngine], queue: int, patience: float) -> None:
        # A stack, so that the next request gets the engine whose table is the freshest.
        self._idle = engines
        self._turns = asyncio.Semaphore(len(engines))
        self._threads = ThreadPoolExecutor(len(engines), "inarow-engine")
        self._room, self._queue = len(engines) + queue, queue
        self._patience = patience

    @property
    def has_queue(self) -> bool:
        return self._room < self._queue

    async def run(self, work: Work[Answer], seconds: float) -> Answer:
        """Waits for an engine and does the work on it. Cancelling the call stops the engine."""
        if self._room == 0:
            raise BusyError(429, "the work queue is full: try again shortly")
        self._room -= 1
        try:
            try:
                async with asyncio.timeout(self._patience):
                    await self._turns.acquire()
            except TimeoutError:
                raise BusyError(503, f"no engine came free within {self._patience:g} s") from None
            engine = self._idle.pop()
            try:
                return await self._run_on(engine, work, seconds)
            finally:
                self._idle.append(engine)
                self._turns.release()
        finally:
            self._room += 1

    async def _run_on(self, engine: AnyEngine, work: Work[Answer], seconds: float) -> Answer:
        cancelled = threading.Event()

        def check() -> None:
            if cancelled.is_set():
                raise _Cancelled

        job = asyncio.wrap_future(self._threads.submit(lambda: work(engine, Budget(seconds, check))))
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            cancelled.set()
            # A stop that falls between two of the work's calls is lost, so keep on until the thread is out.
            while not job.done():
                engine.stop()
                await asyncio.wait([job], timeout=0.01)
            job.exception()  # Whatever it raised has nobody to go to.
            raise
