import numpy as np
from numpy.typing import NDArray

from inarow.game import Game

def appraise_rows(
    game: Game, cells: NDArray[np.uint8], policy: NDArray[np.float32], values: NDArray[np.int16]
) -> None: ...
