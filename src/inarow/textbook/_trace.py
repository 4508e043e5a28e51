"""The record of a search."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from inarow.render import tree, tree_svg
from inarow.textbook._figure import figure
from inarow.textbook._games import TreeError

MAX_DRAWN = 2_000


@dataclass(slots=True, eq=False, repr=False)
class Trace:
    """A node that a search entered, and the tree that it searched below."""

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
    children: list["Trace"] = field(default_factory=list)
    pruned: list[Any] = field(default_factory=list)
    """The moves that a cutoff left unsearched."""

    def walk(self) -> Iterator["Trace"]:
        """This node and all below it, in the order that they were entered."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def to_text(self, *, base: int = 1) -> str:
        """The tree with one node a line. `base` is the number of the first column."""
        return tree.tree_text(figure(self, base))

    def to_dot(self, *, base: int = 1) -> str:
        """The tree in Graphviz's DOT language."""
        return tree.tree_dot(self._drawable(base))

    def to_svg(self, *, base: int = 1) -> str:
        """The tree as a self-contained picture."""
        return tree_svg.tree_svg(self._drawable(base))

    def _drawable(self, base: int) -> tree.Figure:
        if self._size() > MAX_DRAWN:
            raise TreeError(
                f"a picture shows at most {MAX_DRAWN:,} nodes, and this tree has {self._size():,}: "
                "search less deeply, merge symmetric moves or print it as text"
            )
        return figure(self, base)

    def _size(self) -> int:
        return sum(1 for _ in self.walk())

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Trace of {self._size():,} nodes, value {self.value}>"

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if self._size() <= MAX_DRAWN else None
