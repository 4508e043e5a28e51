"""Minimax, and negamax, which is the same search in half the code."""

from math import inf

from inarow.textbook._games import Evaluation
from inarow.textbook._search import Result, Root, Search, SearchNode


def max_value(node: SearchNode) -> float:
    if node.is_leaf:
        return node.back_up(node.score_for_max())
    value = -inf
    for child in node.children():
        reply = min_value(child)
        if node.best is None or reply > value:
            value, node.best = reply, child
    return node.back_up(value)


def min_value(node: SearchNode) -> float:
    if node.is_leaf:
        return node.back_up(node.score_for_max())
    value = inf
    for child in node.children():
        reply = max_value(child)
        if node.best is None or reply < value:
            value, node.best = reply, child
    return node.back_up(value)


def mover_value(node: SearchNode) -> float:
    # min(a, b) == -max(-a, -b), so both players maximise if every value is for the side to move. That goes
    # for the leaves too: scoring them for MAX gives the right answer only when all lie at even depths.
    if node.is_leaf:
        return node.back_up(node.score_for_mover())
    value = -inf
    for child in node.children():
        reply = -mover_value(child)
        if node.best is None or reply > value:
            value, node.best = reply, child
    return node.back_up(value)


def minimax(
    root: Root,
    depth: int | None = None,
    *,
    evaluate: Evaluation | None = None,
    symmetry: bool = False,
    trace: bool = False,
) -> Result:
    """Searches every node. MAX takes the largest of its children's values, and MIN the smallest."""
    search = Search(root, depth, evaluate, symmetry, trace)
    search.require_an_end()
    return search.run(max_value)


def negamax(
    root: Root,
    depth: int | None = None,
    *,
    evaluate: Evaluation | None = None,
    symmetry: bool = False,
    trace: bool = False,
) -> Result:
    """The same nodes and result as `minimax`. In the trace, each value is for the side to move."""
    search = Search(root, depth, evaluate, symmetry, trace, negated=True)
    search.require_an_end()
    return search.run(mover_value)
