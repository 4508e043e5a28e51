"""One question, put to a solver for a limited time: here, or on an executor's worker."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import NamedTuple

from inarow._core.board import BaseBoard
from inarow._core.book import Book
from inarow._io.executors import Cancellation
from inarow._proofs.prover import Bounds, Moves, Prover, after, distinct_moves, with_prover

_GLANCE_SHARE = 0.1  # of a task's time, for a look at each move of a question that it splits

_kept = threading.local()


@dataclass(frozen=True)
class Task:
    root: BaseBoard
    moves: Moves
    guess: int
    seconds: float


class WorkerEngine(NamedTuple):
    """What each thread of a worker makes its own engine from."""

    kind: Callable[[float, int, bool | Book], object]
    hash_mb: float
    book: bool | Book


class Outcome(NamedTuple):
    answers: list[tuple[Moves, Bounds]]
    order: list[int]
    """Empty if the question is answered. Otherwise it splits into these moves."""
    nodes: int
    seconds: float


def attempt(prover: Prover, task: Task) -> Outcome:
    board, start, nodes = after(task.root, task.moves), perf_counter(), prover.read().nodes
    found = prover.ask(board, task.guess, task.seconds)
    answers, order = ([(task.moves, found)], []) if found else ([], prover.order(board))
    # Some moves fail at once, and this solver's table has those that it finished. Neither is worth a task.
    moves = distinct_moves(board, order)
    for move in moves:
        if found := prover.ask(
            after(board, [move]), -1 - task.guess, task.seconds * _GLANCE_SHARE / len(moves)
        ):
            answers.append(((*task.moves, move), found))
    return Outcome(answers, order, prover.read().nodes - nodes, perf_counter() - start)


def attempt_on_worker(wanted: WorkerEngine, task: Task, cancellation: Cancellation) -> Outcome:
    """Each of a worker's threads keeps an engine, so its table serves one task after another."""

    def run(prover: Prover) -> Outcome:
        prover.report = cancellation.check
        return attempt(prover, task)

    if getattr(_kept, "made_from", None) != wanted:
        _kept.engine, _kept.made_from = wanted.kind(wanted.hash_mb, 1, wanted.book), wanted
    return with_prover(_kept.engine, task.root, inf, run)
