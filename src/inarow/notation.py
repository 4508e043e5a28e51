"""Moves as text. Reading is kept apart from playing: whether a move is legal is the board's call."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from string import ascii_lowercase as _LETTERS

from inarow._checks import as_int, whole
from inarow.errors import IllegalMoveError, NotationError, brief
from inarow.game import Game

__all__ = ["format_move", "format_moves", "parse_moves"]

_MAX_TEXT = 10_000
_CELL = re.compile(r"([a-z])([0-9]+)")
_POINT = re.compile(r"([0-9]{1,3}) ?, ?([0-9]{1,3})(?:[,;]? |[,;]?$|;)")
_MOVE_NUMBER = re.compile(r"(?<!\S)([0-9]{1,3})[.)](?=\s+\S|[a-zA-Z])")
_BASE_HINT = "for 0-based digits, pass base=0 or --base 0"


def parse_moves(game: Game | str, text: str, *, base: int = 1) -> list[int]:
    """The moves in `text`, as ints. `base` is the number of the first column.

    Without gravity a move is a cell such as `h8`, or `x,y`: its column, and its row from the top.
    The moves may be numbered, as in `1. h8 i9 2. h9`.
    """
    game = Game.parse(game)
    base = whole("base", base, 0, 1)
    if not isinstance(text, str):
        raise NotationError(f"moves must be text, not {brief(text)}")
    if len(text) > _MAX_TEXT:
        raise NotationError(f"moves as text take at most {_MAX_TEXT:,} characters, not {len(text):,}")
    text = unnumbered(text)
    words = text.lower().replace(",", " ").split()
    if words in ([], ["start"]):
        return []
    if not game.gravity and re.match(r"\s*[0-9]+\s*,", text):
        return _parse_points(game, " ".join(text.split()), base)
    if not game.gravity:
        return _parse_cells(game, "".join(words))
    if words[0][0] in _LETTERS:
        return [_letter(game, number, letter) for number, letter in enumerate("".join(words), 1)]
    columns = "".join(words) if _has_digits(game, base) else words
    return [_number(game, number, column, base) for number, column in enumerate(columns, 1)]


def unnumbered(text: str) -> str:
    """The moves without their numbers, if those start the text and count up from 1."""
    numbers = [int(number) for number in _MOVE_NUMBER.findall(text)]
    counted = numbers in ([*range(1, len(numbers) + 1)], [*range(1, 2 * len(numbers), 2)])
    return _MOVE_NUMBER.sub("", text).strip() if counted and _MOVE_NUMBER.match(text.lstrip()) else text


def format_move(game: Game | str, move: int, *, base: int = 1) -> str:
    """One move as people say it: a column's number, or a cell such as `b2`."""
    game = Game.parse(game)
    base = whole("base", base, 0, 1)
    index = as_int(move)
    if index is None or not 0 <= index < game.move_count:
        raise IllegalMoveError(
            f"a move of {game} is an int from 0 to {game.move_count - 1}, not {brief(move)}"
        )
    return str(index + base) if game.gravity else cell_name(game, index)


def format_moves(game: Game | str, moves: Iterable[int], *, base: int = 1) -> str:
    """Moves as one word that `parse_moves` reads back: letters where columns are too many for digits."""
    game = Game.parse(game)
    base = whole("base", base, 0, 1)
    names = [format_move(game, move, base=base) for move in in_order(moves)]
    if game.gravity and not _has_digits(game, base):
        names = [_LETTERS[int(name) - base] for name in names]
    # On the widest board, five columns spell the name of the empty one.
    return ("," if names == list("start") else "").join(names) or "start"


def cell_name(game: Game, cell: int) -> str:
    """A column letter, and the row counted from 1 at the bottom."""
    row, column = divmod(cell, game.width)
    return f"{_LETTERS[column]}{game.height - row}"


def in_order(moves: Iterable[int]) -> Iterator[int]:
    """An iterator over the moves, refusing what has no order and what only looks like ints."""
    if not isinstance(moves, str | bytes | bytearray | Set | Mapping):
        with suppress(TypeError):
            return iter(moves)
    raise NotationError(f"expected a sequence of moves, not {brief(moves)}")


def _has_digits(game: Game, base: int) -> bool:
    return game.width + base <= 10


def _letter(game: Game, number: int, letter: str) -> int:
    span = f"columns run from a to {_LETTERS[game.width - 1]}"
    if letter not in _LETTERS:
        raise NotationError(f"move {number}: {brief(letter)} is not a column letter: {span}")
    if _LETTERS.index(letter) >= game.width:
        raise IllegalMoveError(f"move {number}: column {letter} is off the board: {span}")
    return _LETTERS.index(letter)


def _number(game: Game, number: int, word: str, base: int) -> int:
    span = f"columns run from {base} to {game.width - 1 + base}"
    if not (word.isascii() and word.isdigit()):
        raise NotationError(f"move {number}: {brief(word)} is not a column number: {span}")
    if word == "0" and base == 1:
        raise NotationError(f"move {number}: there is no column 0: {span}; {_BASE_HINT}")
    if len(word) > 2 or (len(word) == 2 and not 10 <= int(word) < game.width + base):
        hint = f"; {_BASE_HINT}" if _has_digits(game, 0) else ""
        raise NotationError(
            f"move {number}: {brief(word)} is not a column: {span}, "
            f"so separate the numbers with spaces or use letters{hint}"
        )
    if int(word) - base >= game.width:
        raise IllegalMoveError(f"move {number}: column {word} is off the board: {span}")
    return int(word) - base


def _parse_points(game: Game, text: str, base: int) -> list[int]:
    span = f"points run from {base},{base} to {game.width - 1 + base},{game.height - 1 + base}"
    moves: list[int] = []
    start = 0
    while start < len(text):
        number = len(moves) + 1
        if not (match := _POINT.match(text, start)):
            raise NotationError(f"move {number}: {brief(text[start:], 12)} is not x,y and a space: {span}")
        column, row = int(match[1]) - base, int(match[2]) - base
        if not (0 <= column < game.width and 0 <= row < game.height):
            hint = f"; {_BASE_HINT}" * (min(column, row) < 0)
            raise IllegalMoveError(f"move {number}: {match[1]},{match[2]} is off the board: {span}{hint}")
        moves.append(row * game.width + column)
        start = match.end()
    return moves


def _parse_cells(game: Game, text: str) -> list[int]:
    span = f"cells run from a1 to {format_move(game, game.width - 1)}"
    moves: list[int] = []
    start = 0
    while start < len(text):
        number = len(moves) + 1
        match = _CELL.match(text, start)
        if not match or len(match[2]) > 3:
            raise NotationError(f"move {number}: {brief(text[start:], 12)} is not a cell: {span}")
        column, rank = _LETTERS.index(match[1]), int(match[2])
        if column >= game.width or not 1 <= rank <= game.height:
            raise IllegalMoveError(f"move {number}: {match[0]} is off the board: {span}")
        moves.append((game.height - rank) * game.width + column)
        start = match.end()
    return moves
