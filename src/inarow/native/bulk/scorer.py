"""Scoring rows of cells on several threads."""

import math
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow._core.arrays import ILLEGAL
from inarow._core.book import Book
from inarow._io.threads import thread_pool
from inarow.game import Game
from inarow.native.bulk.job import Job, LimitedSolveWorker, SearchWorker, SolveWorker, Worker
from inarow.native.core.control import SearchControl
from inarow.native.core.position import rules_of
from inarow.native.minimax.deepening import MinimaxSearcher
from inarow.native.resources import SIDE_TABLE_BYTES
from inarow.native.solve.kernels import make_solver, new_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Question:
    """What to find for each position: one score, or with `per_move` one for each move."""

    game: Game
    per_move: bool = False
    weak: bool = False
    depth: int | None = None
    """For values of a depth-limited search, with these weights, in place of exact scores."""
    weights: tuple[int, ...] = ()
    seconds: float = math.inf
    """The limit for each position."""
    nodes: int | None = None
    """Another, for exact scores."""

    @property
    def limits(self) -> str:
        """The limits in words, or "" if there are none."""
        limits = [f"{self.seconds:g} s"] * (self.seconds < math.inf)
        return " and ".join(limits if self.nodes is None else [*limits, f"{self.nodes:,} nodes"])

    def blank_scores(self, count: int) -> NDArray[np.int16]:
        return np.full((count, self.game.move_count if self.per_move else 1), ILLEGAL, np.int16)

    def worker(self, scorer: "Scorer", control: SearchControl, threads: int) -> Worker:
        """What one of so many threads answers with."""
        if self.nodes is not None:
            fresh_solver = partial(new_solver, self.game, scorer.table_bytes, scorer.book)
            return LimitedSolveWorker(control, fresh_solver, self.weak, self.nodes)
        if self.depth is None:
            return SolveWorker(control, scorer.solver, self.weak)
        table = Table(min(scorer.table_bytes // threads, SIDE_TABLE_BYTES))  # Searchers cannot share one.
        return SearchWorker(control, MinimaxSearcher(self.game, table, self.weights), self.depth)


@dataclass(frozen=True)
class Scorer:
    """A table and its solver, made on first use and shared by all threads. Only its settings are pickled."""

    game: Game
    table_bytes: int
    book: bool | Book

    def run(
        self,
        question: Question,
        threads: int,
        cells: NDArray[np.uint8],
        rows: NDArray[np.int64],
        scores: NDArray[np.int16],
        report: Callable[[int, list[int]], object],
    ) -> None:
        """Scores `cells[rows]` into `scores[rows]`.

        Now and then `report` gets the number of rows finished, and the rows in hand.
        """
        job = Job(rules_of(question.game), cells, rows, scores, question.per_move, threads, question.seconds)
        workers = [question.worker(self, job.control, threads) for _ in range(min(threads, len(rows)))]
        # The caller's thread only waits, so it is free for Ctrl-C and for progress.
        with thread_pool(threads) as pool:
            try:
                futures = [pool.submit(job.work, worker) for worker in workers]
                while wait(futures, _REPORT_SECONDS).not_done:
                    report(job.done, [worker.row for worker in workers])
            finally:
                job.control.stop()
        for future in futures:
            future.result()

    @cached_property
    def solver(self) -> Solver:
        return make_solver(self.game, Table(self.table_bytes), self.book)

    def __reduce__(self) -> tuple[Any, ...]:
        return _kept_scorer, (self.game, self.table_bytes, self.book)


@lru_cache(maxsize=1)
def _kept_scorer(game: Game, table_bytes: int, book: bool | Book) -> Scorer:
    """A worker process keeps one scorer from piece to piece, until one with other settings arrives."""
    return Scorer(game, table_bytes, book)
