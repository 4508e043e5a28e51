"""Keeping an executor's workers on the questions that are likeliest to be needed."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from time import perf_counter

from inarow._io.executors import Cancellation, capacity, result_of, submit
from inarow._proofs.tasks import Outcome, Task, WorkerEngine, attempt_on_worker
from inarow._proofs.tree import Query

_WAIT_SECONDS = 0.1
_RECOUNT_SECONDS = 2.0


class Pool:
    """Nothing waits in the executor's queue, since each answer changes what is best to do next."""

    def __init__(self, executor: Executor, engine: WorkerEngine) -> None:
        self._executor, self._engine = executor, engine
        self._running: dict[Query, tuple[Future[Outcome], Cancellation]] = {}
        self._capacity, self._recount = 0, 0.0

    def assign(self, wanted: list[Query], task_for: Callable[[Query], Task]) -> None:
        """Cancels all other questions, and fills the free workers from the start of the list."""
        for question in self._running.keys() - set(wanted):
            future, cancellation = self._running.pop(question)
            cancellation.cancel()
            future.cancel()
        if wanted and perf_counter() >= self._recount:
            self._capacity, self._recount = capacity(self._executor), perf_counter() + _RECOUNT_SECONDS
        for question in wanted:
            if question not in self._running and len(self._running) < self._capacity:
                cancellation = Cancellation()
                future = submit(
                    self._executor, attempt_on_worker, self._engine, task_for(question), cancellation
                )
                self._running[question] = future, cancellation

    def collect(self) -> list[tuple[Query, Outcome]]:
        """What finishes within a tenth of a second."""
        questions = {future: question for question, (future, _) in self._running.items()}
        done = wait(questions, _WAIT_SECONDS, FIRST_COMPLETED).done
        for future in done:
            del self._running[questions[future]]
        return [(questions[future], result_of(future)) for future in done]
