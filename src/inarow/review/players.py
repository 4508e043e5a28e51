"""Each player's mistakes over the games of a review."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from inarow.records import Record
from inarow.render.text import STONES

if TYPE_CHECKING:
    from inarow.review import ReviewedMove


@dataclass(slots=True)
class _Totals:
    games: int = 0
    moves: int = 0
    inaccuracies: int = 0
    blunders: int = 0
    points_lost: float = 0.0


class Players:
    def __init__(self) -> None:
        self._totals: dict[str, _Totals] = {}

    def __bool__(self) -> bool:
        return bool(self._totals)

    def add(self, record: Record, rows: Sequence["ReviewedMove"]) -> None:
        """Counts a game. The moves of an opening that the players were given are not theirs."""
        for player, name in enumerate(names(record), 1):
            own = [row for row in rows[record.opening_plies :] if row.player == player]
            totals = self._totals.setdefault(name, _Totals())
            totals.games += 1
            totals.moves += len(own)
            totals.inaccuracies += sum(row.verdict == "inaccuracy" for row in own)
            totals.blunders += sum(row.verdict == "blunder" for row in own)
            totals.points_lost = round(totals.points_lost + sum(row.loss for row in own), 3)

    def records(self) -> list[dict[str, object]]:
        return [{"player": name, **asdict(totals)} for name, totals in self._totals.items()]

    def table(self) -> str:
        width = max(len("player"), *(len(printable(name)) for name in self._totals))
        lines = [f"{'player':<{width}}  games  moves  inaccuracies  blunders  points lost a game"]
        lines += [
            f"{printable(name):<{width}}  {each.games:>5}  {each.moves:>5}  {each.inaccuracies:>12}  "
            f"{each.blunders:>8}  {each.points_lost / each.games:>18.2f}"
            for name, each in self._totals.items()
        ]
        return "\n".join(lines)


def names(record: Record) -> tuple[str, str]:
    return record.players[0] or STONES[1], record.players[1] or STONES[2]


def heading(number: int, record: Record) -> str:
    first, second = map(printable, names(record))
    results = {"p1win": f"{first} won", "p2win": f"{second} won", "draw": "a draw", None: "no result"}
    sides = f"{first} (X) against {second} (O), " * any(record.players)
    return f"Game {number}: {sides}{record.game}, {results[record.result]}"


def printable(name: str) -> str:
    """A name from a file, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in name)
