"""Where rows get scored: on this machine's cores, or by an executor's workers."""

import copy
import math
import os
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np

from inarow import _checks
from inarow._core.book import open_option
from inarow._io.executors import Cancellation, check_executor
from inarow.batch._pieces import PieceQueue
from inarow.batch.positions import Cells, Positions, Rows, Scores
from inarow.native.bulk import Question, Scorer

SLOW_SECONDS = 10.0

_GLANCE_SECONDS = 0.1


Report = Callable[[int], object]
"""Called now and then on the caller's thread, with the number of rows finished."""


class Runner:
    """Answers one question about any number of rows, keeping its table from one call to the next."""

    def __init__(
        self,
        question: Question,
        threads: object,
        hash_mb: float,
        book: object,
        executor: Executor | None = None,
    ) -> None:
        check_executor(executor)
        self.question = question
        self.threads = 1 if threads is None and executor is not None else thread_count(threads)
        self.on_slow: Callable[[int], object] = lambda row: None
        """Called once with each row that takes SLOW_SECONDS on this machine."""
        self._pieces = None if executor is None else PieceQueue(executor)
        self._scorer = Scorer(question.game, _checks.table_bytes(hash_mb), open_option(book))

    def run(self, cells: Cells, rows: Rows, scores: Scores, report: Report) -> None:
        """Scores `cells[rows]` into `scores[rows]`. If it raises, each score is right or still blank."""
        if self._pieces is None:
            self._scorer.run(self.question, self.threads, cells, rows, scores, self._watching(report))
        else:
            self.announce(cells, rows, scores)
            self._pieces.finish(scores, report)

    def announce(self, cells: Cells, rows: Rows, scores: Scores) -> None:
        """Tells of a later `run`, which an executor's workers take up as they run out of earlier work."""
        if self._pieces is not None:
            self._pieces.add(
                partial(_score_piece, self._scorer, self.question, self.threads), cells, rows, scores
            )

    @property
    def has_executor(self) -> bool:
        return self._pieces is not None

    def score(self, positions: Positions, report: Report) -> Scores:
        """The scores of all rows. `report` counts only the distinct ones."""
        scores = self.question.blank_scores(len(positions.cells))
        self.run(positions.cells, positions.distinct, scores, report)
        report(len(positions.distinct))
        positions.copy_to_duplicates(scores)
        return scores

    def asking(self, question: Question) -> "Runner":
        """A runner for another question about the same game, which shares this one's table."""
        other = copy.copy(self)
        other.question = question
        return other

    def glance(self, cells: Cells) -> Scores:
        """The scores that come quickly, here and now."""
        question, scores = (
            replace(self.question, seconds=_GLANCE_SECONDS),
            self.question.blank_scores(len(cells)),
        )
        self._scorer.run(question, 1, cells, np.arange(len(cells)), scores, lambda *_: None)
        return scores

    def _watching(self, report: Report) -> Callable[[int, list[int]], None]:
        due: dict[int, float] = {}  # for the rows in hand

        def watch(done: int, rows: list[int]) -> None:
            nonlocal due
            due = {row: due.get(row, perf_counter() + SLOW_SECONDS) for row in rows if row >= 0}
            for row in [row for row in due if due[row] <= perf_counter()]:
                due[row] = math.inf
                self.on_slow(row)
            report(done)

        return watch


def thread_count(threads: object) -> int:
    """The option `threads`, for which None means all cores."""
    return core_count() if threads is None else _checks.whole("threads", threads, 1, _checks.MAX_THREADS)


def core_count() -> int:
    """The cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _checks.MAX_THREADS)


def _score_piece(
    scorer: Scorer, question: Question, threads: int, cells: Cells, known: Scores, cancellation: Cancellation
) -> Scores:
    scores = known.copy()
    scorer.run(question, threads, cells, np.arange(len(cells)), scores, lambda *_: cancellation.check())
    return scores
