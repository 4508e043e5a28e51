"""Leaving out parts of a tree until it fits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from inarow.render.tree import Box

_NEVER_FITS = 2_000
"""No tree of this many nodes is worth measuring whole."""


def fold(root: Box, fits: Callable[[Box], bool]) -> Box:
    """As much of the tree as fits: the best line, the moves beside it, then other nodes' moves by level."""
    if len(_span([root])) < _NEVER_FITS and fits(root):
        return root
    shown = {root}

    def show(*boxes: Box) -> bool:
        new = set(boxes) - shown
        shown.update(new)
        if new and not fits(_folded(root, shown)):
            shown.difference_update(new)
            return False
        return True

    line = [root]
    for box in line:
        best = next((child for child in box.children if child.chosen), None)
        if best and show(best):
            line.append(best)
    for box in line:
        if not show(*box.children):
            all(map(show, box.children))  # The first few, then.
    queue = [root]
    for box in queue:
        show(*box.children)
        queue += [child for child in box.children if child in shown]
    return _folded(root, shown)


def _folded(box: Box, shown: set[Box]) -> Box:
    if box.children and shown.isdisjoint(box.children):
        return replace(box, children=[], folded=_span(box.children))
    children: list[Box] = []
    for visible, group in groupby(box.children, lambda child: child in shown or child.kind == "pruned"):
        run = list(group)
        children += [_folded(child, shown) for child in run] if visible else _stand_ins(run)
    return replace(box, children=children)


def _stand_ins(run: Sequence[Box]) -> list[Box]:
    """A box for the searched moves of a run, and one for the pruned."""
    searched, pruned = [box for box in run if not box.pruned], [box for box in run if box.pruned]
    boxes = []
    if searched:
        moves = f"{len(searched):,} move" + "s" * (len(searched) > 1)
        boxes.append(Box("folded", moves, folded=_span(searched), update=searched[-1].update))
        boxes[0].chosen = any(box.chosen for box in searched)
    if pruned:
        boxes.append(Box("pruned", "pruned", notes=[f"{len(pruned):,}"], edge=pruned[0].edge, pruned=True))
    return boxes


def _span(boxes: Sequence[Box]) -> range:
    """The numbers of these neighbours and of all the nodes below them."""
    searched = [box for box in boxes if not box.pruned]
    if not searched:
        return range(0)
    return range(searched[0].number, _span(searched[-1].children).stop or searched[-1].number + 1)
