"""A native engine's memory, and the searches that keep their findings in it."""

from inarow._core.book import Book
from inarow._core.requests import Handicap
from inarow.game import Game
from inarow.native.core.control import SearchControl
from inarow.native.core.kernels import is_gomoku
from inarow.native.core.position import Board
from inarow.native.minimax.deepening import MinimaxSearcher
from inarow.native.play.general.network import NETWORK
from inarow.native.play.searcher import PlaySearcher, make_searcher
from inarow.native.play.solvers import Solvers
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

SIDE_TABLE_BYTES = 16 << 20
LEVEL_TABLE_BYTES = 256 << 10


class EngineResources:
    """Makes each kind of search when it is first needed, and again if it has lost its table.

    Proofs have the main table. Depth-limited values go in side tables, so that they never displace one.
    """

    def __init__(self, table_bytes: int, book: bool | Book, threads: int) -> None:
        self.table = Table(table_bytes)
        self._side_table = Table(min(table_bytes, SIDE_TABLE_BYTES))
        self._book, self._threads = book, threads
        self._solver: Solver | None = None
        self._minimax_searcher: MinimaxSearcher | None = None
        self._play_searchers: dict[bool, PlaySearcher] = {}  # by whether it plays at a limited level

    def solver(self, game: Game) -> Solver:
        if not (self._solver and _serves(self._solver, game)):
            self._solver = make_solver(game, self.table, self._book, self._threads)
        return self._solver

    def minimax_searcher(self, game: Game, weights: tuple[int, ...]) -> MinimaxSearcher:
        if not (
            self._minimax_searcher
            and _serves(self._minimax_searcher, game)
            and self._minimax_searcher.weights == weights
        ):
            self._minimax_searcher = MinimaxSearcher(game, self._table_for_values(), weights)
        return self._minimax_searcher

    def play_searcher(self, board: Board, handicap: Handicap | None, control: SearchControl) -> PlaySearcher:
        """The searches behind `play`, set to this position."""
        limited = handicap is not None
        searcher = self._play_searchers.get(limited)
        if searcher is None or searcher.rules.game != board.game:
            size = (self.table if is_gomoku(board.game) else self._side_table).size
            table = Table(LEVEL_TABLE_BYTES if limited else size)
            solvers = Solvers(board.game, self.solver, self._book)
            searcher = self._play_searchers[limited] = make_searcher(
                board.game, table, control, solvers, NETWORK, self._threads
            )
        elif limited:
            searcher.table.clear()  # A level's move depends on the seed, and not on earlier calls.
        searcher.set_root(board, handicap is None or handicap.sees_threats)
        return searcher

    def clear(self) -> None:
        self._play_searchers.clear()
        self.table.clear()
        self._side_table.clear()

    def _table_for_values(self) -> Table:
        # Bringing a table into memory takes longer than a short search, so only one that the caller has
        # made large is worth borrowing.
        borrow = self._solver is None and self.table.size > 4 * SIDE_TABLE_BYTES
        return self.table if borrow else self._side_table


def _serves(search: Solver | MinimaxSearcher, game: Game) -> bool:
    return search.table.owner is search.token and search.rules.game == game
