"""Where rows get scored: on this machine's cores, or by an executor's workers."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from inarow import _checks
from inarow._core.book import Book, open_option
from inarow.batch._positions import Cells, Rows, Scores
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.bulk.job import Job, SearchWorker, SolveWorker, Worker
from inarow.native.core.control import Watch
from inarow.native.core.position import rules_of
from inarow.native.minimax.deepening import Searcher
from inarow.native.resources import SIDE_TABLE_BYTES
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.solver import Solver
from inarow.native.tt.table import Table

ILLEGAL = -1000

_REPORT_SECONDS = 0.1
_PIECES = 256  # A batch is cut into this many for an executor, or more if they would be too large.
_LARGEST_PIECE = 256
_PIECES_IN_FLIGHT = 1024


@dataclass(frozen=True)
class Question:
    """What to find for each position: one score, or with `per_move` one for each move."""

    game: Game
    per_move: bool = False
    weak: bool = False
    depth: int | None = None
    """For values of a depth-limited search, with these weights, in place of exact scores."""
    weights: tuple[int, ...] = ()

    def blank_scores(self, count: int) -> Scores:
        return np.full((count, self.game.move_count if self.per_move else 1), ILLEGAL, np.int16)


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
        self._executor = executor
        self._engine = _Engine(question.game, _checks.table_bytes(hash_mb), open_option(book))

    def run(self, cells: Cells, rows: Rows, scores: Scores, report: Report) -> None:
        """Scores `cells[rows]` into `scores[rows]`. If it raises, each score is right or still blank."""
        if self._executor is None:
            _run_threads(self._engine, self.question, self.threads, cells, rows, scores, report)
        else:
            self._run_pieces(self._executor, cells, rows, scores, report)

    def _run_pieces(
        self, executor: Executor, cells: Cells, rows: Rows, scores: Scores, report: Report
    ) -> None:
        size = min(len(rows) // _PIECES + 1, _LARGEST_PIECE)
        pieces = (rows[start : start + size] for start in range(0, len(rows), size))
        flying: dict[Future[Scores], Rows] = {}
        abandoned, done = _LocalEvent(), 0
        task = partial(_score_piece, self._engine, self.question, self.threads, abandoned)
        try:
            while done < len(rows):
                for piece in islice(pieces, _PIECES_IN_FLIGHT - len(flying)):
                    flying[executor.submit(task, cells[piece])] = piece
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


@dataclass(frozen=True)
class _Engine:
    """A table and its solver, made on first use and shared by all threads. Only its settings are pickled."""

    game: Game
    table_bytes: int
    book: bool | Book

    @cached_property
    def _solver(self) -> Solver:
        return make_solver(self.game, Table(self.table_bytes), self.book)

    def worker(self, question: Question, watch: Watch, threads: int) -> Worker:
        if question.depth is None:
            return SolveWorker(watch, self._solver, question.weak)
        table = Table(min(self.table_bytes // threads, SIDE_TABLE_BYTES))  # Searchers cannot share one.
        return SearchWorker(watch, Searcher(self.game, table, question.weights), question.depth)

    def __reduce__(self) -> tuple[Any, ...]:
        return _kept_engine, (self.game, self.table_bytes, self.book)


@lru_cache(maxsize=1)
def _kept_engine(game: Game, table_bytes: int, book: bool | Book) -> _Engine:
    """A worker process keeps one engine from piece to piece, until one with other settings arrives."""
    return _Engine(game, table_bytes, book)


class _LocalEvent(threading.Event):
    """An event that reaches an executor's threads. Another process gets a copy that is never set."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()


def _score_piece(
    engine: _Engine, question: Question, threads: int, abandoned: threading.Event, cells: Cells
) -> Scores:
    def check(_: int) -> None:
        if abandoned.is_set():
            raise InterruptedError("the caller has gone")

    scores = question.blank_scores(len(cells))
    _run_threads(engine, question, threads, cells, np.arange(len(cells)), scores, check)
    return scores


def _run_threads(
    engine: _Engine,
    question: Question,
    threads: int,
    cells: Cells,
    rows: Rows,
    scores: Scores,
    report: Report,
) -> None:
    job = Job(rules_of(question.game), cells, rows, scores, question.per_move, threads)
    workers = [engine.worker(question, job.watch, threads) for _ in range(min(threads, len(rows)))]
    # The caller's thread only waits, so it is free for Ctrl-C and for progress.
    with ThreadPoolExecutor(threads, "inarow") as pool:
        try:
            futures = [pool.submit(job.work, worker) for worker in workers]
            while wait(futures, _REPORT_SECONDS).not_done:
                report(job.done)
        finally:
            job.watch.stop()
    for future in futures:
        future.result()
