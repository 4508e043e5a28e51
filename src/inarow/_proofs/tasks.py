"""One question, put to a solver for a limited time: here, or on an executor's worker."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

from inarow._core.board import BaseBoard
from inarow._io.executors import Cancellation
from inarow._proofs.prover import Bounds, Moves, Prover, ProvingEngine, after, distinct_moves

_GLANCE_SHARE = 0.1  # of a task's time, for a look at each move of a question that it splits

_kept = threading.local()


@dataclass(frozen=True)
class Task:
    root: BaseBoard
    moves: Moves
    guess: int
    seconds: float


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


def attempt_on_worker(
    make_engine: Callable[..., ProvingEngine],
    hash_mb: float,
    book: Any,
    task: Task,
    cancellation: Cancellation,
) -> Outcome:
    """Each of a worker's threads keeps an engine, so its table serves one task after another."""

    def run(prover: Prover) -> Outcome:
        prover.report = cancellation.check
        return attempt(prover, task)

    if getattr(_kept, "settings", None) != (make_engine, hash_mb, book):
        _kept.engine, _kept.settings = make_engine(hash_mb, 1, book), (make_engine, hash_mb, book)
    engine: ProvingEngine = _kept.engine
    return engine._with_prover(task.root, inf, run)
