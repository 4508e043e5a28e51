from collections.abc import Callable
from typing import Self

from inarow.game import Game
from inarow.native.core.control import SearchControl
from inarow.native.core.position import Board
from inarow.native.solve.solver import Solver
from inarow.results import Progress, Solution

class Driver:
    def __new__(
        cls,
        control: SearchControl,
        make_solver: Callable[[Game], Solver],
        make_fresh_solver: Callable[[Game], Solver] | None = ...,
    ) -> Self: ...
    def solve(
        self,
        board: Board,
        weak: bool,
        seconds: float,
        progress: Callable[[Progress], object] | None,
        nodes: int | None = ...,
    ) -> Solution: ...
    def analyse(
        self,
        board: Board,
        weak: bool,
        seconds: float,
        progress: Callable[[Progress], object] | None,
        nodes: int | None = ...,
    ) -> dict[int, int]: ...
    def best_line(self, board: Board, seconds: float) -> list[int]: ...
