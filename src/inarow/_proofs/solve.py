"""A solve that outlives its process: MTD at the root, with each step's question asked here or shared out.

On one machine the native solver takes a question whole, just as in a plain solve, and the journal gets the
costliest answers in its table. Workers have no table in common, so for them a question that outlasts its
time is split by moves, and the journal gets those answers. The reference solver works in that way too.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from os import PathLike
from pathlib import Path
from time import perf_counter

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow._core.limits import Interrupted
from inarow._io.executors import check_executor
from inarow._io.journal import Entry, Journal, ResumeError
from inarow._proofs import journal as entries
from inarow._proofs.complete import write_complete_evidence
from inarow._proofs.evidence import check_destination, good_move, write_evidence
from inarow._proofs.pool import Pool
from inarow._proofs.prover import Bounds, Prover, with_prover
from inarow._proofs.share import Estimator
from inarow._proofs.tasks import Task, WorkerEngine, attempt
from inarow._proofs.tree import Contradiction, Query, Tree
from inarow.errors import OptionError, OutdatedWarning, SearchStopped, brief
from inarow.results import Progress, Solution, Stats

# A kill loses up to one period: this long, or this share of the time so far.
PERIOD_SECONDS = 1.0
_PERIOD_SHARE = 0.01
_ENTRIES_A_PERIOD = 2048  # An entry is saved if it cost a period's nodes over this.
_SAVE_SHARE = 0.2  # The most of the time that reading a very large table may take.
_REPORT_SECONDS = 0.09
_EVIDENCE_SHARE = 0.1


def solve_long(
    engine: object,
    worker_engine: WorkerEngine,
    board: BaseBoard,
    weak: bool,
    time: float | None,
    progress: Callable[[Progress], object] | None,
    resume: object,
    executor: Executor | None,
    evidence: object,
    complete: bool,
) -> Solution:
    weak, seconds = _checks.flag("weak", weak), _checks.seconds(time)
    if _checks.flag("complete", complete) and (evidence is None or not weak):
        raise OptionError(
            "complete evidence is of a weak solve, and needs a file: give weak and evidence too"
        )
    _checks.callback("progress", progress)
    check_executor(executor)
    resume_path, evidence_path = _path("resume", resume), _path("evidence", evidence)
    if evidence_path:
        check_destination(evidence_path, resume_path)

    def run(prover: Prover) -> Solution:
        with ExitStack() as cleanup:
            journal = None
            if resume_path:
                journal = cleanup.enter_context(
                    Journal(resume_path, entries.job_of(resume_path, board, weak))
                )
            pool = None if executor is None else Pool(executor, worker_engine)
            return LongSolve(prover, board, weak, journal, pool, progress).run(evidence_path, complete)

    return with_prover(engine, board, seconds, run)


def _path(name: str, value: object) -> Path | None:
    if value is None:
        return None
    if not isinstance(value, str | PathLike) or (Path(value).exists() and not Path(value).is_file()):
        raise OptionError(f"{name} must be the name of a file, not {brief(value)}")
    return Path(value)


class LongSolve:
    def __init__(
        self,
        prover: Prover,
        board: BaseBoard,
        weak: bool,
        journal: Journal | None,
        pool: Pool | None,
        progress: Callable[[Progress], object] | None,
    ) -> None:
        self._prover, self._weak, self._journal = prover, weak, journal
        self._pool, self._progress = pool, progress
        self._tree = Tree(board)
        tables = [] if pool else prover.saved_tables()
        self._asks_whole, self._tables = bool(tables), tables if journal else []
        self._guess = 0
        self._estimator = Estimator()
        self._earlier_seconds = 0.0
        self._workers_nodes = 0
        self._saved = Stats()
        self._least_nodes = 0.0
        self._next_save = self._next_report = 0.0

    def run(self, evidence: Path | None, complete: bool) -> Solution:
        if self._journal:
            self._load(self._journal)
        self._next_save = perf_counter() + self._period()
        self._prover.report = self._tend
        try:
            score, _, move = self._prove()
            stats, seconds = self._read(), max(5 * PERIOD_SECONDS, _EVIDENCE_SHARE * self._clock())
            if evidence and complete:
                self._save()
                write_complete_evidence(evidence, self._prover, self._tree.board, score)
            elif evidence:
                write_evidence(evidence, self._prover, self._tree, self._weak, seconds)
            plies = None if self._weak else self._plies(score, seconds)
        except Interrupted:
            raise SearchStopped(*self._tree.bounds(self._weak), self._read()) from None
        except Contradiction:
            raise self._contradiction() from None
        finally:
            self._prover.report = lambda: None
            if self._pool:
                self._pool.assign([], self._task)
            self._save()
        return Solution(score, move, plies, stats)

    def _plies(self, score: int, seconds: float) -> int | None:
        """A draw at renju ends early if X runs out of legal moves, so it is played out, if time allows."""
        board, deadline = self._tree.board.copy(), perf_counter() + seconds
        if score or board.game.rule != "renju":
            return board.game.plies_left(board.ply, score)
        while not board.is_over:
            if (move := good_move(self._prover, self._tree, board, 0, deadline - perf_counter())) is None:
                return None
            board.push(move)
        return board.ply - self._tree.board.ply

    def _prove(self) -> Bounds:
        tree, prover = self._tree, self._prover
        if tree.board.is_over:
            return tree.bounds(self._weak)
        tree.learn((), prover.first_bounds(tree.board))
        while True:
            lower, upper, move = bounds = tree.bounds(self._weak)
            if lower == upper and move is not None:
                return bounds
            if lower < upper:
                self._guess = prover.next_guess(tree.board, lower, upper)
                self._settle(Query(tree.root, self._guess))
            elif lower == Tree(tree.board).bounds(self._weak).lower:  # Every move reaches the lowest score.
                return Bounds(lower, upper, prover.order(tree.board)[0])
            elif found := prover.ask(tree.board, lower - 1, inf):  # A book has scores, but no moves.
                self._record([entries.answer_entry((), found)])

    def _settle(self, question: Query) -> None:
        wanted = self._tree.wanted(question)
        while wanted:
            if self._pool:
                self._pool.assign(wanted, self._task)
                finished = self._pool.collect()
                self._workers_nodes += sum(outcome.nodes for _, outcome in finished)
            else:
                finished = [(wanted[0], attempt(self._prover, self._task(wanted[0])))]
            if finished:
                self._record([entry for each in finished for entry in entries.outcome_entries(*each)])
                wanted = self._tree.wanted(question)
            if wanted:
                self._prover.check()
                self._tend()

    def _task(self, question: Query) -> Task:
        return Task(
            self._tree.board, question.node.moves, question.guess, inf if self._asks_whole else self._period()
        )

    def _record(self, news: list[Entry]) -> None:
        for entry in news:
            entries.apply(entry, self._tree)
        if self._journal:
            entries.append(self._journal, news)

    def _load(self, journal: Journal) -> None:
        root, unused = self._tree.root, 0
        try:
            for entry in journal.entries():
                if entries.is_foreign(entry, journal):
                    raise Contradiction
                before = root.lower, root.upper
                entries.apply(entry, self._tree)
                unused += "table" in entry and not entries.restore(entry, self._tables)
                self._earlier_seconds += entry.get("seconds", 0)
                self._estimator.step_start -= entry.get("seconds", 0)
                if before != (root.lower, root.upper):
                    self._estimator.step_start = unused = 0
        except (Contradiction, LookupError, TypeError, ValueError):
            raise journal.damaged() from None
        lower, upper, _ = self._tree.bounds(self._weak)
        if unused and lower < upper:
            reader = "workers" if self._pool else "this build of the solver"
            message = f"{journal.path} has table entries that {reader} cannot use, so some work is done again"
            warnings.warn(message, OutdatedWarning, stacklevel=2)

    def _contradiction(self) -> Exception:
        if self._journal:
            return ResumeError(f"{self._journal.path} contradicts the solver: delete it to start afresh")
        return OptionError("two answers contradict each other: the book or a worker is at fault")

    def _tend(self) -> None:
        """Saves and reports, when they are due."""
        start = perf_counter()
        if start >= self._next_save:
            self._save()
            self._next_save = start + max(self._period(), (perf_counter() - start) / _SAVE_SHARE)
        if self._progress and start >= self._next_report:
            self._next_report = start + _REPORT_SECONDS
            lower, upper, _ = self._tree.bounds(self._weak)
            path = Query(self._tree.root, self._guess).path() + self._prover.path()
            self._progress(self._estimator.report(Progress(lower, upper, self._read()), self._guess, path))

    def _save(self) -> None:
        if not self._journal:
            return
        work, saved = self._read(), self._saved
        news = [entries.work_entry(work.nodes - saved.nodes, work.seconds - saved.seconds)]
        for table in self._tables:
            # It never falls, since a lower limit would bring in a flood of old entries.
            least = work.nodes_per_second * self._period() / _ENTRIES_A_PERIOD
            self._least_nodes = max(self._least_nodes, least)
            news += entries.table_entries(table, self._least_nodes) if work.nodes > 1 else []
        entries.append(self._journal, news)
        self._saved = work

    def _read(self) -> Stats:
        stats = self._prover.read()
        return replace(stats, nodes=stats.nodes + self._workers_nodes)

    def _clock(self) -> float:
        return self._earlier_seconds + self._prover.read().seconds

    def _period(self) -> float:
        return max(PERIOD_SECONDS, _PERIOD_SHARE * self._clock())
