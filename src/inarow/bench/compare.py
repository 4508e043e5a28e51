"""Sets a search benchmark beside an earlier run, which `--format json` saved.

The file holds JSON objects one after another, or in an array, in any layout and any Unicode encoding,
and at most MAX_BYTES.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from inarow._io.nesting import nests_deeper
from inarow.bench.search import SearchRow
from inarow.bench.searchers import IDEAS
from inarow.bench.tables import aligned
from inarow.errors import OptionError, brief

MAX_BYTES = 4 << 20

_OURS = (*IDEAS, "native", "reference")
_NOISE_SECONDS = 0.0005  # A search that is slower by less than this has not been shown to be slower.
_GAP = re.compile(r"[\s\ufeff\x1a]*")
_NAMES: dict[str, Any] = {"game": str, "moves": str, "depth": int, "search": str}
_FIGURES: dict[str, Any] = {"value": int, "nodes": int, "seconds": int | float}

Key = tuple[str, str, int, str]


class Baseline(NamedTuple):
    value: int
    nodes: int
    seconds: float


def load(path: str) -> dict[Key, Baseline]:
    """The finished searches in the file."""
    with Path(path).open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
        if nests_deeper(text := data.decode(json.detect_encoding(data))):
            raise ValueError("it is nested too deeply")
        records = _records(text)
        found = {key: figures for key, figures in map(_entry, records) if figures}
        if not found:
            raise ValueError("it holds no results")
    except ValueError as error:
        raise OptionError(f"{path} is not this benchmark's --format json output: {error}") from None
    return found


def _records(text: str) -> Iterator[object]:
    decoder, end = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        value, end = decoder.raw_decode(text, gap.end())
        yield from value if isinstance(value, list) else [value]


def _entry(record: object) -> tuple[Key, Baseline | None]:
    if not isinstance(record, dict):
        raise ValueError(f"{brief(record)} is not an object")
    finished = record.get("nodes", True) is not None
    for name, kind in (_NAMES | _FIGURES if finished else _NAMES).items():
        value = record.get(name)
        if not isinstance(value, kind) or isinstance(value, bool):
            raise ValueError(f"a row's {name} is {brief(value) if name in record else 'missing'}")
        if name in ("nodes", "seconds") and not 1e-12 < value < 1e18:
            raise ValueError(f"a row's {name} is {brief(value)}")
    key = record["game"], record["moves"], record["depth"], record["search"]
    return key, Baseline(*(record[name] for name in _FIGURES)) if finished else None


def compare(rows: Sequence[SearchRow], old: Mapping[Key, Baseline], tolerance: float) -> tuple[str, int]:
    """A table of the changes in our own searches, and how many of them are regressions.

    Node counts repeat exactly, so any rise counts. A time may rise by the share `tolerance`.
    """
    lines = []
    for row in rows:
        before = old.get((row.game, row.moves, row.depth, row.search))
        if before and row.search in _OURS:
            lines.append([row.game, str(row.depth), row.search, *_changes(row, before, tolerance)])
    if not lines:
        raise OptionError("nothing to compare: the earlier run has none of these games, depths and searches")
    regressions = sum(bool(line[-1]) for line in lines)
    table = aligned([["game", "depth", "search", "nodes", "time", "regression"], *lines], left={0, 2, 5})
    return f"{table}\n\n{regressions} of {len(lines)} searches regressed", regressions


def _changes(row: SearchRow, before: Baseline, tolerance: float) -> list[str]:
    if row.nodes is None or row.seconds is None:
        return ["-", "-", "out of time"]
    faults = {
        f"value {row.value}, was {before.value}": row.value != before.value,
        "more nodes": row.nodes > before.nodes,
        "slower": row.seconds > before.seconds + max(before.seconds * tolerance, _NOISE_SECONDS),
    }
    return [
        f"{row.nodes / before.nodes - 1:+.1%}",
        f"{row.seconds / before.seconds - 1:+.0%}",
        ", ".join(fault for fault, found in faults.items() if found),
    ]
