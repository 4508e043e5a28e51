"""A tree of labelled boxes as SVG. It grows downwards, or to the right if that would be too wide to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from inarow.game import Game
from inarow.render.svg import FAINT, INK, PAPER, board_shapes, document, label
from inarow.render.tree import ALPHA, BETA, FILLS, Box, Figure, numbers, title
from inarow.render.tree_fold import fold
from inarow.render.tree_steps import ReplayStep, steps

SLIDE = 1600, 900
"""The most pixels that a folded picture takes."""

_ACTIVE = "#c62828"
_CAPTION_LINES = 5
_WIDEST = 1500
_MARGIN = 14
_GAP = 10
_PADDING = 6
_LINE = 14


@dataclass(slots=True)
class _Place:
    """A box's size, and where its middle lies across the direction in which the tree grows."""

    box: Box
    level: int
    width: float
    height: float
    children: list["_Place"]
    span: float = 0
    """The breadth of the whole subtree."""
    middle: float = 0


def tree_svg(figure: Figure, folding: bool) -> str:
    drawing = _lay_out(figure, folding)
    caption = [*figure.caption, "A bold edge leads to each node's best move.", *drawing.legend()]
    return _picture(drawing, caption)


def tree_frames(figure: Figure, folding: bool) -> Iterator[str]:
    """A picture for each step of the search. All have one size, and no box moves."""
    drawing = _lay_out(figure, folding)
    meaning = f"v is a node's best value so far, and {ALPHA} and {BETA} are its bounds as they stand."
    legend = [meaning if drawing.root.notes else "v is a node's best value so far.", *drawing.legend()]
    widest = max(_text_width(step.words, 16) for step in steps(drawing.root))
    for step in steps(drawing.root):
        yield _picture(drawing, ["", "", *legend], step, widest)


def _lay_out(figure: Figure, folding: bool) -> "_Drawing":
    def fitted(root: Box) -> _Drawing | None:
        drawings = (_Drawing(root, figure.numbered, sideways) for sideways in (False, True))
        room = SLIDE[0] - 2 * _MARGIN, SLIDE[1] - _top(_CAPTION_LINES) - _MARGIN
        return next((each for each in drawings if each.width <= room[0] and each.height <= room[1]), None)

    if folding and (drawing := fitted(fold(figure.root, lambda root: fitted(root) is not None))):
        return drawing
    drawing = _Drawing(figure.root, figure.numbered, sideways=False)
    return drawing if drawing.width <= _WIDEST else _Drawing(figure.root, figure.numbered, sideways=True)


def _top(caption_lines: int) -> int:
    return _MARGIN + caption_lines * (_LINE + 2) + _GAP


def _picture(
    drawing: "_Drawing", caption: Sequence[str], step: ReplayStep | None = None, least: int = 0
) -> str:
    width = max(least, drawing.width, *(_text_width(line, 11) for line in caption))
    top = _top(len(caption))
    parts = [label(_MARGIN, _MARGIN + 14, step.words, size=16, anchor="start")] if step else []
    parts += [
        label(_MARGIN, _MARGIN + 10 + row * (_LINE + 2), line, fill=FAINT, anchor="start")
        for row, line in enumerate(caption)
        if line
    ]
    left = _MARGIN + (0 if drawing.sideways else (width - drawing.width) // 2)
    parts += [f'<g transform="translate({left:g} {top})">', *drawing.shapes(step), "</g>"]
    return document(width + 2 * _MARGIN, top + drawing.height + _MARGIN, "A searched game tree", parts)


class _Drawing:
    def __init__(self, root: Box, numbered: bool, sideways: bool) -> None:
        self.root, self._numbered, self.sideways = root, numbered, sideways
        self._places: list[_Place] = []
        top = self._measure(root, 0)
        self._spread(top, 0)
        # Each level starts after the one before and after the labels of the edges that lead to it.
        levels: list[list[_Place]] = [[] for _ in range(1 + max(place.level for place in self._places))]
        for place in self._places:
            levels[place.level].append(place)
        self._starts: list[float] = []
        self._forks: list[float] = []
        end = 0.0
        for places in levels:
            self._forks.append(end + 14)
            if self._starts:
                end += 28 + max(_edge_size(place.box)[not sideways] for place in places)
            self._starts.append(end)
            end += max(self._length(place) for place in places)
        self.width, self.height = (end, top.span) if sideways else (top.span, end)

    def legend(self) -> list[str]:
        folded = sum(len(place.box.folded) for place in self._places)
        words = ["# gives the order visited."] * bool(self._numbered or folded)
        words += [f"+ marks the nodes that are folded away: {folded:,} in all."] * bool(folded)
        return [" ".join(words)] if words else []

    def shapes(self, step: ReplayStep | None) -> list[str]:
        """The whole tree, or as much as the search has reached at a step."""
        places = [place for place in self._places if not step or place.box in step.labels]
        edges = [
            (child.box.chosen and (not step or place.box in step.finished), place, child)
            for place in places
            for child in place.children
            if not step or child.box in step.labels
        ]
        edges.sort(key=lambda edge: (edge[0], not edge[2].box.pruned))  # bold edges on top
        return [self._edge(*edge) for edge in edges] + [self._box(place, step) for place in places]

    def _measure(self, box: Box, level: int) -> _Place:
        place = _Place(box, level, *_box_size(box, self._numbered), [])
        self._places.append(place)
        for child in box.children:
            place.children.append(self._measure(child, level + 1))
        own = place.height if self.sideways else max(place.width, _edge_size(box)[0])
        place.span = max(own + _GAP, sum(child.span for child in place.children) + _GAP)
        if not place.children:
            place.span = own + _GAP // 2
        return place

    def _spread(self, place: _Place, start: float) -> None:
        place.middle = start + place.span // 2
        start += (place.span - sum(child.span for child in place.children)) // 2
        for child in place.children:
            self._spread(child, start)
            start += child.span

    def _length(self, place: _Place) -> float:
        return place.width if self.sideways else place.height

    def _point(self, along: float, across: float) -> tuple[float, float]:
        return (along, across) if self.sideways else (across, along)

    def _edge(self, chosen: bool, parent: _Place, child: _Place) -> str:
        fork, end = self._forks[child.level], self._starts[child.level]
        corners = [
            (self._starts[parent.level] + self._length(parent), parent.middle),
            (fork, parent.middle),
            (fork, child.middle),
            (end, child.middle),
        ]
        points = " ".join("{:g},{:g}".format(*self._point(*corner)) for corner in corners)
        bold = f'stroke="{INK}" stroke-width="2.5"'
        shapes = [f'<polyline points="{points}" fill="none" {bold if chosen else _pen(child.box)}/>']
        if child.box.edge:
            width, height = _edge_size(child.box)
            x, y = self._point((fork + end) / 2, child.middle)
            left, top = x - width / 2, y - height / 2
            shapes.append(
                f'<rect x="{left:g}" y="{top:g}" width="{width}" height="{height}" fill="{PAPER}"/>'
            )
            for row, line in enumerate(child.box.edge):
                shapes.append(label(x, top + 11 + row * _LINE, line, size=11))
        return "".join(shapes)

    def _box(self, place: _Place, step: ReplayStep | None) -> str:
        box, pen = place.box, _pen(place.box)
        if step:
            pen = f'stroke="{_ACTIVE}" stroke-width="3"' if box is step.active else pen
            box = replace(box, value=step.labels[box][0], notes=step.labels[box][1:])
        x, y = self._point(self._starts[place.level] + self._length(place) / 2, place.middle)
        left, top = x - place.width / 2, y - place.height / 2
        fill = PAPER if box.pruned else FILLS.get(box.kind, PAPER)
        frame = f'x="{left:g}" y="{top:g}" width="{place.width:g}" height="{place.height:g}"'
        shapes = [f'<rect {frame} rx="{16 if box.kind == "chance" else 4}" fill="{fill}" {pen}/>']
        top += _PADDING
        above, below = _lines(box, self._numbered)
        colour = FAINT if box.pruned else INK
        for line in above:
            shapes.append(label(x, top + 9, line, size=10, fill=colour))
            top += _LINE
        if box.board:
            game, cells, last = box.board
            unit = _unit(game)
            shapes.append(board_shapes(game, cells, x - game.width * unit / 2, top, unit, last))
            top += game.height * unit + 3
        for row, line in enumerate(below):
            size, bold = (11, False) if row else (13, not box.pruned)
            shapes.append(label(x, top + 11 + row * _LINE, line, size=size, fill=colour, bold=bold))
        return "".join(shapes)


def _lines(box: Box, numbered: bool) -> tuple[list[str], list[str]]:
    """The words above the board, and those below it."""
    folded = [f"+ {numbers(box.folded)}"] if box.folded else []
    return [line for line in (title(box, numbered), box.state) if line], [box.value, *box.notes, *folded]


def _box_size(box: Box, numbered: bool) -> tuple[int, int]:
    """With room for what the box says at any step."""
    above, below = _lines(box, numbered)
    updates = [child.update for child in box.children if child.update]
    large = [box.value, *(update[0] for update in updates)]
    small = above + below + [note for update in updates for note in update[1:]]
    width = max(
        16, *(_text_width(line, 14) for line in large), *(_text_width(line, 11) + 2 for line in small)
    )
    width = max([width, *(_text_width(line, 13) for line in above if line.isupper())])
    height = len(above + below) * _LINE
    if box.board:
        game = box.board[0]
        width, height = max(width, game.width * _unit(game)), height + game.height * _unit(game) + 3
    return width + 2 * _PADDING, height + 2 * _PADDING


def _edge_size(box: Box) -> tuple[int, int]:
    return max((_text_width(line, 11) + 4 for line in box.edge), default=0), len(box.edge) * _LINE


def _pen(box: Box) -> str:
    return f'stroke="{FAINT}"' + ' stroke-dasharray="4 3"' * box.pruned


def _unit(game: Game) -> int:
    return 14 if max(game.width, game.height) <= 4 else 10 if max(game.width, game.height) <= 9 else 7


def _text_width(text: str, size: int) -> int:
    """Enough for digits and ordinary words in a sans-serif font."""
    return round(len(text) * size * 0.56)
