"""Catches the exceptions that compiled code cannot raise.

A Numba cfunc or a ctypes callback that fails hands its exception to `sys.unraisablehook`, and returns a
number as if nothing had happened.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_handlers: dict[int, list[Callable[[BaseException], object]]] = {}  # by thread, innermost last
_usual_hook = sys.unraisablehook


@contextmanager
def catching_unraisable(handler: Callable[[BaseException], object]) -> Iterator[None]:
    """Passes this thread's unraisable exceptions to the handler. Other threads' go where they did."""
    global _usual_hook
    thread = threading.get_ident()
    with _lock:
        if not _handlers and sys.unraisablehook is not _dispatch:
            _usual_hook, sys.unraisablehook = sys.unraisablehook, _dispatch
        _handlers.setdefault(thread, []).append(handler)
    try:
        yield
    finally:
        with _lock:
            _handlers[thread].pop()
            if not _handlers[thread]:
                del _handlers[thread]
            if not _handlers and sys.unraisablehook is _dispatch:
                sys.unraisablehook = _usual_hook


def _dispatch(report: "sys.UnraisableHookArgs") -> None:
    handlers = _handlers.get(threading.get_ident())
    if handlers and report.exc_value is not None:
        handlers[-1](report.exc_value)
    else:
        _usual_hook(report)
