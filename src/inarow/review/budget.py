"""Sharing a time limit among proofs whose cost nobody knows in advance."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter

from inarow.errors import SearchStopped

Attempt = Callable[[float], object]
"""Tries a proof for so many seconds, and raises SearchStopped if they are not enough."""

_GROWTH = 4


class Budget:
    """Time for a series of engine calls. `check` runs before each, and may raise to end the series."""

    def __init__(self, seconds: float, check: Callable[[], object] | None = None) -> None:
        self.seconds = seconds
        self._deadline = perf_counter() + seconds
        self._check = check

    def left(self, most: float | None = None) -> float:
        if self._check:
            self._check()
        left = max(0.0, self._deadline - perf_counter())
        return left if most is None else min(left, most)

    def take_turns(self, *queues: Sequence[Attempt], patience: int = 2) -> None:
        """Runs the attempts in rounds, with longer turns each round, until all succeed or time is up.

        So a hopeless proof cannot starve an easy one, and the engine's table carries work from round to
        round. Each queue is in order of promise: after the first round, which tries everything, a queue's
        turn ends at its `patience`-th failure.
        """
        pending = [list(queue) for queue in queues]
        count = sum(map(len, pending))
        turn, allowed = min(0.02, self.left() / (4 * count + 1)), count
        while any(pending):
            for queue in pending:
                failures = 0
                for attempt in queue.copy():
                    if self._succeeds(attempt, turn if sum(map(len, pending)) > 1 else None):
                        queue.remove(attempt)
                    elif (failures := failures + 1) >= allowed:
                        break
            if not self.left():
                return
            turn, allowed = max(turn * _GROWTH, 0.001), patience

    def _succeeds(self, attempt: Attempt, seconds: float | None) -> bool:
        with suppress(SearchStopped):
            attempt(self.left(seconds))
            return True
        return False
