import numpy as np
from numpy.typing import NDArray

from inarow.game import Game

def tally_playouts(
    game: Game, cells: NDArray[np.uint8], count: int, seed: int, start: int, stop: int
) -> NDArray[np.int64]: ...
