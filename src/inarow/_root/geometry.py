"""What the shape of the board says about a position's moves."""

from functools import lru_cache

from inarow._core.board import BaseBoard
from inarow._core.geometry import symmetries
from inarow.game import Game


@lru_cache(maxsize=64)
def distances(game: Game) -> list[int]:
    """From each move to the centre, doubled and squared. With gravity all moves are in one row."""
    places = (divmod(move, game.width) for move in range(game.move_count))
    return [(2 * row + 1 - game.height) ** 2 + (2 * column + 1 - game.width) ** 2 for row, column in places]


def is_first_of_a_long_game(board: BaseBoard) -> bool:
    """On such an empty board, a search past one ply only adds noise to the pull of the centre."""
    return not board.ply and not board.game.gravity and board.game.k >= 5


def twins(board: BaseBoard, moves: list[int]) -> dict[int, dict[int, tuple[int, ...]]]:
    """Groups the moves that the position's own symmetry makes equal, under the first of each group.

    A group gives each of its moves, the first included, with the symmetry that takes the first to it.
    """
    cells = board.cells
    identity, *others = symmetries(board.game)
    images = [
        image
        for image in others
        if all(cells[other] == stone for other, stone in zip(image, cells, strict=True))
    ]
    groups: dict[int, dict[int, tuple[int, ...]]] = {}
    seen = set[int]()
    for move in moves:
        if move not in seen:
            group = groups[move] = {move: identity}
            for image in images:
                group.setdefault(image[move], image)
                seen.add(image[move])
    return groups
