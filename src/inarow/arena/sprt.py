"""The sequential probability ratio test, on pairs of games that share an opening.

A pair is worth 0 to 2 points in halves, so its results are pentanomial. This is the generalised test: under
each hypothesis it takes the likeliest distribution of those five results that has the hypothesis's mean.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from inarow.errors import OptionError, brief

ERROR_RATE = 0.05  # of either kind
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)

_SHARES = (0, 0.25, 0.5, 0.75, 1)
_PRIOR = 1e-3  # pairs of each kind, so that every mean is within reach


@dataclass
class Sprt:
    """Is player 0 stronger by `elo1`, or only by `elo0`?"""

    elo0: float
    elo1: float
    pairs: tuple[int, ...] = (0, 0, 0, 0, 0)

    @classmethod
    def checked(cls, hypotheses: Any) -> "Sprt":
        with suppress(TypeError, ValueError):
            low, high = hypotheses
            if -1000 <= low < high <= 1000:
                return cls(float(low), float(high))
        raise OptionError(
            f"sprt must be two Elo differences within 1,000, the lower first, not {brief(hypotheses)}"
        )

    def add(self, points: float) -> None:
        """Player 0's, in one pair."""
        self.pairs = tuple(count + (index == 2 * points) for index, count in enumerate(self.pairs))

    @property
    def ratio(self) -> float:
        """The log-likelihood ratio. Past BOUND it accepts `elo1`, and past -BOUND `elo0`."""
        return self._likelihood(self.elo1) - self._likelihood(self.elo0)

    @property
    def accepted(self) -> float | None:
        return None if abs(self.ratio) < BOUND else self.elo1 if self.ratio > 0 else self.elo0

    def _likelihood(self, elo: float) -> float:
        # The likeliest chances are counts / (1 + t * gap), for the t at which their mean gap is 0.
        mean = 1 / (1 + 10 ** (-elo / 400))
        terms = [(count + _PRIOR, share - mean) for count, share in zip(self.pairs, _SHARES, strict=True)]
        low, high = -1 / (1 - mean), 1 / mean
        for _ in range(40):
            t = (low + high) / 2
            low, high = (t, high) if sum(n * gap / (1 + t * gap) for n, gap in terms) > 0 else (low, t)
        return -sum(n * math.log(1 + t * gap) for n, gap in terms)
