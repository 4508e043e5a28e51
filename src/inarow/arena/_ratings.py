"""The rating scale of the levels, and a player's place on it."""

import math
from collections import Counter
from collections.abc import Callable, Mapping

from inarow.arena._results import MatchResult, Rating
from inarow.arena.referee import Z_95, MatchScore
from inarow.errors import OptionError
from inarow.game import Game

# Measured by benchmarks/levels.py, which must be run again when a level or an engine changes.
_SCALES = {
    "connect4": {"beginner": 1000, "casual": 1189, "club": 1387, "strong": 1583, "expert": 1747},
    "gomoku": {"beginner": 1000, "casual": 1202, "club": 1427, "strong": 1609, "expert": 1686},
}
_REACH = 4000  # No finite rating lies further than this from every level.


def level_ratings(game: Game | str = "connect4") -> dict[str, int]:
    """The measured Elo rating of each level that counts nodes, where `beginner` is 1000."""
    name = str(Game.parse(game))
    if name not in _SCALES:
        raise OptionError(
            f"the levels have ratings only at {' and '.join(_SCALES)}: at {name}, play a match against one"
        )
    return dict(_SCALES[name])


def rating_of(name: str, matches: dict[str, MatchResult], scale: Mapping[str, int]) -> Rating:
    scores = {
        scale[level]: MatchScore(match.won, match.drawn, match.lost) for level, match in matches.items()
    }
    elo, low, high = performance(scores)
    lines = ["level     rating   won  drawn  lost"]
    lines += [
        f"{level:<8}  {scale[level]:>6}  {match.won:>4}  {match.drawn:>5}  {match.lost:>4}"
        for level, match in matches.items()
    ]
    if math.isfinite(elo):
        lines.append(f"{name} is rated {elo:.0f}, 95% interval {low:.0f} to {high:.0f}")
    elif elo > 0:
        lines.append(f"{name} won every game, so it is rated over {low:.0f}")
    else:
        lines.append(f"{name} lost every game, so it is rated under {high:.0f}")
    forfeits = Counter(forfeit.player for match in matches.values() for forfeit in match.forfeits)
    lines += [f"{player} forfeited {count}" for player, count in forfeits.items()]
    return Rating(elo, (low, high), matches, "\n".join(lines))


def performance(scores: Mapping[int, MatchScore]) -> tuple[float, float, float]:
    """The likeliest rating and its 95% interval, from the results against opponents of these ratings.

    The interval holds the ratings that the score test accepts. Against one opponent, that is Wilson's.
    """
    points = sum(score.points for score in scores.values())
    games = sum(score.games for score in scores.values())

    def surprise(rating: float) -> float:
        """By how many standard deviations the points fall short of this rating's."""
        shares = [(score.games, 1 / (1 + 10 ** ((other - rating) / 400))) for other, score in scores.items()]
        expected = sum(count * share for count, share in shares)
        return (expected - points) / math.sqrt(sum(count * share * (1 - share) for count, share in shares))

    elo, low, high = (
        _where(surprise, deviations, min(scores) - _REACH, max(scores) + _REACH)
        for deviations in (0, -Z_95, Z_95)
    )
    if points == games:
        return math.inf, low, math.inf
    return (elo, low, high) if points else (-math.inf, -math.inf, high)


def _where(rising: Callable[[float], float], value: float, low: float, high: float) -> float:
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < value else (low, middle)
    return low
