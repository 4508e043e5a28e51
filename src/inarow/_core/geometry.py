"""A game's lines and symmetries. Cells are numbered `row * width + column`, with row 0 on top."""

from functools import lru_cache
from itertools import product

from inarow.game import Game


@lru_cache(maxsize=64)
def lines(game: Game) -> tuple[tuple[int, ...], ...]:
    """Every run of k cells: across, then down, then along each diagonal.

    Lines that overlap in one row, column or diagonal are consecutive, which pairings rely on.
    """
    rows, columns, reach = range(game.height), range(game.width), game.k - 1
    found = []
    for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
        step = down * game.width + across
        for row, column in product(rows, columns):
            if row - down in rows and column - across in columns:
                continue
            while row + reach * down in rows and column + reach * across in columns:
                start = row * game.width + column
                found.append(tuple(range(start, start + game.k * step, step)))
                row, column = row + down, column + across
    return tuple(found)


@lru_cache(maxsize=64)
def lines_through(game: Game) -> tuple[tuple[tuple[int, ...], ...], ...]:
    """For each cell, the lines that contain it."""
    through: list[list[tuple[int, ...]]] = [[] for _ in range(game.cells)]
    for line in lines(game):
        for cell in line:
            through[cell].append(line)
    return tuple(map(tuple, through))


@lru_cache(maxsize=64)
def symmetries(game: Game) -> tuple[tuple[int, ...], ...]:
    """Where each cell goes under each symmetry: the identity, the left-right mirror, then any others."""
    right, bottom = game.width - 1, game.height - 1
    images = [[divmod(cell, game.width) for cell in range(game.cells)]]
    images += [[(row, right - column) for row, column in image] for image in images]
    if not game.gravity:
        images += [[(bottom - row, column) for row, column in image] for image in images]
        if game.width == game.height:
            images += [[(column, row) for row, column in image] for image in images]
    return tuple(tuple(row * game.width + column for row, column in image) for image in images)


@lru_cache(maxsize=64)
def central_first(game: Game) -> tuple[int, ...]:
    """The moves, by their distance from the centre. With gravity they are all in one row."""

    def distance(move: int) -> int:
        row, column = divmod(move, game.width)
        return (2 * row + 1 - game.height) ** 2 + (2 * column + 1 - game.width) ** 2

    return tuple(sorted(range(game.move_count), key=distance))


def flanks(game: Game) -> list[list[int]]:
    """For each line, the cells just past its ends. At the edge there is none."""
    found = []
    for first, second, *_ in lines(game):
        (row, column), (next_row, next_column) = divmod(first, game.width), divmod(second, game.width)
        places = [(row + n * (next_row - row), column + n * (next_column - column)) for n in (-1, game.k)]
        found.append([y * game.width + x for y, x in places if 0 <= y < game.height and 0 <= x < game.width])
    return found
