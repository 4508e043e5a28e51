from collections.abc import Callable, Iterable
from typing import Self

from inarow._core.engine import Rows
from inarow._core.requests import Request
from inarow.native.core.control import SearchControl
from inarow.native.core.position import Board
from inarow.native.play.base import Searcher
from inarow.native.solve.solvers import Solvers

class Root:
    def __new__(cls, searcher: Searcher, helpers: Iterable[Searcher] = ...) -> Self: ...
    @property
    def searcher(self) -> Searcher: ...
    def run(
        self,
        board: Board,
        request: Request,
        control: SearchControl,
        solvers: Solvers,
        report: Callable[[], object] | None,
    ) -> Rows: ...
    def rows(self) -> Rows: ...
    def flush(self) -> None: ...
