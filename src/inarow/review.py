"""Game review: where a game was won and lost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Literal

from inarow import _checks
from inarow._analysis.budget import Budget
from inarow._analysis.moves import proven_score
from inarow._backends import AnyEngine
from inarow._core.board import BaseBoard
from inarow.errors import OptionError, brief
from inarow.native import Board, Engine
from inarow.results import SearchResult

__all__ = ["ReviewedMove", "review"]

_GLANCE_SECONDS = 0.02
_ESTIMATE_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """One move of a game. Scores and estimates are for the player who made it."""

    ply: int
    """From 1."""
    player: int
    move: int
    verdict: Literal["best", "inaccuracy", "blunder"]
    """An inaccuracy keeps the outcome at a worse distance. A blunder leads to a worse outcome."""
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
    """The search value, where there is no exact score."""
    estimate_after: int | None


@dataclass(slots=True)
class _Position:
    """A position of the game, and what is known of it for the side to move."""

    board: BaseBoard
    score: int | None = None
    best: set[int] = field(default_factory=set)
    all_best: bool = False
    searches: list[SearchResult] = field(default_factory=list)
    """One for each depth, from 0."""

    def at(self, depth: int) -> SearchResult:
        return self.searches[min(depth, len(self.searches) - 1)]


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
    game = Board._of(board)
    seconds = _checks.seconds(time)
    _checks.callback("progress", progress)
    if not isinstance(engine, AnyEngine | None):
        raise OptionError(f"engine must be an Engine or None, not {brief(engine)}")
    positions = [_Position(game.copy())]
    for _ in game.moves:
        positions.insert(0, _Position(positions[0].board.copy()))
        positions[0].board.pop()

    def report() -> None:
        if progress:
            progress(sum(position.score is not None for position in positions), len(positions))

    if game.moves:
        _study(engine or Engine(), positions, Budget(seconds, report))
    return [_judge(*pair) for pair in pairwise(positions)]


def _study(engine: AnyEngine, positions: list[_Position], budget: Budget) -> None:
    # From the end of the game backwards: late positions are the easiest, and help to prove earlier ones.
    latest_first = positions[::-1]
    share = budget.seconds / 5 / len(positions)

    def prove(position: _Position, seconds: float) -> None:
        if position.score is None:
            solution = engine.solve(position.board, time=seconds)
            position.score = solution.score
            position.best = set() if solution.move is None else {solution.move}

    def rank(position: _Position, seconds: float) -> None:
        scores = engine.analyse(position.board, time=seconds)
        position.score, position.all_best = max(scores.values()), True
        position.best = {move for move, score in scores.items() if score == position.score}

    proofs = [partial(prove, position) for position in latest_first]
    Budget(min(share, _GLANCE_SECONDS) * len(positions) / 2, budget.left).take_turns(proofs)
    for index, position in reversed(list(enumerate(positions))):
        # A verdict needs the positions on both sides of its move.
        if any(near.score is None for near in positions[max(0, index - 1) : index + 2]):
            _search(engine, position, budget.left(min(share, _ESTIMATE_SECONDS)))
    budget.take_turns(proofs, [partial(rank, position) for position in latest_first[1:]])


def _search(engine: AnyEngine, position: _Position, seconds: float) -> None:
    position.searches = [engine.search(position.board, depth=0)]
    last = engine.search(position.board, time=seconds, step=1, progress=position.searches.append)
    if position.score is None and (score := proven_score(position.board, last.value)) is not None:
        position.score, position.best = score, set(last.line[:1])


def _judge(position: _Position, following: _Position) -> ReviewedMove:
    move = following.board.moves[-1]
    before, best = position.score, set(position.best)
    after = before if move in best else None if following.score is None else -following.score
    estimate_before = estimate_after = None
    if before is None or after is None:
        # Both searches must end on the same ply, or the extra stone on one horizon would decide the verdict.
        depth = max(1, min(len(position.searches) - 1, len(following.searches)))
        depth -= depth > 1 and (position.board.ply + depth) % 2
        search, reply = position.at(depth), following.at(depth - 1)
        estimate_after = -reply.value if after is None else None
        if before is None:
            estimate_before, best = search.value, set(search.line[:1])
            if (after or 0) > 0:
                best = {move}
            elif -reply.value >= search.value:
                best.add(move)
    elif after == before:
        best.add(move)
    return ReviewedMove(
        ply=following.board.ply,
        player=position.board.turn,
        move=move,
        verdict="best" if move in best else "blunder" if _sign(after) < _sign(before) else "inaccuracy",
        exact=before is not None and after is not None,
        before=before,
        after=after,
        best=tuple(sorted(best)),
        all_best=position.all_best,
        estimate_before=estimate_before,
        estimate_after=estimate_after,
    )


def _sign(score: int | None) -> int:
    """The outcome. A position that nobody could prove is taken to be open to both sides."""
    return 0 if not score else 1 if score > 0 else -1
