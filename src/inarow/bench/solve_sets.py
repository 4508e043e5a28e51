"""The positions that `inarow bench solve` times: seeded sets, the empty board, or a file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from inarow._datasets.reader import BadRow, Position, Reader
from inarow._datasets.rows import Hints
from inarow.arena.openings import quiet_positions
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves

MAX_POSITIONS = 100_000

# How full the board is, from and to, and how many positions there are.
_SEEDED = {"end": (0.66, 0.85, 500), "middle": (0.35, 0.55, 200), "begin": (0.19, 0.33, 40)}
NAMES = (*_SEEDED, "empty")

# Published scores of empty boards, to check answers against. No solver sees them.
_EMPTY_SCORES = {
    **dict.fromkeys(["connect:7x4", "connect:6x5", "connect:7x5", "connect:7x7", "tictactoe"], 0),
    **dict.fromkeys(["mnk:4x4:4", "mnk:5x5:4", "mnk:8x4:4", *(f"mnk:{n}x{n}:5" for n in range(5, 9))], 0),
    **dict.fromkeys(["connect4", "connect:6x7", "connect:8x5"], 1),
    **dict.fromkeys(["connect:6x4", "connect:8x4", "connect:9x4", "connect:6x6", "connect:8x6"], -1),
    "connect:9x5": 3,
}
_EMPTY_OUTCOMES = {"mnk:6x5:4": 1, "mnk:9x4:4": 1}


@dataclass(frozen=True, slots=True)
class PositionSet:
    name: str
    positions: list[Position]
    generated: bool = False


def default_sets(game: Game) -> list[str]:
    """The seeded sets that finish in seconds."""
    return list(_SEEDED) if game.cells <= (42 if game.gravity else 25) else ["end"]


def load(
    source: str,
    game: Game,
    *,
    first: int | None = None,
    base: int = 1,
    seed: int = 0,
    weak: bool = False,
    complain: Callable[[str], object] = print,
    **hints: Any,
) -> PositionSet:
    """A built-in set or a file. `SOURCE:N` takes its first N positions. Bad lines go to `complain`."""
    stem, _, suffix = source.rpartition(":")
    if stem and suffix.isdecimal() and len(suffix) < 10 and not Path(source).exists():
        source, first = stem, int(suffix)
        if not first:
            raise OptionError(f"{source}:0 asks for no positions")
    if source == "empty":
        known = (_EMPTY_SCORES | _EMPTY_OUTCOMES if weak else _EMPTY_SCORES).get(str(game))
        found = PositionSet(source, [Position(1, "start", Board(game), known)])
    elif source in _SEEDED:
        found = _generate(source, game, first, base, seed)
    elif source == "-" or Path(source).exists():
        found = _read(source, game, first, Hints(base, **hints), complain)
    else:
        raise OptionError(f"{brief(source, 100)} is neither a file nor one of the sets {', '.join(NAMES)}")
    if not found.positions:
        raise OptionError(f"{brief(source, 100)} has no positions of {game} to solve")
    return found


def _generate(name: str, game: Game, first: int | None, base: int, seed: int) -> PositionSet:
    low, high, count = _SEEDED[name]
    plies = range(round(low * game.cells), round(high * game.cells) + 1)
    boards = quiet_positions(game, plies, count if first is None else first, Random(f"{name} {seed}"))
    positions = [
        Position(number, format_moves(game, board.moves, base=base), board)
        for number, board in enumerate(boards, 1)
    ]
    return PositionSet(name, positions, generated=True)


def _read(
    path: str, game: Game, first: int | None, hints: Hints, complain: Callable[[str], object]
) -> PositionSet:
    name = "stdin" if path == "-" else Path(path).stem
    positions: list[Position] = []
    with Reader(path, game, hints, scored=True) as reader:
        for entry in reader.positions():
            place = f"{name}, {reader.table.unit} {entry.number}"
            if len(positions) == first:
                break
            if isinstance(entry, BadRow):
                complain(f"{place}: {entry.error}")
            elif entry.board.is_over:
                complain(f"{place}: the game is over, so there is nothing to time")
            elif len(positions) == MAX_POSITIONS:
                raise OptionError(f"{name}: a set holds at most {MAX_POSITIONS:,} positions: pass --first")
            else:
                positions.append(entry)
    return PositionSet(name, positions)
