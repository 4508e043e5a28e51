"""Expectiminimax: search in which chance takes some of the decisions."""

import math
from collections.abc import Callable, Sequence

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow.errors import OptionError, brief
from inarow.textbook._games import Evaluation, TreeError, is_number
from inarow.textbook._search import Result, Root, Search, SearchNode

Slips = tuple[float, float]
"""For MAX and for MIN, the probability that a move is replaced by a random legal one."""


def expected_value(node: SearchNode, slips: Slips, value_of: Callable[[SearchNode], float]) -> float:
    """The node's value for MAX. `value_of` gives a child's, by recursion or from a table."""
    if node.is_leaf:
        return node.back_up(node.score_for_max())
    children = list(node.children())
    values = [value_of(child) for child in children]
    if node.is_chance:
        return node.back_up(_average(children, values, [odds for odds, _ in node.position.outcomes]))

    # A slip lands on every move alike, whichever was meant, so the mover still aims for the best child.
    best = max(values) if node.is_max else min(values)
    slip = slips[node.ply % 2]
    if slip < 1:
        node.best = children[values.index(best)]
    if slip == 0:
        return node.back_up(best)
    shares = [(1 + len(child.twins)) / len(node.moves) for child in children]
    odds = [
        slip * share + (1 - slip) * (child is node.best)
        for child, share in zip(children, shares, strict=True)
    ]
    if slip == 1 and node.trace:
        node.trace.kind = "chance"
    return node.back_up(_average(children, values, odds))


def expectiminimax(
    root: Root,
    depth: int | None = None,
    *,
    random_player: int | None = None,
    slip: float = 0,
    evaluate: Evaluation | None = None,
    symmetry: bool = False,
    trace: bool = False,
) -> Result:
    """Minimax in which a `Chance` node is worth the average of its outcomes.

    `random_player`, 1 or 2, picks uniformly among the legal moves. With probability `slip`, any other move
    is replaced by such a pick. On a Board the value is the expected outcome: 1 for a win and -1 for a loss.
    """
    search = Search(root, depth, evaluate, symmetry, trace, chance=True)
    slips = read_slips(search.position, random_player, slip)
    search.require_an_end()

    def value_of(node: SearchNode) -> float:
        return expected_value(node, slips, value_of)

    return search.run(value_of)


def read_slips(root: object, random_player: int | None, slip: float) -> Slips:
    """Checks the two options. Player 1 is a Board's first player, and otherwise whoever moves at the root."""
    if not is_number(slip) or not 0 <= slip <= 1:
        raise OptionError(f"slip is a probability, from 0 to 1, not {brief(slip)}")
    if random_player is None:
        return slip, slip
    mover = root.turn if isinstance(root, BaseBoard) else 1
    return (1, slip) if _checks.whole("random_player", random_player, 1, 2) == mover else (slip, 1)


def _average(children: Sequence[SearchNode], values: Sequence[float], odds: Sequence[float]) -> float:
    for child, probability in zip(children, odds, strict=True):
        if child.trace:
            child.trace.probability = probability
    if min(values) == max(values):
        return values[0]  # Rounding must not make a certain win worth less than 1.
    mean = sum(probability * value for probability, value in zip(odds, values, strict=True) if probability)
    if math.isnan(mean):
        raise TreeError("a chance node has both infinities among its outcomes, and so no average")
    return mean
