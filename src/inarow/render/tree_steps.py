"""A search replayed step by step, from the boxes of its tree."""

from collections.abc import Iterator
from typing import NamedTuple

from inarow.render.tree import Box, numbers


class ReplayStep(NamedTuple):
    words: str
    active: Box
    """Where the search is."""
    labels: dict[Box, list[str]]
    """The value and the notes of every box reached so far. The next step changes it."""
    finished: set[Box]


def steps(root: Box) -> Iterator[ReplayStep]:
    """One on entering a node, one as each child's value comes up to it, and one for a cutoff."""
    labels: dict[Box, list[str]] = {}
    finished: set[Box] = set()

    def reveal(box: Box) -> None:
        labels[box] = [box.value, *box.notes]
        for child in box.children:
            reveal(child)

    def search(box: Box, parent: Box | None) -> Iterator[ReplayStep]:
        name = f"#{box.number}"
        if box.children:
            labels[box] = ["?", *box.notes]
            window = f" with {' and '.join(box.notes)}" if box.notes else ""
            yield ReplayStep(f"Enter {name}{window}.", box, labels, finished)
            for child in box.children:
                if not child.pruned:
                    yield from search(child, box)
            if pruned := [child for child in box.children if child.pruned]:
                for child in pruned:
                    reveal(child)
                words = f"{pruned[0].edge[0]}, so the other moves of {name} are pruned."
                yield ReplayStep(words, box, labels, finished)
            labels[box][0] = box.value
        else:
            reveal(box)
        finished.add(box)
        if box.kind == "folded":
            words = f"Search {numbers(box.folded)}."
        else:
            words = f"Search {numbers(box.folded)}. " if box.folded else ""
            words += f"{name} {'is a leaf worth' if box.kind == 'leaf' else 'returns'} {box.value}."
        if parent and box.update:
            was, labels[parent] = labels[parent], list(box.update)
            changes = [now for now, old in zip(box.update, was, strict=True) if now != old]
            if changes:
                words += f" Now #{parent.number} has {' and '.join(changes)}."
        yield ReplayStep(words, box, labels, finished)

    return search(root, None)
