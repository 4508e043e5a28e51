"""Game review: where a game was won and lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from inarow import _checks
from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard, as_board
from inarow._core.expected import proven_share
from inarow.errors import OptionError, brief
from inarow.native import Board, Engine
from inarow.review._position import GamePosition, positions_of
from inarow.review._study import study
from inarow.review.budget import Budget

__all__ = ["ReviewedMove", "losing_move", "review"]

_Verdict = Literal["best", "inaccuracy", "blunder"]

_INACCURACY = 0.05  # of a point
_BLUNDER = 0.2
_LOST = 0.1  # A player who can expect no more than this has as good as lost,
_LEVEL = 0.4  # and one who can expect this is still in the game.


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """One move of a game. Scores and estimates are for the player who made it."""

    ply: int
    """From 1."""
    player: int
    move: int
    verdict: _Verdict
    """An inaccuracy keeps the outcome at a worse distance. A blunder leads to a worse outcome.

    Short of proof, an inaccuracy has a `loss` of 0.05 or more, or trades a proven win for an unproven one.
    A blunder then has a `loss` of 0.2 or more, or is proven to lose.
    A move in a game that is already as good as lost is no blunder.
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
    line: tuple[int, ...] = field(default=(), compare=False)
    """After a mistake, the better play, from one of the `best` moves on."""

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


def losing_move(rows: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """The loser's worst mistake since it last stood level or better.

    None if nobody is lost at the end, or if the loser was lost throughout.
    """
    if not rows or _LOST < rows[-1].expected_after < 1 - _LOST:
        return None
    loser = rows[-1].player if rows[-1].expected_after <= _LOST else 3 - rows[-1].player
    own = [row for row in rows if row.player == loser]
    start = max((index for index, row in enumerate(own) if row.expected_before >= _LEVEL), default=0)
    mistakes = [row for row in own[start:] if row.loss >= _INACCURACY and row.expected_before > _LOST]
    return max(mistakes, key=lambda row: row.loss, default=None)


def _judge(position: GamePosition) -> ReviewedMove:
    move, following, rival = position.move, position.following, position.rival
    assert move is not None
    assert following is not None
    before, after = position.score, None if following.score is None else -following.score
    worth, played = position.worth, position.played_worth()
    verdict, best = _verdict(position), set[int]()
    if before is not None or position.lower > 0 or (position.lower == 0 == worth.value):
        best = set(position.reaching)
    elif rival is not None and rival.value >= played.value and position.upper >= 0:
        best = {rival.move}
    if before is None:
        best = best | {move} if verdict == "best" else best - {move} or {rival.move if rival else move}
    line = rival.line if rival and rival.move in best else [min(best)]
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
        estimate_before=worth.value if before is None else None,
        estimate_after=played.value if after is None else None,
        expected_before=worth.expected,
        expected_after=played.expected,
        bounds_before=(position.lower, position.upper) if before is None else None,
        bounds_after=position.played() if after is None else None,
        line=() if verdict == "best" else tuple(line),
    )


def _verdict(position: GamePosition) -> _Verdict:
    (lower, upper), expected = position.played(), position.worth.expected
    loss = round(expected - position.played_worth().expected, 3)
    if loss >= _BLUNDER or (upper < 0 and expected > _LOST):
        return "blunder"
    is_worse = bool(position.reaching) and (upper < position.lower or lower <= 0 < position.lower)
    return "inaccuracy" if loss >= _INACCURACY or is_worse else "best"
