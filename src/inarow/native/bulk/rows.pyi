import numpy as np
from numpy.typing import NDArray

from inarow.native.core.position import Rules

def survey(
    rules: Rules,
    cells: NDArray[np.uint8],
    keys: NDArray[np.uint64],
    symmetries: NDArray[np.int8],
    winners: NDArray[np.int8],
) -> None: ...
def find_firsts(keys: NDArray[np.uint64], winners: NDArray[np.int8], firsts: NDArray[np.int64]) -> None: ...
def play_digits(rules: Rules, text: str, base: int) -> bytes | None: ...
