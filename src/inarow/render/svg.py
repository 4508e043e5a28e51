"""A board as SVG, and the pieces that larger pictures are made of.

The pictures use no ids and no style sheets, which would clash when a notebook puts several on one page.
"""

from collections.abc import Iterable, Sequence
from html import escape
from string import ascii_lowercase

from inarow.game import Game

INK = "#1c2430"
FAINT = "#667085"
PAPER = "#ffffff"
_GRID = "#b4bcc8"
_FRAME = "#2457a6"
_RED = "#c62828"
_YELLOW = "#ffd23f"
_MARKED = "#ffe9a8"


def board_svg(game: Game, cells: Sequence[int], numbered: Sequence[int] = ()) -> str:
    """The cells, top row first, labelled as moves are written. The `numbered` ones show their order."""
    unit = 40 if max(game.width, game.height) <= 10 else 26
    left, top = (8 if game.gravity else 28), 8
    bottom = top + game.height * unit
    parts = [board_shapes(game, cells, left, top, unit)]
    for number, cell in enumerate(numbered, 1):
        row, column = divmod(cell, game.width)
        x, y = left + (column + 0.5) * unit, top + (row + 0.5) * unit
        parts.append(_numbered_stone(game, cells[cell], number, x, y, unit))
    for column in range(game.width):
        name = str(column + 1) if game.gravity else ascii_lowercase[column]
        parts.append(label(left + (column + 0.5) * unit, bottom + 17, name, fill=FAINT))
    for row in range(0 if game.gravity else game.height):
        parts.append(label(left - 13, top + (row + 0.5) * unit + 4, str(game.height - row), fill=FAINT))
    return document(left + game.width * unit + 8, bottom + 25, f"A position of {game}", parts)


def board_shapes(
    game: Game, cells: Sequence[int], x: float, y: float, unit: float, marked: int | None = None
) -> str:
    """A board with its top left corner at (x, y), `unit` pixels to a cell, and one cell highlighted."""
    # Inside the group a cell is 10 units wide, which keeps the coordinates short.
    width, height = game.width * 10, game.height * 10
    parts = [f'<rect width="{width}" height="{height}" fill="{_FRAME if game.gravity else PAPER}"/>']
    if marked is not None:
        row, column = divmod(marked, game.width)
        fill = INK if game.gravity else _MARKED
        parts.append(f'<rect x="{column * 10}" y="{row * 10}" width="10" height="10" fill="{fill}"/>')
    if not game.gravity:
        across = "".join(f"M0 {step}H{width}" for step in range(0, height + 1, 10))
        down = "".join(f"M{step} 0V{height}" for step in range(0, width + 1, 10))
        parts.append(f'<path d="{across}{down}" stroke="{_GRID}" stroke-width="{10 / unit:.2f}"/>')
    for cell, player in enumerate(cells):
        row, column = divmod(cell, game.width)
        parts.append(_stone(game, player, column * 10 + 5, row * 10 + 5))
    return f'<g transform="translate({x:g} {y:g}) scale({unit / 10:g})">{"".join(parts)}</g>'


def _stone(game: Game, player: int, x: int, y: int) -> str:
    """Player 1 bears a cross and player 2 a ring, so that colour alone never tells them apart."""
    disc, size, colours = "", 2.7, (_RED, _FRAME)
    if game.gravity:
        disc = f'<circle cx="{x}" cy="{y}" r="4.2" fill="{(PAPER, _RED, _YELLOW)[player]}"/>'
        size, colours = 1.7, (PAPER, INK)
    pen = f'fill="none" stroke="{colours[player - 1]}" stroke-width="{size / 2:g}" stroke-linecap="round"'
    if player == 1:
        span = 2 * size
        return f'{disc}<path d="M{x - size:g} {y - size:g}l{span} {span}m0 -{span}l-{span} {span}" {pen}/>'
    if player == 2:
        return f'{disc}<circle cx="{x}" cy="{y}" r="{size + 0.3:g}" {pen}/>'
    return disc


def _numbered_stone(game: Game, player: int, number: int, x: float, y: float, unit: int) -> str:
    """It covers the plain stone. Player 1's number is light on dark, and player 2's dark on light."""
    fill, ink = (_RED, PAPER) if player == 1 else (_YELLOW if game.gravity else PAPER, INK)
    rim = _FRAME if player == 2 and not game.gravity else fill
    disc = f'<circle cx="{x:g}" cy="{y:g}" r="{0.45 * unit:g}" fill="{fill}" stroke="{rim}"/>'
    size = round(0.42 * unit)
    return disc + label(x, y + 0.35 * size, str(number), size=size, fill=ink, bold=True)


def label(
    x: float,
    y: float,
    text: str,
    *,
    size: int = 12,
    fill: str = INK,
    bold: bool = False,
    anchor: str = "middle",
) -> str:
    """Text whose baseline is at y."""
    style = f'font-size="{size}" fill="{fill}" text-anchor="{anchor}"' + ' font-weight="bold"' * bold
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(text)}</text>'


def document(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    """A self-contained picture. It brings its own paper, so that it reads on a dark page too."""
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" font-family="Helvetica, Arial, sans-serif">'
    )
    paper = f'<rect width="100%" height="100%" fill="{PAPER}"/>'
    return "\n".join([head, f"<title>{escape(title)}</title>", paper, *parts, "</svg>\n"])
