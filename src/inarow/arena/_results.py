"""What a match and a gauntlet return."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from inarow.arena.referee import GameRecord, MatchScore
from inarow.arena.report import summary_text
from inarow.arena.sprt import Sprt
from inarow.records import Record


@dataclass(frozen=True, slots=True)
class Forfeit:
    """A game that `player` lost by a fault, such as an illegal move or a crash, and the `reason`."""

    index: int
    """Of the game, in `records`."""
    player: str
    reason: str
    traceback: str | None


@dataclass(frozen=True, slots=True)
class MatchResult:
    """A match's results for the first-named player. `print` shows them, with the Elo difference."""

    won: int
    drawn: int
    lost: int
    elo: float
    """How much stronger it is: infinite after a clean sweep."""
    interval: tuple[float, float]
    """The 95% interval of `elo`."""
    accepted: float | None
    """The Elo difference that the SPRT accepted, if there was a test and it ended."""
    records: list[Record] = field(repr=False)
    forfeits: list[Forfeit] = field(repr=False)
    _text: str = field(repr=False, default="")

    @property
    def share(self) -> float:
        """The first-named player's share of the points, from 0 to 1. A draw is worth half."""
        return MatchScore(self.won, self.drawn, self.lost).share

    def __str__(self) -> str:
        return self._text


def result_of(games: Sequence[GameRecord], names: tuple[str, str], sprt: Sprt | None) -> MatchResult:
    score = MatchScore.of(games)
    elo, low, high = score.elo()
    forfeits = [
        Forfeit(index, names[1 - game.winner], game.forfeit, game.traceback)
        for index, game in enumerate(games)
        if game.forfeit and game.winner is not None
    ]
    return MatchResult(
        *(score.wins, score.draws, score.losses),
        elo,
        (low, high),
        sprt.accepted if sprt else None,
        [game.saved(names) for game in games],
        forfeits,
        summary_text(games, names, sprt),
    )


@dataclass(frozen=True, slots=True)
class Rating:
    """A player's `elo` on the scale of the levels, its 95% `interval`, and the `matches` behind it."""

    elo: float
    """On the scale of `level_ratings`: infinite if every game was won, or every game lost."""
    interval: tuple[float, float]
    """The 95% interval of `elo`, taking the levels' own ratings as exact."""
    matches: dict[str, MatchResult] = field(repr=False)
    """By level."""
    _text: str = field(repr=False, default="")

    def __str__(self) -> str:
        return self._text
