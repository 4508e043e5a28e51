"""What can be asked of many positions, beside their scores."""

from dataclasses import dataclass, field

from inarow._core.requests import Handicap
from inarow.native.bulk.best import BestMovesWorker, MattersWorker
from inarow.native.bulk.choice import PlayWorker
from inarow.native.bulk.job import Worker
from inarow.native.bulk.scorer import Question, Scorer
from inarow.native.core.control import SearchControl
from inarow.native.play.general.network import NETWORK
from inarow.native.play.searcher import in_own_unit, make_searcher
from inarow.native.play.solvers import Solvers
from inarow.native.resources import LEVEL_TABLE_BYTES, SIDE_TABLE_BYTES
from inarow.native.tt.table import Table

_BYTES_A_NODE = 16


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
class Choice(Question):
    """The move that `play` chooses under a handicap. Chance goes by the seed, the row and the position."""

    handicap: Handicap = field(kw_only=True)
    seed: int = field(kw_only=True)

    def worker(self, scorer: Scorer, control: SearchControl, threads: int) -> Worker:
        table = Table(min(max(_BYTES_A_NODE * self.handicap.nodes, LEVEL_TABLE_BYTES), SIDE_TABLE_BYTES))
        solvers = Solvers(self.game, lambda _: scorer.solver, False)  # A handicapped search never asks them.
        searcher = make_searcher(self.game, table, SearchControl(), solvers, NETWORK)
        return PlayWorker(control, searcher, in_own_unit(self.handicap, self.game), self.seed)
