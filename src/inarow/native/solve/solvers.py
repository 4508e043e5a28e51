"""An engine's exact solver, and the smaller ones that stand in for it at the root of `play` and `rank`."""

from inarow._core.book import Book
from inarow._core.limits import MAX_NODES
from inarow.game import Game
from inarow.native.solve.kernels import make_prover, make_solver, new_solver
from inarow.native.solve.solver import Solver, WinProver
from inarow.native.tt.pages import bring_in
from inarow.native.tt.table import Table

_SMALLEST_BYTES = 256 << 10
_BYTES_A_NODE = 16
_STARTER_BYTES = 1 << 20  # less than a huge page
_SAFE_SECONDS = 0.025  # With so much time left, one more huge page is sure to come in time.


def bytes_for_nodes(nodes: int, most: int) -> int:
    """The table of a search under a node limit. It must not depend on the clock, or on earlier calls."""
    return max(min(_BYTES_A_NODE * nodes, most), _SMALLEST_BYTES)


class Solvers:
    def __init__(self, table: Table, book: bool | Book, threads: int) -> None:
        self._table, self._book, self._threads = table, book, threads
        self._main: Solver | None = None
        self._starter: Solver | None = None
        self._prover: tuple[Game, WinProver | None] | None = None
        self._resident = 0  # the bytes of the main solver's table that are known to be in memory

    @property
    def has_main(self) -> bool:
        return self._main is not None

    def main(self, game: Game) -> Solver:
        """It is made when it is first needed, and again if it has lost its table."""
        if self._main is None or not self._serves(game):
            self._main = make_solver(game, self._table, self._book, self._threads, self.prover(game))
            self._resident = 0
        return self._main

    def prover(self, game: Game, nodes: int = MAX_NODES, book: bool = True) -> WinProver | None:
        """The main solver's, or under a node limit a fresh one."""
        if nodes < MAX_NODES:
            return make_prover(game, bytes_for_nodes(nodes, self._table.size), book and self._book)
        if self._prover is None or self._prover[0] != game:
            self._prover = game, make_prover(game, self._table.size, self._book)
        return self._prover[1]

    def fresh(self, game: Game, nodes: int = MAX_NODES) -> Solver:
        """A node limit repeats only with one thread and nothing known. `nodes` sizes the table."""
        return new_solver(game, bytes_for_nodes(nodes, self._table.size), self._book)

    def first(self, game: Game, nodes: int) -> tuple[Solver, bool]:
        """The solver that a root starts with, and whether it should keep to it."""
        if nodes < MAX_NODES:
            return self.fresh(game, nodes), True
        if self._serves(game) and self._resident == self._table.mapped_bytes:
            return self.main(game), True
        if self._starter is None or self._starter.rules.game != game:
            self._starter = make_solver(game, Table(_STARTER_BYTES), self._book, 1, self.prover(game))
        return self._starter, False

    def when_ready(self, game: Game, turn: float, left: float) -> Solver | None:
        """The main solver, once its table is in memory. A third of this turn's seconds may go to that."""
        if left < _SAFE_SECONDS:
            return None
        solver = self.main(game)
        self._resident = bring_in(self._table, self._resident, min(turn, left) / 3)
        return solver if self._resident == self._table.mapped_bytes else None

    def clear(self) -> None:
        if self._prover and self._prover[1]:  # The main solver has the prover, and goes with it.
            self._main = None
        if self._main is not None:
            self._main.forget()
        self._starter = self._prover = None
        self._table.clear()

    def _serves(self, game: Game) -> bool:
        main = self._main
        return main is not None and self._table.owner is main.token and main.rules.game == game
