"""Game review: where a game was won and lost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from inarow import _checks
from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard, as_board
from inarow._core.expected import proven_share, proven_value
from inarow.errors import OptionError, brief
from inarow.native import Board, Engine
from inarow.results import Candidate
from inarow.review._study import GamePosition, positions_of, study
from inarow.review.budget import Budget

__all__ = ["ReviewedMove", "review"]

_Verdict = Literal["best", "inaccuracy", "blunder"]

_INACCURACY = 0.05  # of a point
_BLUNDER = 0.2


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """One move of a game. Scores and estimates are for the player who made it."""

    ply: int
    """From 1."""
    player: int
    move: int
    verdict: _Verdict
    """An inaccuracy keeps the outcome at a worse distance. A blunder leads to a worse outcome.

    Short of proof, an inaccuracy has a `loss` of 0.05, and a blunder one of 0.2 or a proven defeat.
    """
    exact: bool
    """Whether both scores are proven. If not, the verdict is an estimate."""
    before: int | None
    """The exact score before the move: None if there was no time to prove it."""
    after: int | None
    best: tuple[int, ...]
    """The best moves. They are proven if `before` is."""
    all_best: bool
    """Whether every move outside `best` is proven to be worse."""
    estimate_before: int | None
    """`Candidate.value`, where there is no exact score."""
    estimate_after: int | None
    expected_before: float = 0.5
    """The share of the points to expect, as in `Candidate.expected`."""
    expected_after: float = 0.5
    bounds_before: tuple[int, int] | None = None
    """The least and the most that the score is proven to be, where there is no exact one."""
    bounds_after: tuple[int, int] | None = None

    @property
    def loss(self) -> float:
        """The expected points that the move gave up."""
        return round(self.expected_before - self.expected_after, 3)


def _set_state(row: ReviewedMove, state: list[Any]) -> None:
    """Unpickles a row. An older one ends at `estimate_after`."""
    if len(state) == 11:
        state = [*state, *(0.5 if score is None else proven_share(score, score) for score in state[5:7])]
    ReviewedMove.__init__(row, *state)


ReviewedMove.__setstate__ = _set_state  # type: ignore[attr-defined]  # Before Python 3.11.4, dataclass replaces a method.


def review(
    board: BaseBoard,
    *,
    time: float | None = 20.0,
    engine: AnyEngine | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[ReviewedMove]:
    """A verdict on each of the board's moves, within about `time` seconds for the whole game.

    With `time=None` every verdict is proven, however long that takes. Now and then `progress` gets the
    number of positions proven and the number in all.
    """
    game = as_board(Board, board)
    seconds = _checks.seconds(time)
    _checks.callback("progress", progress)
    if not isinstance(engine, AnyEngine | None):
        raise OptionError(f"engine must be an Engine or None, not {brief(engine)}")
    positions = positions_of(game)

    def report() -> None:
        if progress:
            progress(sum(position.score is not None for position in positions), len(positions))

    if game.moves:
        study(engine or Engine(), positions, Budget(seconds, report))
    return [_judge(position) for position in reversed(positions[1:])]


def _judge(position: GamePosition) -> ReviewedMove:
    move, lower, upper = position.played()
    before, after = position.score, lower if lower == upper else None
    ranked: list[Candidate | None] = [*position.ranked] or [None]
    expected_before, value_before = _worth(position.board, position.lower, position.upper, ranked[0])
    expected_after, value_after = _worth(position.board, lower, upper, ranked[-1])
    if value_after > value_before:
        expected_before, value_before = expected_after, value_after
    verdict = _verdict(position, round(expected_before - expected_after, 3))
    if before is not None or position.lower > 0 or (position.lower == 0 == value_before):
        best = set(position.reaching)
    else:
        best = {position.ranked[0].move}
    if before is None:
        best = best | {move} if verdict == "best" else best - {move} or position.reaching
    return ReviewedMove(
        ply=position.board.ply + 1,
        player=position.board.turn,
        move=move,
        verdict=verdict,
        exact=position.is_exact(),
        before=before,
        after=after,
        best=tuple(sorted(best)),
        all_best=position.all_best,
        estimate_before=value_before if before is None else None,
        estimate_after=value_after if after is None else None,
        expected_before=expected_before,
        expected_after=expected_after,
        bounds_before=(position.lower, position.upper) if before is None else None,
        bounds_after=(lower, upper) if after is None else None,
    )


def _worth(board: BaseBoard, lower: int, upper: int, candidate: Candidate | None) -> tuple[float, int]:
    """The expected share and the search value. The bounds may be newer than the search."""
    if (value := proven_value(board, lower, upper)) is not None:
        return proven_share(lower, upper), value
    assert candidate is not None
    if (lower == 0 and candidate.value < 0) or (upper == 0 and candidate.value > 0):
        return 0.5, 0
    return candidate.expected, candidate.value


def _verdict(position: GamePosition, loss: float) -> _Verdict:
    _, lower, upper = position.played()
    if loss >= _BLUNDER or upper < 0 <= position.upper:
        return "blunder"
    if loss >= _INACCURACY or upper < position.lower or lower <= 0 < position.lower:
        return "inaccuracy"
    return "best"
