from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from inarow.game import Game

STONE_MASK: int
TURN_SHIFT: int

def survey(
    game: Game,
    cells: NDArray[np.uint8],
    keys: NDArray[np.uint64],
    symmetries: NDArray[np.int8],
    winners: NDArray[np.int8],
    turns: bool = False,
) -> None: ...
def find_firsts(keys: NDArray[np.uint64], winners: NDArray[np.int8], firsts: NDArray[np.int64]) -> None: ...
def drop_forbidden(game: Game, cells: NDArray[np.uint8], legal: NDArray[np.uint8]) -> None: ...
def digit_reader(game: Game, base: int) -> Callable[[str], bytes | None]: ...
