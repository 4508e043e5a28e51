"""Alpha-beta pruning, and iterative deepening on top of it."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from time import perf_counter

from inarow import _checks
from inarow.textbook._games import MAX_LEVELS, Evaluation, Ordering
from inarow.textbook._search import MAX_DEPTH, MAX_GAMES_PRUNED, Result, Root, Search, SearchNode

# Bounds go down the tree and values come up. Alpha is the most that MAX is already sure of, somewhere on
# the path from the root, and beta the least that MIN is. Once alpha >= beta, one of them does at least as
# well by turning off that path, so the node's other moves cannot change the root's value.
#
# A returned value strictly between alpha and beta is exact. One at or below alpha is an upper bound on the
# node's minimax value, and one at or above beta a lower bound.


def max_value(node: SearchNode, alpha: float = -inf, beta: float = inf) -> float:
    node.note_window(alpha, beta)
    if node.is_leaf:
        return node.back_up(node.score_for_max())
    value = -inf
    for child in node.children():
        reply = min_value(child, alpha, beta)
        if node.best is None or reply > value:
            value, node.best = reply, child
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    return node.back_up(value)


def min_value(node: SearchNode, alpha: float, beta: float) -> float:
    node.note_window(alpha, beta)
    if node.is_leaf:
        return node.back_up(node.score_for_max())
    value = inf
    for child in node.children():
        reply = max_value(child, alpha, beta)
        if node.best is None or reply < value:
            value, node.best = reply, child
        beta = min(beta, value)
        if alpha >= beta:
            break
    return node.back_up(value)


def alphabeta(
    root: Root,
    depth: int | None = None,
    *,
    evaluate: Evaluation | None = None,
    order: Ordering | None = None,
    symmetry: bool = False,
    trace: bool = False,
) -> Result:
    """The value and move of `minimax`, without the branches that cannot change them.

    `order` lists a position's moves, best first. The better it is, the more is pruned. It never changes the
    value, and of equally good moves the result has the first in that order.
    """
    search = Search(root, depth, evaluate, symmetry, trace, order=order)
    search.require_an_end(MAX_GAMES_PRUNED)
    return search.run(max_value)


def iterative_deepening(
    root: Root,
    depth: int | None = None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    step: int = 2,
    evaluate: Evaluation | None = None,
    order: Ordering | None = None,
    symmetry: bool = False,
    trace: bool = False,
    progress: Callable[[Result], object] | None = None,
) -> Result:
    """Alpha-beta, `step` plies deeper each time, trying the last iteration's best line first.

    It returns the last iteration that finished within `time` seconds and `nodes` nodes, with the counts of
    them all. The first always finishes, so there is always a move. `progress` gets each iteration's result.
    """
    search = Search(root, depth, evaluate, symmetry, trace, order=order)
    deadline = perf_counter() + _checks.seconds(time)
    most_nodes = inf if nodes is None else _checks.whole("nodes", nodes, 0, 10**18)
    step = _checks.whole("step", step, 1, MAX_DEPTH)
    _checks.callback("progress", progress)
    if deadline == most_nodes == inf:
        search.require_an_end(MAX_GAMES_PRUNED)
    else:
        search.depth = min(search.depth, MAX_LEVELS)

    def watch() -> None:
        if search.nodes >= most_nodes or perf_counter() > deadline:
            raise _OutOfBudget

    last_depth, search.depth = search.depth, 0
    while True:
        search.depth = min(search.depth + step, last_depth)
        try:
            result = search.run(max_value)
        except _OutOfBudget:
            return replace(result, nodes=search.nodes, leaves=search.leaves)
        if progress:
            progress(result)
        if search.depth == last_depth or not search.estimated:
            return result
        search.guide, search.before_node = result.line, watch


class _OutOfBudget(Exception):
    """Unwinds an iteration that cannot finish."""
