"""Grading moves against the exact scores."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from inarow import _checks
from inarow._backends import EngineSettings
from inarow._core.requests import any_seed
from inarow._core.words import counted
from inarow._io.progress import Report, reporting
from inarow.arena.players import checked_player, open_player
from inarow.arena.referee import Player
from inarow.batch.positions import Mask, Positions, Rows, Scores
from inarow.batch.runners import Runner
from inarow.errors import OptionError, PositionError
from inarow.game import Game
from inarow.learn._choices import NO_MOVE, moves_in, moves_of, with_history
from inarow.learn._report import Grade, Mistake, Rates
from inarow.learn._solving import AnyPositions, read, solved
from inarow.native.bulk import ILLEGAL, BestMoves, Question

_GRACE_SECONDS = 10.0  # Only the move is graded, so a program may be late with it.


def grade(
    game: Game | str,
    positions: AnyPositions,
    choices: ArrayLike | Player | str | int,
    *,
    worst: int = 5,
    time: float | None = None,
    move_time: float = 0.1,
    seed: int | None = 0,
    threads: int | None = None,
    progress: Report | bool = True,
    base: int = 1,
    hash_mb: float = 64,
) -> Grade:
    """How often the choices spoil the outcome, and how often they keep the exact score.

    `choices` are moves of shape (n,), a policy or logits of shape (n, moves), or a player as `arena.match`
    takes one, with its `move_time` and `seed`. A policy chooses the legal move that it puts first.
    An illegal move is a mistake even in a lost position. Positions not proven within `time` are left out.
    """
    game, worst = Game.parse(game), _checks.whole("worst", worst, 0, 1_000_000)
    runner = Runner(Question(game, seconds=_checks.seconds(time)), threads, hash_mb, True)
    settings, seed = EngineSettings(_checks.seconds(move_time, "move_time")), any_seed(seed)
    if math.isinf(settings.time):
        raise OptionError("move_time must be a limit")
    rows = read(game, positions, base)
    if not len(rows.cells):
        raise PositionError("there are no positions to grade")
    rows.require_moves()
    if callable(choices) or isinstance(choices, str) or _checks.as_int(choices) is not None:
        player = checked_player(choices, game)
        with (
            open_player(player, settings, seed=str(seed), grace=_GRACE_SECONDS, base=base) as playing,
            reporting("playing", progress) as report,
        ):
            moves = moves_of(playing, rows, report)
    else:
        moves = moves_in(choices, rows)
    result = _Marks(runner, rows, moves, progress).grade(worst)
    if result.unproven:
        message = f"left out {counted(result.unproven, 'position')}, not proven within {time:g} s"
        warnings.warn(message, stacklevel=2)
    return result


class _Marks:
    """Each position's score, and the score after its chosen move."""

    def __init__(self, runner: Runner, positions: Positions, moves: Rows, progress: Report | bool) -> None:
        self._runner, self._positions, self._moves = runner, positions, moves
        count = len(moves)
        self._legal: Mask = (moves != NO_MOVE) & positions.legal[np.arange(count), moves]
        children = positions.after(np.flatnonzero(self._legal), moves[self._legal])
        # Each child follows its parent, while the table still holds the parent's proof.
        order = np.argsort(np.concatenate([np.arange(count), np.flatnonzero(self._legal)]), kind="stable")
        cells = np.concatenate([positions.cells, children.cells])
        scores: Scores = np.empty(len(cells), np.int16)
        scores[order] = solved(runner, Positions.survey(positions.game, cells[order], packed=True), progress)[
            :, 0
        ]
        self._before, self._after = scores[:count], np.full(count, ILLEGAL, np.int16)
        self._after[self._legal] = -scores[count:]
        self._proven: Mask = (self._before != ILLEGAL) & (self._after != -ILLEGAL)
        self._lost_outcomes = np.where(self._legal, np.sign(self._before) - np.sign(self._after), 3)

    def grade(self, worst: int) -> Grade:
        plies, proven = self._positions.plies, self._proven
        if not proven.any():
            raise OptionError("no position was proven within the time limit, so nothing can be graded")
        by_ply = {int(ply): Rates(*self._rates(proven & (plies == ply))) for ply in np.unique(plies[proven])}
        return Grade(*self._rates(proven), by_ply, self._worst(worst), int((~proven).sum()))

    def _rates(self, rows: Mask) -> tuple[int, float, float, float]:
        return (
            int(rows.sum()),
            float(np.mean(self._lost_outcomes[rows] > 0)),
            float(np.mean(self._after[rows] == self._before[rows])),
            float(np.mean(~self._legal[rows])),
        )

    def _worst(self, count: int) -> list[Mistake]:
        rows = np.flatnonzero(self._proven & (self._lost_outcomes > 0))
        rows = rows[np.lexsort(((self._after - self._before)[rows], -self._lost_outcomes[rows]))][:count]
        game, seconds = self._positions.game, self._runner.question.seconds
        positions = Positions.survey(game, self._positions.cells[rows], packed=True)
        scores = solved(self._runner.asking(BestMoves(game, seconds=seconds)), positions, False)
        return [
            Mistake(
                int(row),
                with_history(self._positions.board(int(row))),
                None if self._moves[row] == NO_MOVE else int(self._moves[row]),
                int(self._after[row]) if self._legal[row] else None,
                np.flatnonzero(by_move == self._before[row]).tolist(),
                int(self._before[row]),
            )
            for row, by_move in zip(rows, scores, strict=True)
        ]
