"""Tasks on any `concurrent.futures.Executor`, with what Dask's needs beyond that interface."""

import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from inarow.errors import OptionError, brief

_T = TypeVar("_T")
_here: WeakValueDictionary[str, "Cancellation"] = WeakValueDictionary()


class ClusterError(OptionError):
    """A cluster that cannot be reached, or that could not finish the work."""


def check_executor(executor: object) -> None:
    if executor is not None and not isinstance(executor, Executor):
        hint = "; for Dask, pass client.get_executor()" * hasattr(executor, "get_executor")
        raise OptionError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}")


def capacity(executor: Executor) -> int:
    """How many tasks it runs at once, just now. For an unknown kind of executor, one for each core."""
    if client := getattr(executor, "_client", None):  # Dask's
        return max(1, sum(client.nthreads().values()))
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


def submit(executor: Executor, function: Callable[..., _T], *arguments: object) -> Future[_T]:
    """Dask gets the call as bytes, which only the running task unpickles.

    So its scheduler needs no inarow, and a worker without it fails the task rather than its connection.
    """
    if hasattr(executor, "_client"):
        return executor.submit(pickle.loads, pickle.dumps(_Call(function, arguments)))
    return executor.submit(function, *arguments)


def result_of(future: Future[_T]) -> _T:
    try:
        return future.result()
    except ImportError as error:
        raise ClusterError(
            f"a worker lacks this version of inarow: install it on them all ({error})"
        ) from None


@dataclass
class _Call:
    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class Cancellation:
    """An argument that lets a running task learn that it is no longer wanted, in this process or on Dask.

    No two pickle alike. Dask names a task after its arguments, so identical runs would otherwise share their
    tasks, and stopping one would cancel the other.
    """

    def __init__(self, name: str | None = None) -> None:
        self._name, self._cancelled = name or uuid4().hex, False
        _here[self._name] = self

    def cancel(self) -> None:
        self._cancelled = True

    def check(self) -> None:
        if self._cancelled or _cancelled_on_dask():
            raise InterruptedError("the task is no longer wanted")

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self._name,)


def _named(name: str) -> Cancellation:
    return _here.get(name) or Cancellation(name)


def _cancelled_on_dask() -> bool:
    # Dask cannot interrupt a task's thread. It only marks the task, and waits.
    if (distributed := sys.modules.get("distributed")) is None:
        return False
    try:
        worker = distributed.get_worker()
        return bool(worker.state.tasks[worker.get_current_task()].state == "cancelled")
    except (ValueError, LookupError):  # This thread is not in one of Dask's tasks.
        return False
