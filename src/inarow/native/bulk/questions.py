"""What can be asked of many positions, beside their scores."""

from dataclasses import dataclass, field

from inarow._core.requests import Request
from inarow.native.bulk.best import BestMovesWorker, MattersWorker
from inarow.native.bulk.job import PlayWorker, Worker
from inarow.native.bulk.scorer import Question, Scorer
from inarow.native.core.control import SearchControl
from inarow.native.play.searcher import make_searcher
from inarow.native.root.root import Root
from inarow.native.solve.solvers import bytes_for_nodes
from inarow.native.tt.table import Table


@dataclass(frozen=True)
class BestMoves(Question):
    """The exact score of each best move, and 1 less for every other move."""

    per_move: bool = True

    def worker(self, scorer: Scorer, control: SearchControl, threads: int) -> Worker:
        return BestMovesWorker(control, scorer.solver, self.weak)


@dataclass(frozen=True)
class Matters(Question):
    """1 if some move has a lower exact score than another, and otherwise 0."""

    def worker(self, scorer: Scorer, control: SearchControl, threads: int) -> Worker:
        return MattersWorker(control, scorer.solver, self.weak)


@dataclass(frozen=True)
class PlayedMove(Question):
    """The move that `play` chooses under a node limit."""

    request: Request = field(kw_only=True)

    def worker(self, scorer: Scorer, control: SearchControl, threads: int) -> Worker:
        table = Table(bytes_for_nodes(self.request.handicap.nodes, scorer.table_bytes))
        return PlayWorker(control, Root(make_searcher(self.game, table)), self.request)
