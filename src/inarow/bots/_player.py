"""What the adapters share: an engine that lasts between moves, and a clock that includes their own work."""

import threading
from collections.abc import Mapping
from time import perf_counter
from typing import Any

from inarow import _checks, native
from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard
from inarow.errors import OptionError, PositionError, brief

Level = int | str | None

_local = threading.local()


def choose(
    board: BaseBoard, *, start: float, time: float, level: Level, seed: int | None, engine: AnyEngine | None
) -> int:
    """A move, within `time` of `start`. Without an engine, each thread uses one of its own."""
    seconds = _checks.seconds(time)
    check_engine(engine)
    if engine is None:
        if not hasattr(_local, "engine"):
            _local.engine = native.Engine()
        engine = _local.engine
    return engine.play(board, time=max(0.0, seconds - (perf_counter() - start)), level=level, seed=seed)


def check_engine(engine: object) -> None:
    if engine is not None and not hasattr(engine, "play"):
        raise OptionError(f"engine must be an Engine or None, not {brief(engine)}")


def is_trivial(width: object, height: object, k: object) -> bool:
    """Does the first stone win, or no line fit? `Game` refuses both, and every legal move is as good."""
    sizes = [_checks.as_int(size) or 0 for size in (width, height, k)]
    return min(sizes) > 0 and not 2 <= sizes[2] <= max(sizes[:2])


def field(record: Any, name: str, owner: str, default: object = ...) -> Any:
    """An item of a mapping, or an attribute of anything else. `owner` names the record in the error."""
    value = record.get(name, default) if isinstance(record, Mapping) else getattr(record, name, default)
    if value is ...:
        raise PositionError(f"the {owner} has no {name!r}")
    return value
