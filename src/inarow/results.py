"""What searches return."""

from dataclasses import dataclass

WIN = 30_000
"""The search value of a win at the root. A win p plies away is worth `WIN - p`."""


def weakened(score: int, weak: bool = True) -> int:
    """The score as a weak solve gives it: 1, 0 or -1. Unless `weak`, the score itself."""
    return max(-1, min(1, score)) if weak else score


@dataclass(slots=True)
class Stats:
    """The work that one call did. A node is a position that the search entered, the root included."""

    nodes: int = 0
    seconds: float = 0.0
    cutoffs: int = 0
    table_probes: int = 0
    table_hits: int = 0
    leaves: int = 0
    """Nodes that a depth-limited search scored without looking further. Exact solves leave it 0."""
    first_move_cutoffs: int = 0
    """Cutoffs of a depth-limited search that came from the first move tried. Exact solves leave it 0."""

    @property
    def nodes_per_second(self) -> float:
        """The nodes over the seconds, or 0 if no time was measured."""
        return self.nodes / self.seconds if self.seconds else 0.0


@dataclass(slots=True)
class Solution:
    """A position's exact `score` for the side to move, and a `move` that reaches it.

    The score is positive for a win, 0 for a draw and negative for a loss. A win by the game's n-th stone
    scores `(width * height + 2 - n) // 2`. `plies` is the number of moves left with perfect play.
    """

    score: int
    move: int | None
    """None once the game is over."""
    plies: int | None
    """Plies to the end of the game under perfect play. None after a weak solve.

    Where X can run out of legal moves in a drawn game of renju, it is the length of one drawing line.
    """
    stats: Stats


@dataclass(slots=True)
class SearchResult:
    """The minimax value at `depth` for the side to move, with the line of play that leads to it."""

    value: int
    move: int | None
    line: list[int]
    depth: int
    stats: Stats


@dataclass(slots=True)
class Candidate:
    """A move, and what `Engine.rank` knows of it, for the player who would make it.

    `expected` is the share of the points to expect, with a draw worth half. The exact score is proven to lie
    from `lower` to `upper`, and `score` is None unless those are equal. `line` is the play to expect.
    """

    move: int
    expected: float
    """The share of the points to expect: 1, 0.5 or 0 where the outcome is proven, and else an estimate."""
    score: int | None
    """The exact score, if it is proven."""
    lower: int
    """The score is proven to lie in `lower..upper`. So `lower > 0` is a win, and `upper < 0` a loss."""
    upper: int
    line: list[int]
    """The play to expect, from this move on."""
    depth: int
    """The plies that the search looked ahead, before its extensions and reductions."""
    value: int
    """The search value behind `expected`, in the engine's own unit. A win p plies away is `WIN - p`."""


@dataclass(slots=True)
class Progress:
    """A report from an exact search under way: the position's score lies in `lower..upper`."""

    lower: int
    upper: int
    stats: Stats


@dataclass(slots=True)
class ProofProgress(Progress):
    """A report from `solve`, with estimates that are None until it has something to go by."""

    guess: int
    """The step under way asks whether the score is above this."""
    share: float | None
    """Roughly how much of the step is done, from 0 to 1. It falls when a promising move fails."""
    seconds_left: float | None
    """Roughly how long the step has yet to run."""
