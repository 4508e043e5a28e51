"""Which lines win under each rule, and which moves renju forbids."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from inarow.game import Game

Ray = tuple[int, ...]
"""The cells from a cell's neighbour to the edge, in one direction."""
Axis = tuple[Ray, Ray]


def wins_at(game: Game, cells: Sequence[int], cell: int, player: int) -> bool:
    """Would the player's stone on this cell lie in a line that wins? It may be there already."""
    exact = game.rule in ("standard", "caro-exact") or (game.rule == "renju" and player == 1)
    for axis in _axes(game)[cell]:
        length, ends = _run(cells, axis, player)
        closed = game.rule in ("caro", "caro-exact") and [cells[end] for end in ends] == [3 - player] * 2
        if (length == game.k and not closed) or (length > game.k and not exact):
            return True
    return False


def is_forbidden(game: Game, cells: Sequence[int], cell: int) -> bool:
    return foul_at(game, cells, cell) is not None


def foul_at(game: Game, cells: Sequence[int], cell: int) -> str | None:
    """Why player 1 is forbidden this empty cell, if it is.

    Renju forbids an overline, two fours and two threes, unless the move also makes exactly five.
    """
    if game.rule != "renju":
        return None
    # A three, like anything longer, has two more stones within four cells.
    near = [[cells[other] for ray in axis for other in ray[:4]].count(1) for axis in _axes(game)[cell]]
    axes = [axis for axis, stones in zip(_axes(game)[cell], near, strict=True) if stones >= 2]
    if not axes or wins_at(game, cells, cell, 1):
        return None
    after = _with_stone(cells, cell)
    if any(_run(after, axis, 1)[0] > 5 for axis in axes):
        return "an overline"
    if sum(_fours(after, axis) for axis in axes) > 1:
        return "two fours"
    return "two threes" if len(axes) > 1 and sum(_is_three(game, after, axis) for axis in axes) > 1 else None


def _fours(cells: Sequence[int], axis: Axis) -> int:
    """How many fours hold the stone, on this axis. A straight four has two points, and counts once."""
    return 1 if _is_straight_four(cells, axis) else _five_points(cells, axis)


def _is_three(game: Game, cells: Sequence[int], axis: Axis) -> bool:
    """Can a move that is neither a five nor forbidden make a straight four here?"""
    return any(
        _is_straight_four(_with_stone(cells, point), axis)
        and not wins_at(game, cells, point, 1)
        and not is_forbidden(game, cells, point)
        for point in _open_ends(cells, axis)
    )


def _is_straight_four(cells: Sequence[int], axis: Axis) -> bool:
    return _run(cells, axis, 1)[0] == 4 and _five_points(cells, axis) == 2


def _five_points(cells: Sequence[int], axis: Axis) -> int:
    return sum(_run(_with_stone(cells, point), axis, 1)[0] == 5 for point in _open_ends(cells, axis))


def _open_ends(cells: Sequence[int], axis: Axis) -> list[int]:
    return [end for end in _run(cells, axis, 1)[1] if not cells[end]]


def _run(cells: Sequence[int], axis: Axis, player: int) -> tuple[int, list[int]]:
    """The length of the player's run through the axis's own cell, and the cells next to its ends."""
    length, ends = 1, []
    for ray in axis:
        for cell in ray:
            if cells[cell] != player:
                ends.append(cell)
                break
            length += 1
    return length, ends


def _with_stone(cells: Sequence[int], cell: int) -> list[int]:
    after = list(cells)
    after[cell] = 1
    return after


@lru_cache(maxsize=64)
def _axes(game: Game) -> list[list[Axis]]:
    """For each cell, its row, its column and its two diagonals."""

    def ray(cell: int, down: int, across: int) -> Ray:
        row, column = divmod(cell, game.width)
        places = ((row + step * down, column + step * across) for step in range(1, game.cells))
        on_board = takewhile(lambda at: 0 <= at[0] < game.height and 0 <= at[1] < game.width, places)
        return tuple(y * game.width + x for y, x in on_board)

    directions = (0, 1), (1, 0), (1, 1), (1, -1)
    return [[(ray(cell, y, x), ray(cell, -y, -x)) for y, x in directions] for cell in range(game.cells)]
