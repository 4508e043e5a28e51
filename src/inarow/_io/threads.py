"""A pool of threads, in a process that may not be allowed so many."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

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


def share_out(work: Callable[[int], object], pieces: range, threads: int) -> None:
    """Calls `work` with each of the pieces. The caller's thread works too, and sees Ctrl-C between them."""
    unclaimed, stopped = iter(pieces), Event()

    def take_pieces() -> None:
        for piece in unclaimed:
            work(piece)
            if stopped.is_set():
                return

    with thread_pool(threads) as pool:
        try:
            helpers = [pool.submit(take_pieces) for _ in pieces[1:threads]]
            take_pieces()
        finally:
            stopped.set()
    for helper in helpers:
        helper.result()
