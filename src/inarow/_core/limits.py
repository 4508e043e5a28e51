"""The limits of a depth-limited search, which both backends check alike."""

from typing import NamedTuple

from inarow import _checks
from inarow.errors import OptionError
from inarow.game import Game

MAX_DEPTH = 1_000_000
MAX_PLAY_DEPTH = 60  # `play` and `rank` search no deeper.
MAX_NODES = 10**18
OUT_OF_NODES = "out of nodes"
SOLVABLE_CELLS = 30, 42
"""Without gravity and with: a position with no more empty cells is usually solved within seconds."""


class Interrupted(Exception):
    """A search ran past the time or the nodes that it was allowed, or the engine was stopped."""


def node_limit(nodes: object) -> int:
    """A limit on nodes as an int: MAX_NODES if there is none."""
    return MAX_NODES if nodes is None else _checks.whole("nodes", nodes, 0, MAX_NODES)


def refuse_long_solve(nodes: object) -> None:
    if nodes is not None:
        raise OptionError("a limit on nodes does not go with resume, executor or evidence: use time")


class Limits(NamedTuple):
    depth: int | None
    seconds: float
    nodes: int
    step: int

    @classmethod
    def checked(cls, depth: object, time: object, nodes: object, step: object) -> "Limits":
        if depth is None and time is None and nodes is None:
            raise OptionError("a search needs a limit: give depth, time or nodes")
        return cls(
            None if depth is None else _checks.whole("depth", depth, 0, MAX_DEPTH),
            _checks.seconds(time),
            node_limit(nodes),
            _checks.whole("step", step, 1, MAX_DEPTH),
        )


def solvable_cells(game: Game) -> int:
    return SOLVABLE_CELLS[game.gravity]
