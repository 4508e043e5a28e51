"""Where rows get scored: on this machine's cores, or by an executor's workers."""

import math
import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from functools import partial
from itertools import islice
from time import monotonic
from typing import Any

import numpy as np

from inarow import _checks
from inarow._core.book import open_option
from inarow.batch._positions import Cells, Rows, Scores
from inarow.errors import OptionError, brief
from inarow.native.bulk import Question, Scorer

SLOW_SECONDS = 10.0

_GLANCE_SECONDS = 0.1
_REPORT_SECONDS = 0.1
_PIECES = 256  # A batch is cut into this many for an executor, or more if they would be too large.
_LARGEST_PIECE = 256
_PIECES_IN_FLIGHT = 1024


Report = Callable[[int], object]
"""Called now and then on the caller's thread, with the number of rows finished."""


class Runner:
    """Answers one question about any number of rows, keeping its table from one call to the next."""

    def __init__(
        self, question: Question, threads: object, hash_mb: float, book: object, executor: object = None
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            hint = "; for Dask, pass client.get_executor()" * hasattr(executor, "get_executor")
            raise OptionError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}")
        if threads is None:
            threads = core_count() if executor is None else 1
        self.question = question
        self.threads = _checks.whole("threads", threads, 1, _checks.MAX_THREADS)
        self.on_slow: Callable[[int], object] = lambda row: None
        """Called once with each row that takes SLOW_SECONDS on this machine."""
        self._executor = executor
        self._scorer = Scorer(question.game, _checks.table_bytes(hash_mb), open_option(book))

    def run(self, cells: Cells, rows: Rows, scores: Scores, report: Report) -> None:
        """Scores `cells[rows]` into `scores[rows]`. If it raises, each score is right or still blank."""
        if self._executor is None:
            self._scorer.run(self.question, self.threads, cells, rows, scores, self._watching(report))
        else:
            self._run_pieces(self._executor, cells, rows, scores, report)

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
            due = {row: due.get(row, monotonic() + SLOW_SECONDS) for row in rows if row >= 0}
            for row in [row for row in due if due[row] <= monotonic()]:
                due[row] = math.inf
                self.on_slow(row)
            report(done)

        return watch

    def _run_pieces(
        self, executor: Executor, cells: Cells, rows: Rows, scores: Scores, report: Report
    ) -> None:
        size = min(len(rows) // _PIECES + 1, _LARGEST_PIECE)
        pieces = (rows[start : start + size] for start in range(0, len(rows), size))
        flying: dict[Future[Scores], Rows] = {}
        abandoned, done = _LocalEvent(), 0
        task = partial(_score_piece, self._scorer, self.question, self.threads, abandoned)
        try:
            while done < len(rows):
                for piece in islice(pieces, _PIECES_IN_FLIGHT - len(flying)):
                    flying[executor.submit(task, cells[piece], scores[piece])] = piece
                for future in wait(flying, _REPORT_SECONDS, FIRST_COMPLETED).done:
                    piece = flying.pop(future)
                    scores[piece] = future.result()
                    done += len(piece)
                report(done)
        finally:
            abandoned.set()
            for future in flying:
                future.cancel()


def core_count() -> int:
    """The cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _checks.MAX_THREADS)


class _LocalEvent(threading.Event):
    """An event that reaches an executor's threads. Another process gets a copy that is never set."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()


def _score_piece(
    scorer: Scorer, question: Question, threads: int, abandoned: threading.Event, cells: Cells, known: Scores
) -> Scores:
    def check(*_: object) -> None:
        if abandoned.is_set():
            raise InterruptedError("the caller has gone")

    scores = known.copy()
    scorer.run(question, threads, cells, np.arange(len(cells)), scores, check)
    return scores
