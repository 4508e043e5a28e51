"""The openings that a match reads from a file."""

import re
from collections.abc import Sequence
from itertools import islice

from inarow._datasets.reader import Reader
from inarow._datasets.rows import Hints
from inarow._io.pipes import as_regular_file
from inarow._io.text import open_binary, read_lines
from inarow.arena.players import check_opening
from inarow.cli._positions import sound_boards
from inarow.errors import InputError, OptionError
from inarow.game import Game
from inarow.native import Board

_OFFSETS = re.compile(r"\s*(-?[0-9]{1,2} *, *-?[0-9]{1,2}(?![0-9])[ ,]*)+")
_CELLS = re.compile(r"\s*[0-9]+,[0-9]+(\s+[0-9]+,[0-9]+)+\s*")  # Piskvork puts a comma between pairs.

_Opening = tuple[str, Board]
"""Its place in the file, for messages, and its board."""


def read_openings(path: str, game: Game, hints: Hints, most: int, players: Sequence[str]) -> list[Board]:
    """The first `most` of any file of positions, or of Piskvork's `x,y` offsets from the centre."""
    with as_regular_file(path) as file:
        found = _offsets(str(file), path, game, most) if not game.gravity else []
        found = found or _positions(str(file), path, game, hints, most)
    for place, board in found:
        try:
            if board.is_over:
                raise OptionError("an opening is a position of a game that is not over")
            for player in players:
                check_opening(player, board)
        except OptionError as error:
            raise OptionError(f"{place}: {error}") from None
    if not found:
        raise OptionError(f"{path} has no openings")
    return [board for _, board in found]


def _positions(path: str, name: str, game: Game, hints: Hints, most: int) -> list[_Opening]:
    with Reader(path, game, hints, scored=None) as reader:
        return list(islice(sound_boards(reader, name), most))


def _offsets(path: str, name: str, game: Game, most: int) -> list[_Opening]:
    """Nothing, unless the first line is in that form."""
    found: list[_Opening] = []
    with open_binary(path) as stream:
        lines = (line for line in read_lines(stream) if line.text.strip()[:1] not in ("", "#"))
        for line in islice(lines, most):
            if not found and (not _OFFSETS.fullmatch(line.text) or _CELLS.fullmatch(line.text)):
                break
            place = f"{name}, line {line.number}"
            try:
                found.append((place, _board_at(game, line.text)))
            except InputError as error:
                if not found and line.text.count(",") + 1 >= game.cells:
                    break  # It is a row of cells.
                raise OptionError(f"{place}: {error}") from None
    return found


def _board_at(game: Game, text: str) -> Board:
    numbers = [int(number) for number in re.findall(r"-?[0-9]+", text)] if _OFFSETS.fullmatch(text) else [0]
    if len(numbers) % 2:
        raise OptionError("expected offsets from the centre, such as `0,0, 1,-1`")
    places = [
        (x + game.width // 2, y + game.height // 2) for x, y in zip(numbers[::2], numbers[1::2], strict=True)
    ]
    if not all(0 <= x < game.width and 0 <= y < game.height for x, y in places):
        raise OptionError(f"an offset is off the board of {game}")
    return Board(game, [y * game.width + x for x, y in places])
