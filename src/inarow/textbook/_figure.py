"""What a picture of a trace says: the words in each box and on each edge."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import inf, isinf
from typing import Any

from inarow._core.board import BaseBoard
from inarow.game import MAX_SIDE
from inarow.notation import format_move
from inarow.render.text import STONES
from inarow.render.tree import ALPHA, BETA, Box, Figure
from inarow.results import WIN
from inarow.textbook._games import Chance, GameState, is_number
from inarow.textbook._lists import branches
from inarow.textbook._visit import Visit

_MOST_NAMED = 8
_MOST_GHOSTS = 40
"""A cutoff in a nested list is drawn branch by branch if it saved at most this many nodes."""


def figure(trace: Visit, base: int, numbered: bool) -> Figure:
    root, _, _ = _Describer(trace, base).box(trace, None)
    return Figure(root, _caption(trace), numbered)


class _Describer:
    def __init__(self, root: Visit, base: int) -> None:
        self._game = root.position.game if isinstance(root.position, BaseBoard) else None
        self._base = base
        self._numbers = count(1)

    def box(self, node: Visit, parent: Visit | None) -> tuple[Box, float, float]:
        """The node's box, and the least and the most that its minimax value can be, given what was pruned."""
        number, children, lows, highs = next(self._numbers), [], [], []
        for child in node.children:
            box, low, high = self.box(child, node)
            children.append(box)
            lows.append(low)
            highs.append(high)
        for child_box, update in zip(children, self._updates(node), strict=True):
            child_box.update = update
        low = high = node.value
        if node.alpha is not None and children:
            if node.pruned:
                children += self._pruned(node)
                lows.append(-inf)
                highs.append(inf)
            low, high = (max(lows), max(highs)) if node.kind == "max" else (min(lows), min(highs))

        relation = "" if low == high else "≥ " if node.value == low else "≤ "
        box = Box(node.kind if children else "leaf", relation + self._number(node.value), children=children)
        box.number, box.chosen = number, node.chosen
        if children and node.alpha is not None and node.beta is not None:
            box.notes = self._window(node.alpha, node.beta)
        if parent:
            box.edge = self._edge(node, parent)
        if self._game:
            box.board = self._game, node.position.cells, _last_stone(node, parent)
        elif isinstance(node.position, GameState):
            box.state = _short(node.position)
        return box, low, high

    def _updates(self, node: Visit) -> Iterator[list[str]]:
        """The node's value so far and its window, after each child. An average has no value until the end."""
        value = inf if node.kind == "min" else -inf
        for child in node.children:
            reply = -child.value if node.kind == "negamax" else child.value
            value = min(value, reply) if node.kind == "min" else max(value, reply)
            so_far = f"v {self._number(value)}" if child.probability is None else "?"
            if node.alpha is None or node.beta is None:
                yield [so_far]
            elif node.kind == "max":
                yield [so_far, *self._window(max(node.alpha, value), node.beta)]
            else:
                yield [so_far, *self._window(node.alpha, min(node.beta, value))]

    def _window(self, alpha: float, beta: float) -> list[str]:
        return [f"{ALPHA} {self._number(alpha)}", f"{BETA} {self._number(beta)}"]

    def _edge(self, node: Visit, parent: Visit) -> list[str]:
        named = isinstance(parent.position, BaseBoard | GameState)
        lines = ["=".join(self._names([node.move, *node.twins], 4))] if named else []
        return lines if node.probability is None else [*lines, f"p {float(node.probability):.3g}"]

    def _pruned(self, node: Visit) -> list[Box]:
        """The boxes that stand for a cutoff's unsearched moves. The first gives the reason."""
        assert node.alpha is not None
        assert node.beta is not None
        alpha, beta = (node.value, node.beta) if node.kind == "max" else (node.alpha, node.value)
        reason = [f"{ALPHA} {self._number(alpha)} ≥ {BETA} {self._number(beta)}"]
        if isinstance(node.position, BaseBoard | GameState):
            names = self._names(node.pruned, _MOST_NAMED)
            notes = [" ".join(names[start : start + 3]) for start in range(0, len(names), 3)]
            return [Box("pruned", "pruned", notes=notes, edge=reason, pruned=True)]
        unseen = [node.position[move] for move in node.pruned]
        if not _is_small(unseen):
            notes = [f"{len(unseen):,} of {len(node.position):,}"]
            return [Box("pruned", "pruned", notes=notes, edge=reason, pruned=True)]
        ghosts = [self._ghost(branch, node.kind != "max") for branch in unseen]
        ghosts[0].edge = reason
        return ghosts

    def _ghost(self, branch: Any, is_max: bool) -> Box:
        if is_number(branch):
            return Box("leaf", self._number(branch), pruned=True)
        is_chance = isinstance(branch, Chance)
        children = [self._ghost(below, is_max == is_chance) for below in branches(branch)]
        return Box("chance" if is_chance else "max" if is_max else "min", "?", children=children, pruned=True)

    def _names(self, moves: Sequence[Any], most: int) -> list[str]:
        shown = moves[: most - 1] if len(moves) > most else moves
        names = [
            format_move(self._game, move, base=self._base) if self._game else _short(move) for move in shown
        ]
        return names if len(shown) == len(moves) else [*names, f"+{len(moves) - len(shown)}"]

    def _number(self, value: float) -> str:
        if isinf(value):
            return "∞" if value > 0 else "-∞"
        if self._game and _is_decided(value):
            return f"{'win' if value > 0 else 'loss'}@{WIN - abs(value):g}"
        return str(int(value)) if value == int(value) and abs(value) < 1e9 else f"{float(value):.4g}"


def _caption(root: Visit) -> list[str]:
    nodes = list(root.walk())
    leaves, cutoffs = sum(not node.children for node in nodes), sum(bool(node.pruned) for node in nodes)
    counts = f"Nodes: {len(nodes):,}. Leaves: {leaves:,}."
    if root.alpha is not None:
        counts += f" Cutoffs: {cutoffs:,}."
    on_board = isinstance(root.position, BaseBoard)
    whose = "the side to move at each node" if root.kind == "negamax" else "MAX"
    if on_board and root.kind in ("max", "min"):
        whose += f", who plays {STONES[root.position.turn if root.kind == 'max' else 3 - root.position.turn]}"
    lines = [f"{counts} Values are for {whose}."]
    if root.alpha is not None:
        lines.append(
            f"{ALPHA} and {BETA} are the bounds passed down. ≤ and ≥ mark values that pruning left as bounds."
        )
    if on_board and any(_is_decided(node.value) for node in nodes):
        lines.append("win@n and loss@n: the game ends n plies below the root.")
    return lines


def _is_decided(value: float) -> bool:
    return WIN - MAX_SIDE**2 <= abs(value) <= WIN


def _is_small(trees: Sequence[Any]) -> bool:
    queue = list(trees)
    for tree in queue:
        if len(queue) > _MOST_GHOSTS:
            return False
        queue += branches(tree)
    return True


def _last_stone(node: Visit, parent: Visit | None) -> int | None:
    if parent is None:
        return None
    pairs = zip(node.position.cells, parent.position.cells, strict=True)
    return next(cell for cell, (now, before) in enumerate(pairs) if now != before)


def _short(thing: object) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in str(thing)[:200]).split())
    return text if len(text) <= 24 else text[:23] + "…"
