from concurrent.futures import Executor
from typing import NamedTuple, Self, final

import numpy as np
from numpy.typing import NDArray

from inarow.game import Game

class Harvest(NamedTuple):
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    proven: NDArray[np.bool_]
    simulations: NDArray[np.int64]
    moves: NDArray[np.int64]

def tree_bytes(game: Game, simulations: int) -> int: ...

@final
class Forest:
    def __new__(
        cls,
        game: Game,
        size: int,
        simulations: int,
        width: int,
        *,
        playouts: bool = False,
        noise: bool = False,
        room: int = ...,
    ) -> Self: ...
    def plant(self, cells: NDArray[np.uint8], seed: int, streams: NDArray[np.int64]) -> None: ...
    def advance(
        self, pool: Executor | None = None, threads: int = 1
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]: ...
    def answer(self, logits: NDArray[np.float32], values: NDArray[np.float32]) -> None: ...
    def harvest(self) -> Harvest: ...
