from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inarow._core.requests import Request
from inarow.native.core.control import HelperCounters, SearchControl
from inarow.native.core.position import Rules
from inarow.native.minimax.deepening import MinimaxSearcher
from inarow.native.root.root import Root
from inarow.native.solve.solver import Solver

class Worker(HelperCounters):
    @property
    def row(self) -> int: ...

class SolveWorker(Worker):
    def __new__(cls, control: SearchControl, solver: Solver, weak: bool) -> Self: ...

class LimitedSolveWorker(Worker):
    def __new__(
        cls, control: SearchControl, make_solver: Callable[[], Solver], weak: bool, nodes: int
    ) -> Self: ...

class SearchWorker(Worker):
    def __new__(cls, control: SearchControl, searcher: MinimaxSearcher, depth: int) -> Self: ...

class PlayWorker(Worker):
    def __new__(cls, control: SearchControl, root: Root, request: Request) -> Self: ...

class Job:
    def __new__(
        cls,
        rules: Rules,
        cells: NDArray[np.uint8],
        rows: NDArray[np.int64],
        scores: NDArray[np.int16],
        per_move: bool,
        threads: int,
        seconds: float,
    ) -> Self: ...
    @property
    def control(self) -> SearchControl: ...
    @property
    def done(self) -> int: ...
    def work(self, worker: Worker) -> None: ...
