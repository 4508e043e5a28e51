"""Gets each request an engine, for as long as its client waits."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter, thread_time

from pydantic import BaseModel
from starlette.requests import Request

from inarow._backends import AnyEngine
from inarow.errors import OptionError
from inarow.review.budget import Budget
from inarow.web.lanes import Answer, BusyError, Lane, Work

QUICK_SECONDS = 0.25
"""A request for no more than this runs in the quick lane."""
TRIAL_SECONDS = 0.1
"""How long a longer request may try there first."""
_LONGEST_TRIAL = 3.0
_NEWS_SECONDS = 0.1
_TURN_SECONDS = 0.5  # A stream keeps its engine for so long, even if others wait.


@dataclass(frozen=True, slots=True)
class ServerSettings:
    make_engine: Callable[[], AnyEngine]
    game: str
    workers: int
    queue: int
    max_time: float
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()


class Service:
    """Long searches share the workers. One more engine takes only short turns, so easy requests never wait
    for hard ones to end."""

    def __init__(self, settings: ServerSettings) -> None:
        self._max_time = settings.max_time
        patience = settings.max_time + 5
        self._quick = Lane([settings.make_engine()], settings.queue, patience)
        self._long = Lane([settings.make_engine() for _ in range(settings.workers)], settings.queue, patience)
        self.closing = asyncio.Event()

    def seconds(self, asked: float | None, default: float) -> float:
        if asked is not None and asked > self._max_time:
            raise OptionError(f"time must be at most {self._max_time:g} s on this server, not {asked:g}")
        return min(default, self._max_time) if asked is None else asked

    async def answer(
        self, request: Request, work: Work[Answer], seconds: float, is_final: Callable[[Answer], bool] | None
    ) -> Answer:
        """The work's answer. `is_final` tells whether more time could not improve on one from a trial."""
        job = asyncio.create_task(self._run(work, seconds, is_final))
        # The body has been read, so the only message still to come is that the client has left.
        endings = [asyncio.ensure_future(request.receive()), asyncio.ensure_future(self.closing.wait())]
        try:
            await asyncio.wait([job, *endings], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in (job, *endings):
                task.cancel()
        await asyncio.wait([job])
        if job.cancelled():
            raise BusyError(503, "the server is shutting down")
        return job.result()

    async def stream(
        self, work: Callable[[AnyEngine, Budget, Callable[[BaseModel], object]], BaseModel], seconds: float
    ) -> AsyncIterator[str]:
        """The work's reports and then its answer, as lines of JSON. A slow reader gets only the latest."""
        news, starts = deque[BaseModel](maxlen=1), list[float]()

        def run(engine: AnyEngine, budget: Budget) -> None:
            starts.append(perf_counter())
            news.append(work(engine, budget, news.append))

        job = asyncio.create_task(self._long.run(run, seconds))
        try:
            while not self.closing.is_set():
                done, _ = await asyncio.wait([job], timeout=_NEWS_SECONDS)
                if news:
                    yield news.pop().model_dump_json() + "\n"
                if done:
                    job.result()
                if done or (starts and self._long.has_queue and perf_counter() > starts[0] + _TURN_SECONDS):
                    return
        except BusyError as error:
            yield json.dumps({"detail": str(error)}) + "\n"
        finally:
            job.cancel()

    async def _run(
        self, work: Work[Answer], seconds: float, is_final: Callable[[Answer], bool] | None
    ) -> Answer:
        if seconds <= QUICK_SECONDS:
            return await self._quick.run(work, seconds)
        if is_final:
            answer, spent = await self._quick.run(partial(_try, work, is_final), min(seconds, _LONGEST_TRIAL))
            seconds -= spent
            if is_final(answer) or seconds <= 0:
                return answer
        return await self._long.run(work, seconds)


def _try(
    work: Work[Answer], is_final: Callable[[Answer], bool], engine: AnyEngine, budget: Budget
) -> tuple[Answer, float]:
    """A short try at the work, and the seconds that it took.

    On a busy machine a try may get little of the processor, which would make an easy request look hard.
    So it is repeated, for longer each time, until it has had a fair share.
    """
    start, seconds = thread_time(), TRIAL_SECONDS
    while True:
        answer = work(engine, Budget(budget.left(seconds), budget.left))
        if is_final(answer) or thread_time() - start > TRIAL_SECONDS / 2 or not budget.left():
            return answer, budget.seconds - budget.left()
        seconds *= 2
