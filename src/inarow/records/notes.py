"""The notes on a file's games, for people."""

from collections import defaultdict
from collections.abc import Iterable

from inarow.records._record import Record

_MOST_NAMED = 5


def note_lines(games: Iterable[tuple[int, Record]]) -> list[str]:
    """Each note once, after the numbers of the games that have it."""
    numbers = defaultdict(list)
    for number, record in games:
        for note in record.notes:
            numbers[note].append(number)
    return [f"{_named(games)}: {note}" for note, games in numbers.items()]


def _named(numbers: list[int]) -> str:
    listed, more = ", ".join(map(str, numbers[:_MOST_NAMED])), len(numbers) - _MOST_NAMED
    return f"game{'s' * (len(numbers) > 1)} {listed}" + f" and {more:,} more" * (more > 0)
