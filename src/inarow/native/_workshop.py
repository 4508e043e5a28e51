"""A native engine's memory, and the searches that keep their findings in it."""

from inarow._bookfile import Book
from inarow.game import Game
from inarow.native._search import Searcher
from inarow.native._solver import Solver
from inarow.native._table import Table
from inarow.native.kernels import make_solver

SIDE_TABLE_BYTES = 16 << 20


class Workshop:
    """Makes each kind of search when it is first needed, and again if it has lost its table.

    Proofs have the main table. Depth-limited values go in a side table, so that they never displace one.
    """

    def __init__(self, table_bytes: int, book: bool | Book, threads: int) -> None:
        self.table = Table(table_bytes)
        self._side_table = Table(min(table_bytes, SIDE_TABLE_BYTES))
        self._book, self._threads = book, threads
        self._solver: Solver | None = None
        self._searcher: Searcher | None = None

    def solver(self, game: Game) -> Solver:
        if not (self._solver and _serves(self._solver, game)):
            self._solver = make_solver(game, self.table, self._book, self._threads)
        return self._solver

    def searcher(self, game: Game, weights: tuple[int, ...]) -> Searcher:
        if not (self._searcher and _serves(self._searcher, game) and self._searcher.weights == weights):
            self._searcher = Searcher(game, self._table_for_values(), weights)
        return self._searcher

    def clear(self) -> None:
        self.table.clear()
        self._side_table.clear()

    def _table_for_values(self) -> Table:
        # Bringing a table into memory takes longer than a short search, so only one that the caller has
        # made large is worth borrowing.
        borrow = self._solver is None and self.table.size > 4 * SIDE_TABLE_BYTES
        return self.table if borrow else self._side_table


def _serves(search: Solver | Searcher, game: Game) -> bool:
    return search.table.owner is search.token and search.rules.game == game
