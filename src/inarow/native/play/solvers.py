"""The exact solver that `play` can afford."""

from collections.abc import Callable
from functools import cached_property

from inarow._core.book import Book, book_for
from inarow.game import Game
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.pages import bring_in, bytes_used
from inarow.native.tt.table import Table

_STARTER_BYTES = 1 << 20  # less than a huge page
_SHORTEST_SPELL = 0.025  # seconds: its third, and one more huge page, still end in time
_LONGEST_WAIT = 1.0


class Solvers:
    """The engine's own solver once its table is in memory, and until then one with a small table."""

    def __init__(self, game: Game, main: Callable[[Game], Solver], book: bool | Book) -> None:
        self._game, self._main, self._book = game, main, book
        self._token: object = None
        self._resident = 0

    @cached_property
    def has_book(self) -> bool:
        return book_for(self._game, self._book) is not None

    @cached_property
    def starter(self) -> Solver:
        return make_solver(self._game, Table(_STARTER_BYTES), self._book)

    def for_spell(self, seconds: float) -> Solver:
        """The solver for a spell of this length, a third of which may go to bringing the large table in."""
        if self._token is None and seconds < _SHORTEST_SPELL:
            return self.starter
        solver = self._main(self._game)
        if solver.token is not self._token:
            self._token, self._resident = solver.token, 0
        if seconds >= _SHORTEST_SPELL:
            self._resident = bring_in(solver.table, self._resident, min(seconds / 3, _LONGEST_WAIT))
        return solver if self._resident == bytes_used(solver.table) else self.starter
