"""Positions, planes, exact targets and self-play to train on, and a grade for what was learnt.

`positions` are whatever `inarow.batch` takes, which includes the observations of PettingZoo and pgx.
The functions that solve share their options:

- `time`: a limit for solving each position. Without one, a warning names any that takes over ten seconds.
- `progress`: True for a bar on a terminal, False for none, or a function of the work done and the total.
- `threads`, `hash_mb` and `base`: as for `inarow.batch`.
"""

from inarow.learn._arrays import Targets, augment, planes, targets
from inarow.learn._grade import grade
from inarow.learn._mcts import Estimates, Examples, mcts, selfplay
from inarow.learn._report import Grade, Mistake, Rates
from inarow.learn._report import mistake_text as mistake_text
from inarow.learn._sample import sample

__all__ = [
    "Estimates",
    "Examples",
    "Grade",
    "Mistake",
    "Rates",
    "Targets",
    "augment",
    "grade",
    "mcts",
    "planes",
    "sample",
    "selfplay",
    "targets",
]
