"""What a search notes of each node that it enters."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(slots=True, eq=False, repr=False)
class Visit:
    position: Any
    kind: str
    """"max", "min" or "chance", whose values are for MAX, or "negamax", whose value is for its mover."""
    move: Any
    """The move that led here: None at the root."""
    value: float = 0
    """The value that the node backed up. Where something below was pruned, it may be only a bound."""
    alpha: float | None = None
    """With `beta`, the bounds that alpha-beta passed down to the node."""
    beta: float | None = None
    probability: float | None = None
    """How likely play is to come here from the parent, if chance has a say there."""
    chosen: bool = False
    """Whether this is the parent's best move."""
    twins: list[Any] = field(default_factory=list)
    """The symmetric moves that were merged into this one."""
    children: list[Self] = field(default_factory=list)
    pruned: list[Any] = field(default_factory=list)
    """The moves that a cutoff left unsearched."""

    def walk(self) -> Iterator[Self]:
        """This node and all below it, in the order that they were entered."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)
