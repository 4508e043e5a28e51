"""A native engine's memory, and the searches that keep their findings in it."""

from inarow._core.book import Book
from inarow._root.options import Request
from inarow.game import Game
from inarow.native.core.control import Watch
from inarow.native.core.position import Board
from inarow.native.minimax.deepening import Searcher
from inarow.native.play.network import NETWORK
from inarow.native.play.searcher import Mind
from inarow.native.play.solvers import Solvers
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

SIDE_TABLE_BYTES = 16 << 20
LEVEL_TABLE_BYTES = 256 << 10


class Workshop:
    """Makes each kind of search when it is first needed, and again if it has lost its table.

    Proofs have the main table. Depth-limited values go in side tables, so that they never displace one.
    """

    def __init__(self, table_bytes: int, book: bool | Book, threads: int) -> None:
        self.table = Table(table_bytes)
        self._side_table = Table(min(table_bytes, SIDE_TABLE_BYTES))
        self._book, self._threads = book, threads
        self._solver: Solver | None = None
        self._searcher: Searcher | None = None
        self._minds: dict[bool, Mind] = {}  # by whether it plays at a limited level

    def solver(self, game: Game) -> Solver:
        if not (self._solver and _serves(self._solver, game)):
            self._solver = make_solver(game, self.table, self._book, self._threads)
        return self._solver

    def searcher(self, game: Game, weights: tuple[int, ...]) -> Searcher:
        if not (self._searcher and _serves(self._searcher, game) and self._searcher.weights == weights):
            self._searcher = Searcher(game, self._table_for_values(), weights)
        return self._searcher

    def mind(self, board: Board, request: Request, watch: Watch) -> Mind:
        """The searches behind `play`, set to this position."""
        handicap, limited = request.handicap, request.handicap is not None
        mind = self._minds.get(limited)
        if mind is None or mind.rules.game != board.game:
            table = Table(LEVEL_TABLE_BYTES if limited else self._side_table.size)
            solvers = Solvers(board.game, self.solver, self._book)
            mind = self._minds[limited] = Mind(board.game, table, watch, solvers, NETWORK)
        elif limited:
            mind.table.clear()  # A level's move depends on the seed, and not on earlier calls.
        mind.take_up(board, handicap is None or handicap.sees_threats)
        return mind

    def clear(self) -> None:
        self._minds.clear()
        self.table.clear()
        self._side_table.clear()

    def _table_for_values(self) -> Table:
        # Bringing a table into memory takes longer than a short search, so only one that the caller has
        # made large is worth borrowing.
        borrow = self._solver is None and self.table.size > 4 * SIDE_TABLE_BYTES
        return self.table if borrow else self._side_table


def _serves(search: Solver | Searcher, game: Game) -> bool:
    return search.table.owner is search.token and search.rules.game == game
