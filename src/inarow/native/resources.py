"""A native engine's memory, and the searches that keep their findings in it."""

from inarow._core.book import Book
from inarow._core.evaluation import checked_weights
from inarow._core.limits import MAX_NODES, Limits
from inarow.game import Game
from inarow.native.core.kernels import is_gomoku
from inarow.native.minimax.deepening import MinimaxSearcher
from inarow.native.play.searcher import make_helpers, make_searcher
from inarow.native.root.root import Root
from inarow.native.solve.solvers import Solvers, bytes_for_nodes
from inarow.native.tt.table import Table

SIDE_TABLE_BYTES = 16 << 20
_QUICKLY_EMPTIED_BYTES = 1 << 20


class EngineResources:
    """Makes each kind of search when it is first needed, and again if it has lost its table.

    Proofs have the main table. Depth-limited values go in side tables, so that they never displace one.
    Only `search` borrows the main table, if that is large and no solver has it.
    Nothing here refers back to its owner, so the tables go as soon as the engine does.
    """

    def __init__(self, table_bytes: int, book: bool | Book, threads: int) -> None:
        self.table = Table(table_bytes)
        self.solvers = Solvers(self.table, book, threads)
        self._side_table = Table(min(table_bytes, SIDE_TABLE_BYTES))
        self._threads = threads
        self._minimax_searcher: MinimaxSearcher | None = None
        self._fresh_searcher: MinimaxSearcher | None = None
        self._roots: dict[bool, Root] = {}  # by whether it counts nodes

    def fresh_searcher(self, game: Game, symmetric: bool, limits: Limits) -> MinimaxSearcher:
        """For the user's evaluation. Even the same function may have learnt something since the last call."""
        if not (self._fresh_searcher and _serves(self._fresh_searcher, game)):
            table = Table(self._side_table.size)
            self._fresh_searcher = MinimaxSearcher(game, table, checked_weights(game, None))
        plies = game.cells if limits.depth is None else min(limits.depth, game.cells)
        # The table holds no leaves.
        self._fresh_searcher.start_afresh(symmetric, min(game.move_count ** max(plies - 1, 0), limits.nodes))
        return self._fresh_searcher

    def minimax_searcher(self, game: Game, weights: tuple[int, ...]) -> MinimaxSearcher:
        if not (
            self._minimax_searcher
            and _serves(self._minimax_searcher, game)
            and self._minimax_searcher.weights == weights
        ):
            self._minimax_searcher = MinimaxSearcher(game, self._table_for_values(), weights)
        return self._minimax_searcher

    def root(self, game: Game, nodes: int) -> Root:
        """Under a node limit it starts from an empty table, and has no helpers."""
        counts = nodes < MAX_NODES
        table = Table(
            bytes_for_nodes(nodes, self.table.size)
            if counts
            else (self.table if is_gomoku(game) else self._side_table).size
        )
        root = self._roots.get(counts)
        if (
            root is None
            or (root.searcher.rules.game, root.searcher.table.size) != (game, table.size)
            or (counts and table.size > _QUICKLY_EMPTIED_BYTES)
        ):
            searcher = make_searcher(game, table)
            root = self._roots[counts] = Root(
                searcher, make_helpers(searcher, 0 if counts else self._threads - 1)
            )
        return root

    def clear(self) -> None:
        self._roots.clear()
        self.solvers.clear()
        self._side_table.clear()

    def _table_for_values(self) -> Table:
        # Bringing a table into memory takes longer than a short search, so only one that the caller has
        # made large is worth borrowing.
        borrow = not self.solvers.has_main and self.table.size > 4 * SIDE_TABLE_BYTES
        return self.table if borrow else self._side_table


def _serves(search: MinimaxSearcher, game: Game) -> bool:
    return search.table.owner is search.token and search.rules.game == game
