"""A pool of threads, in a process that may not be allowed so many."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from inarow.errors import OptionError


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    try:
        with ThreadPoolExecutor(threads, "inarow") as pool:
            yield pool
    except RuntimeError as error:
        if "new thread" not in str(error):
            raise
        raise OptionError(f"the system has no room for {threads} threads: ask for fewer") from None
