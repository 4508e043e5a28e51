"""The record of a search, and its forms as text and as pictures."""

from typing import Any

from inarow.render import tree, tree_steps, tree_svg
from inarow.textbook._figure import figure
from inarow.textbook._games import TreeError
from inarow.textbook._visit import Visit

MAX_DRAWN = 2_000
MAX_DRAWN_IN_FRAMES = 300


class _Frame(str):
    def _repr_svg_(self) -> str:
        return str(self)


class _Frames(list[str]):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _Frames(found) if isinstance(index, slice) else found

    def __repr__(self) -> str:
        return f"<{len(self):,} SVG frames>"

    def _repr_html_(self) -> str:
        """A strip that scrolls sideways, a frame at a time."""
        style = "flex: none; min-width: 100%; scroll-snap-align: start"
        slides = "".join(f'<div style="{style}">{frame}</div>' for frame in self)
        return f'<div style="display: flex; overflow-x: auto; scroll-snap-type: x mandatory">{slides}</div>'


class Trace(Visit):
    """A node that a search entered, and the tree that it searched below."""

    __slots__ = ()

    def to_text(self, *, base: int = 1, numbers: bool = False) -> str:
        """The tree with one node a line.

        `base` is the number of the first column, and `numbers` counts the nodes in the order visited.
        """
        return tree.tree_text(figure(self, base, numbers))

    def to_dot(self, *, base: int = 1, numbers: bool = True) -> str:
        """The tree in Graphviz's DOT language."""
        self._require_at_most(MAX_DRAWN)
        return tree.tree_dot(figure(self, base, numbers))

    def to_svg(self, *, base: int = 1, numbers: bool = True, fold: bool = True) -> str:
        """The tree as a self-contained picture. `fold` leaves out what would not fit on a slide."""
        if not fold:
            self._require_at_most(MAX_DRAWN)
        return tree_svg.tree_svg(figure(self, base, numbers), fold)

    def steps(self) -> list[str]:
        """The search in words, step by step: nodes entered, values returned, bounds changed and cutoffs."""
        return [step.words for step in tree_steps.steps(figure(self, 1, True).root)]

    def frames(self, *, base: int = 1, fold: bool = True) -> list[str]:
        """An SVG picture of each step. What is folded away takes one step. A notebook draws them."""
        if not fold:
            self._require_at_most(MAX_DRAWN_IN_FRAMES)
        return _Frames(map(_Frame, tree_svg.tree_frames(figure(self, base, True), fold)))

    def _require_at_most(self, most: int) -> None:
        if self._size() > most:
            raise TreeError(
                f"unfolded, a picture shows at most {most:,} nodes, and this tree has {self._size():,}: "
                "search less deeply, merge symmetric moves, or draw it as folded SVG or as text"
            )

    def _size(self) -> int:
        return sum(1 for _ in self.walk())

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Trace of {self._size():,} nodes, value {self.value}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()
