"""Validation of the options that callers pass, so that both backends refuse the same things."""

import math
import operator
from contextlib import suppress
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from inarow.errors import OptionError, brief

MAX_THREADS = 256
MAX_HASH_MB = 1 << 20
_ALWAYS_FITS_MB = 64  # Asking the system takes longer than most solves.
_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def as_int(value: Any) -> int | None:
    """The value as a Python int if it is an integer of any kind, and None for bools, floats and the rest."""
    if is_bool(value):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def is_bool(value: object) -> bool:
    """Is the value True or False, as Python or NumPy has them?"""
    return isinstance(value, bool) or (
        getattr(value, "dtype", None) == "bool" and getattr(value, "shape", None) == ()
    )


def flag(name: str, value: object) -> bool:
    """A yes-or-no option. Text is refused, since "false" would count as true."""
    if not is_bool(value) and as_int(value) not in (0, 1):
        raise OptionError(f"{name} must be True or False, not {brief(value)}")
    return bool(value)


def whole(name: str, value: object, lowest: int, highest: int) -> int:
    """An integer option within its limits."""
    number = as_int(value)
    if number is None or not lowest <= number <= highest:
        raise OptionError(f"{name} must be a whole number from {lowest} to {highest:,}, not {brief(value)}")
    return number


def seconds(value: object, name: str = "time") -> float:
    """A time limit as a float: infinite if there is none."""
    if value is None:
        return math.inf
    if isinstance(value, bool) or not isinstance(value, Real) or value != value or value < 0:
        raise OptionError(f"{name} must be a number of seconds, 0 or more, not {brief(value)}")
    return float(value) if value < 1e18 else math.inf


def table_bytes(hash_mb: object) -> int:
    """The size of a table in bytes. Fractions of a megabyte are allowed."""
    if (
        isinstance(hash_mb, bool)
        or not isinstance(hash_mb, Real)
        or hash_mb <= 0
        or not hash_mb <= MAX_HASH_MB
    ):
        raise OptionError(f"hash_mb must be above 0 and at most {MAX_HASH_MB:,}, not {brief(hash_mb)}")
    if not hash_mb <= _ALWAYS_FITS_MB and not hash_mb <= (memory_mb := _memory_bytes() >> 20):
        raise OptionError(f"hash_mb is {brief(hash_mb)}, but this machine has {memory_mb:,} MB of memory")
    return int(float(hash_mb) * (1 << 20))


@cache
def _memory_bytes() -> int:
    """The machine's memory, or a container's share of it: the system kills a process that touches more."""
    import psutil

    limits: list[int] = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # No such file, or no limit in it.
            limits.append(int(Path(path).read_bytes()))
    return min(limits)


def callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise OptionError(f"{name} must be a function or None, not {brief(value)}")
