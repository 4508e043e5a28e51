"""A tree of labelled boxes, and its forms as text and as Graphviz's DOT."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from inarow.game import Game
from inarow.render.svg import FAINT
from inarow.render.text import STONES

ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
BETA = "\N{GREEK SMALL LETTER BETA}"

TITLES = {"max": "MAX", "min": "MIN", "chance": "CHANCE"}
FILLS = {"max": "#dcebff", "min": "#ffe6d1", "chance": "#e4f3dc", "negamax": "#dcebff"}
_MOST_CELLS_IN_A_LINE = 64


@dataclass(slots=True, eq=False)
class Box:
    kind: str
    """"max", "min", "chance", "negamax", "leaf"; "pruned" or "folded" for a box that stands for moves."""
    value: str
    notes: list[str] = field(default_factory=list)
    edge: list[str] = field(default_factory=list)
    """The lines that label the edge from the parent."""
    board: tuple[Game, Sequence[int], int | None] | None = None
    """The game, the cells, and the cell played last."""
    state: str = ""
    """The position in words, where it is not a board."""
    chosen: bool = False
    pruned: bool = False
    children: list["Box"] = field(default_factory=list)
    number: int = 0
    """The node's place in the order visited, from 1. A box that is no searched node has 0."""
    update: list[str] = field(default_factory=list)
    """The parent's value so far and its notes, once this node has returned."""
    folded: range = range(0)
    """The numbers of the nodes that were left out here."""


@dataclass(slots=True)
class Figure:
    root: Box
    caption: list[str]
    numbered: bool


def title(box: Box, numbered: bool) -> str:
    number = f"#{box.number}" if numbered and box.number else ""
    return f"{number} {TITLES.get(box.kind, '')}".strip()


def numbers(span: range) -> str:
    return f"#{span[0]}" + (f"\N{EN DASH}{span[-1]}" if len(span) > 1 else "")


def tree_text(figure: Figure) -> str:
    """One node a line. A star marks each node's best move, and positions line up on the right."""
    rows: list[tuple[str, str]] = []

    def add(box: Box, stem: str, below: str) -> None:
        said = " ".join(filter(None, [TITLES.get(box.kind), box.value]))
        if box.pruned:
            words = [said if box.kind == "pruned" else f"pruned {said}", *box.notes]
            line = " ".join(words + [f"({reason})" for reason in box.edge])
        else:
            move = " ".join(box.edge) + ": " if box.edge else ""
            line = move + said + " *" * box.chosen + (f"  [{', '.join(box.notes)}]" if box.notes else "")
            line = f"#{box.number} " * figure.numbered + line
        small = box.board and box.board[0].cells <= _MOST_CELLS_IN_A_LINE
        rows.append((stem + line, "/".join(_rows(box)) if small else box.state))
        for child in box.children:
            last = child is box.children[-1]
            add(child, below + ("└─ " if last else "├─ "), below + ("   " if last else "│  "))

    add(figure.root, "", "")
    width = max((len(line) for line, position in rows if position), default=0)
    lines = [f"{line:<{width}}   {position}".rstrip() for line, position in rows]
    return "\n".join([*lines, "", *figure.caption])


def tree_dot(figure: Figure) -> str:
    lines = [
        "digraph search {",
        f'  graph [ordering=out, fontname="Helvetica", fontsize=11, label={_quoted(figure.caption)}];',
        '  node [shape=box, fontname="Courier", fontsize=11];',
        '  edge [arrowhead=none, fontname="Helvetica", fontsize=10];',
    ]
    names = count()

    def add(box: Box, parent: str | None) -> None:
        name = f"n{next(names)}"
        words = [title(box, figure.numbered), box.state, *_rows(box), box.value, *box.notes]
        faint = f'style=dashed, color="{FAINT}", fontcolor="{FAINT}"'
        style = faint if box.pruned else f'style=filled, fillcolor="{FILLS.get(box.kind, "white")}"'
        lines.append(f"  {name} [label={_quoted(words)}, {style}];")
        if parent:
            style = faint if box.pruned else f"penwidth={3 if box.chosen else 1}"
            lines.append(
                f"  {parent} -> {name} [label={_quoted([f' {line}' for line in box.edge])}, {style}];"
            )
        for child in box.children:
            add(child, name)

    add(figure.root, None)
    return "\n".join([*lines, "}\n"])


def _rows(box: Box) -> list[str]:
    if not box.board:
        return []
    game, cells, _ = box.board
    marks = "".join(STONES[cell] for cell in cells)
    return [marks[top : top + game.width] for top in range(0, game.cells, game.width)]


def _quoted(lines: Sequence[str]) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines if line)
    return '"' + "\\n".join(escaped) + '"'
