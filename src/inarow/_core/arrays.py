"""Reading callers' arrays: the cells of a position, and a move or a flag for each of many boards."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from inarow.errors import IllegalMoveError, InputError, OptionError, PositionError, brief
from inarow.game import Game

if TYPE_CHECKING:
    from numpy.typing import NDArray

ILLEGAL = -1000  # in place of a score, as Pons's solver prints for a full column


def read_cells(game: Game, array: Any) -> tuple[int, ...]:
    """The array's cells, flat and top row first, as 0, 1 and 2."""
    import numpy as np

    shapes = f"({game.height}, {game.width}) or ({game.cells},)"
    if isinstance(array, Sequence) and len(array) > game.cells:  # NumPy would copy it, whatever its size.
        raise PositionError(f"{game} needs an array of shape {shapes}, not {len(array):,} items")
    try:
        values = np.asarray(array)
    except (ValueError, TypeError):
        raise PositionError(f"the cells must form an array of shape {shapes}; the rows differ") from None
    if values.shape not in ((game.height, game.width), (game.cells,)):
        raise PositionError(f"{game} needs an array of shape {shapes}, not {values.shape}")
    # A list keeps its own items, since NumPy would turn a True among ints into a stone.
    flat = (np.asarray(array, dtype=object) if isinstance(array, Sequence) else values).ravel().tolist()
    numbers = [value for value in flat if isinstance(value, int | float | np.number)]
    second = -1 if -1 in numbers and 2 not in numbers else 2
    for cell, value in enumerate(flat):
        if (
            type(value) is bool
            or not isinstance(value, int | float | np.number)
            or value not in (0, 1, second)
        ):
            raise PositionError(
                f"{_place(game, cell)} holds {brief(value)}: cells must be 0, 1 or 2, or else 0, 1 or -1"
            )
    return tuple(2 if value == -1 else int(value) for value in flat)


def check_stones(game: Game, cells: tuple[int, ...], turn: int | None) -> None:
    """Refuses floating stones, and wrong counts: without gravity a stated `turn` makes any counts right."""
    if game.gravity and (cell := _floating(game, cells)) is not None:
        hint = "; the board looks upside down: the top row comes first"
        hint *= _floating(game, cells[::-1]) is None
        raise PositionError(f"the stone at {_place(game, cell)} is floating{hint}")
    if turn and not game.gravity:
        return
    first, second = cells.count(1), cells.count(2)
    if first - second not in (0, 1):
        raise PositionError(
            f"the stone counts are wrong: player 1 has {first} and player 2 has {second}, "
            "but player 1 moves first and must have as many or one more"
            + "; to set up such a position, state the side to move"
            * (not game.gravity)
        )
    if turn and turn != 1 + first - second:
        raise PositionError(
            f"{'.xo'[turn]} is said to move, but the stones show {'xo'[first - second]}, "
            "and with gravity they decide"
        )


def read_moves(name: str, moves: Any, count: int) -> "NDArray[Any]":
    return _one_each(moves, count, "iu", IllegalMoveError, f"{name} must hold an int")


def read_mask(name: str, mask: Any, count: int) -> "NDArray[Any]":
    """Only bools will do, since ints might be meant as indices."""
    return _one_each(mask, count, "b", OptionError, f"{name} must hold True or False")


def _one_each(values: Any, count: int, kinds: str, error: type[InputError], demand: str) -> "NDArray[Any]":
    """The values as an array of shape (count,), whose dtype is of one of these kinds."""
    import numpy as np

    try:
        array = np.asarray(values)
        if array.shape == (count,) and (array.dtype.kind in kinds or not count):
            return array
        found = f"{array.dtype} in shape {array.shape}" if array.ndim else brief(values)
    except ValueError:
        found = brief(values)
    raise error(f"{demand} for each board, in shape ({count},), not {found}")


def _floating(game: Game, cells: tuple[int, ...]) -> int | None:
    above_floor = range(game.cells - game.width)
    return next((cell for cell in above_floor if cells[cell] and not cells[cell + game.width]), None)


def _place(game: Game, cell: int) -> str:
    return "row {}, column {}".format(*divmod(cell, game.width))
