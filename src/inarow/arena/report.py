"""A match's games and result, for people and as JSON."""

import math
import re
from collections.abc import Sequence

from inarow._core.words import counted
from inarow.arena.referee import GameRecord, MatchScore
from inarow.arena.sprt import BOUND, Sprt


def game_line(number: int, record: GameRecord, names: tuple[str, str]) -> str:
    if record.winner is None:
        result = "a draw"
    elif record.forfeit:
        result = f"{names[1 - record.winner]} forfeits: it {record.forfeit}"
    else:
        result = f"{names[record.winner]} wins in {len(record.board.moves)} plies"
    return f"game {number}: {names[record.starter]} moves first; {result}"


class Forfeits:
    """Says why games were forfeited, without saying the same twice."""

    def __init__(self) -> None:
        self._told: set[tuple[object, ...]] = set()

    def news(self, number: int, record: GameRecord, names: tuple[str, str], *, headed: bool = True) -> str:
        """The game's line if `headed`, and its traceback. Nothing, unless it is a new kind of forfeit."""
        if record.forfeit is None or record.winner is None:
            return ""
        kind = names[1 - record.winner], re.sub(r"[0-9]+", "", record.forfeit), _places(record.traceback)
        if kind in self._told:
            return ""
        self._told.add(kind)
        return "\n".join(filter(None, [game_line(number, record, names) * headed, record.traceback]))


def _places(traceback: str | None) -> tuple[str, ...]:
    return tuple(re.findall(r"^ +File .*", traceback or "", re.MULTILINE))


def elo_record(elo: float, low: float, high: float) -> dict[str, object]:
    """JSON has no infinity, so an unbounded Elo is null."""
    figures = {"elo": elo, "elo_low": low, "elo_high": high}
    return {name: round(value, 1) if math.isfinite(value) else None for name, value in figures.items()}


def summary_record(
    records: Sequence[GameRecord], names: tuple[str, str], sprt: Sprt | None
) -> dict[str, object]:
    """Results are the first-named player's."""
    score = MatchScore.of(records)
    counts = {"games": score.games, "wins": score.wins, "draws": score.draws, "losses": score.losses}
    rating = {"share": score.share, **elo_record(*score.elo())}
    forfeits = dict(zip(("forfeits", "opponent_forfeits"), _forfeits(records), strict=True))
    test = {"sprt_llr": round(sprt.ratio, 3), "sprt_accepted": sprt.accepted} if sprt else {}
    return {"player": names[0], "opponent": names[1], **counts, **rating, **forfeits, **test}


def summary_text(records: Sequence[GameRecord], names: tuple[str, str], sprt: Sprt | None) -> str:
    score = MatchScore.of(records)
    elo, low, high = score.elo()
    lines = [
        f"{names[0]} against {names[1]}: {score} ({score.share:.1%} of the points)",
        f"Elo difference {elo:+.0f}, 95% interval {low:+.0f} to {high:+.0f}",
    ]
    lines += [f"{name} forfeited {n}" for name, n in zip(names, _forfeits(records), strict=True) if n]
    openings = len({record.opening().key for record in records})
    if 2 * openings < len(records):
        lines.append(
            f"With only {counted(openings, 'different opening')}, games may repeat "
            "and the interval may be too narrow: use longer or more openings"
        )
    if sprt:
        lines.append(_sprt_text(sprt))
    return "\n".join(lines)


def _sprt_text(sprt: Sprt) -> str:
    verdict = "undecided" if sprt.accepted is None else f"accepts {sprt.accepted:+g} Elo"
    return (
        f"SPRT of {sprt.elo0:+g} against {sprt.elo1:+g}: {verdict}, with a log-likelihood ratio of "
        f"{sprt.ratio:.2f} (bounds ±{BOUND:.2f}); pairs by half points {list(sprt.pairs)}"
    )


def _forfeits(records: Sequence[GameRecord]) -> list[int]:
    return [sum(bool(record.forfeit) and record.winner != side for record in records) for side in (0, 1)]
