"""Scores or moves for many positions in one call, on all cores or on a cluster.

`positions` is an array of shape (n, height, width) or (n, cells), or an iterable of move strings, diagrams,
boards or grids, a `Boards`, or the observations of PettingZoo or pgx. Duplicates, mirror images and
rotations are scored once. The options are shared:

- `threads`: all cores by default. With an executor, the threads that each of its tasks uses: 1 by default.
- `executor`: any `concurrent.futures.Executor`. Each worker process keeps one engine.
- `errors`: "raise" names the first bad position before any work starts. "mask" returns a masked array.
- `time`: a limit for each position. The result is a masked array, and a warning names what is unproven.
- `nodes`: another such limit, which gives the same result whatever the machine and the threads.
- `progress`: called now and then with the number of distinct positions finished, and their total.
- `base`, `hash_mb` and `book`: as for `Board` and `Engine`.
"""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow._core.book import BookOption
from inarow._core.evaluation import checked_weights
from inarow._core.limits import MAX_DEPTH, node_limit
from inarow._core.requests import any_seed
from inarow.batch._appraisal import Appraisal, appraise
from inarow.batch._boards import Boards
from inarow.batch._play import Style, choose_moves
from inarow.batch._playouts import MAX_PLAYOUTS, count_results
from inarow.batch.positions import Positions, read_positions
from inarow.batch.runners import Runner, thread_count
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.bulk import ILLEGAL, Question

__all__ = ["ILLEGAL", "Appraisal", "Boards", "analyse", "evaluate", "play", "playouts", "search", "solve"]

_Positions = ArrayLike | Iterable[str | BaseBoard | ArrayLike]
_Errors = Literal["raise", "mask"]
_Progress = Callable[[int, int], object] | None


def solve(
    game: Game | str,
    positions: _Positions,
    *,
    weak: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    errors: _Errors = "raise",
    progress: _Progress = None,
    base: int = 1,
    hash_mb: float = 64,
    book: BookOption = True,
) -> NDArray[np.int16]:
    """Each position's exact score for the side to move, as int16 in shape (n,).

    With `weak`, a score is only 1, 0 or -1. `help(inarow.batch)` describes the positions and the other
    options.
    """
    runner = Runner(_exact(game, False, weak, time, nodes), threads, hash_mb, book, executor)
    return _score(runner, positions, errors, progress, base, time)


def analyse(
    game: Game | str,
    positions: _Positions,
    *,
    weak: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    errors: _Errors = "raise",
    progress: _Progress = None,
    base: int = 1,
    hash_mb: float = 64,
    book: BookOption = True,
) -> NDArray[np.int16]:
    """The mover's exact score after each move, as an array of shape (n, moves): `ILLEGAL` for the others."""
    question = _exact(game, True, weak, time, nodes)
    return _score(Runner(question, threads, hash_mb, book, executor), positions, errors, progress, base, time)


def search(
    game: Game | str,
    positions: _Positions,
    *,
    depth: int,
    per_move: bool = False,
    weights: Iterable[int] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    errors: _Errors = "raise",
    progress: _Progress = None,
    base: int = 1,
    hash_mb: float = 64,
) -> NDArray[np.int16]:
    """Each position's value from `Engine.search` at this depth, as an array of shape (n,).

    With `per_move`, the mover's value after each move, the first of the `depth` plies, in shape (n, moves).
    A value can equal `ILLEGAL`, so that array is a masked one, in which illegal moves are masked.
    """
    game, per_move = Game.parse(game), _checks.flag("per_move", per_move)
    depth = _checks.whole("depth", depth, int(per_move), MAX_DEPTH)
    question = Question(game, per_move, depth=depth, weights=checked_weights(game, weights))
    return _score(Runner(question, threads, hash_mb, False, executor), positions, errors, progress, base)


def play(
    game: Game | str,
    positions: _Positions,
    *,
    level: int | str | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    temperature: float = 0.0,
    threads: int | None = None,
    errors: _Errors = "raise",
    progress: _Progress = None,
    base: int = 1,
    hash_mb: float = 64,
    book: BookOption = True,
) -> NDArray[np.int16]:
    """A move for each position, as an array of shape (n,). A seed repeats them, whatever the threads.

    `level` is as for `Engine.play`, and `nodes` limits each search. With neither, the move is any of the best
    where the position looks solvable. With a `temperature`, a move's odds are exp(its exact score / that).
    Each row draws its own chances, so copies of one position may get different moves.
    """
    game, style = Game.parse(game), Style.checked(level, nodes, seed, temperature)
    runner = Runner(Question(game), threads, hash_mb, book)
    read = _read(runner, positions, errors, progress, base)
    if errors == "raise":
        read.require_moves()
    count, report = len(read.cells), progress or (lambda done, total: None)
    moves = choose_moves(read, style, runner, lambda done: report(done, count))
    report(count, count)
    return np.ma.MaskedArray(moves, moves == ILLEGAL, fill_value=ILLEGAL) if errors == "mask" else moves


def playouts(
    game: Game | str,
    positions: _Positions,
    count: int,
    *,
    seed: int | None = None,
    threads: int | None = None,
    base: int = 1,
) -> NDArray[np.int64]:
    """The wins, draws and losses of the side to move in `count` uniformly random games, in shape (n, 3).

    A seed repeats them, whatever the threads. Copies of one position get games of their own.
    """
    count, seed = _checks.whole("count", count, 0, MAX_PLAYOUTS), any_seed(seed) % 2**64
    base, threads = _checks.whole("base", base, 0, 1), thread_count(threads)
    read = read_positions(Game.parse(game), positions, base=base, mask=False, threads=threads)
    return count_results(read, count, seed, threads)


def evaluate(
    game: Game | str, positions: _Positions, *, threads: int | None = None, base: int = 1
) -> Appraisal:
    """The engine's own policy and value with no search, shaped as those of `learn.targets`.

    The policy takes a win in one, and otherwise avoids the moves that allow one. The value is twice the share
    of the points to expect, less 1, on the scale of `Engine.rank`.
    """
    base, threads = _checks.whole("base", base, 0, 1), thread_count(threads)
    return appraise(
        read_positions(Game.parse(game), positions, base=base, mask=False, threads=threads), threads
    )


def _exact(game: Game | str, per_move: bool, weak: bool, time: float | None, nodes: int | None) -> Question:
    seconds, limit = _checks.seconds(time), None if nodes is None else node_limit(nodes)
    return Question(Game.parse(game), per_move, _checks.flag("weak", weak), seconds=seconds, nodes=limit)


def _read(runner: Runner, given: _Positions, errors: _Errors, progress: _Progress, base: int) -> Positions:
    if not isinstance(errors, str) or errors not in ("raise", "mask"):
        raise OptionError(f"errors must be 'raise' or 'mask', not {brief(errors)}")
    _checks.callback("progress", progress)
    base = _checks.whole("base", base, 0, 1)
    return read_positions(
        runner.question.game, given, base=base, mask=errors == "mask", threads=runner.threads
    )


def _score(
    runner: Runner,
    given: _Positions,
    errors: _Errors,
    progress: _Progress,
    base: int,
    time: float | None = None,
) -> NDArray[np.int16]:
    question, positions = runner.question, _read(runner, given, errors, progress, base)

    def report(done: int) -> None:
        if progress is not None:
            progress(done, len(positions.distinct))

    limited = time is not None or question.nodes is not None
    scores = runner.score(positions, report)
    if question.per_move and question.depth is not None:
        scores = np.ma.MaskedArray(scores, ~positions.legal, fill_value=ILLEGAL)
    elif errors == "mask" or limited:
        missing = positions.unproven(scores, question.per_move) & limited
        if len(rows := np.flatnonzero(missing.any(axis=1))):
            message = f"positions{brief(rows.tolist(), 80)} were not proven within {question.limits}"
            warnings.warn(f"{message}, and are masked: {len(rows):,} in all", stacklevel=3)
        mask = positions.bad[:, None] | missing
        scores = np.ma.MaskedArray(scores, mask, fill_value=ILLEGAL)
    return scores if question.per_move else scores[:, 0]
