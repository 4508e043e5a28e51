"""How a file writes a board: which code stands for whose stone, and in which order the cells come."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from inarow._core.diagrams import read_fen
from inarow._datasets.rows import ABSENT, DatasetError, plain_name
from inarow._io.nesting import MAX_NESTING, nests_deeper
from inarow.batch.positions import BAD_CELL, Cells
from inarow.errors import NotationError, OptionError, brief
from inarow.game import Game
from inarow.notation import cell_name

ORDERS = ("rows", "rows-up", "columns", "columns-up")
"""Row by row from the top or the bottom, or column by column from the left, down or up each."""

EMPTY_CODES = ("0", "b", ".", "-", "_", "")
STONE_CODES = (("1", "2"), ("x", "o"), ("1", "-1"))
_KNOWN_CODES = {*EMPTY_CODES, *(code for pair in STONE_CODES for code in pair)}
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:[.,]0*)?(?:e[+-]?0+)?")


def code_of(value: object) -> str:
    """A cell's code in one spelling: `X ` is `x`, and 1.0 is `1`."""
    text = plain_name(str(value))
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def is_code(value: object) -> bool:
    return code_of(value) in _KNOWN_CODES


def parse_codes(text: str) -> tuple[str, str, str]:
    """The codes in a `--cells` option."""
    match [code_of(code) for code in text.split(",")]:
        case [empty, first, second] if len({empty, first, second}) == 3:
            return empty, first, second
    raise OptionError(f"give three different codes as EMPTY,FIRST,SECOND, such as 0,1,2, not {brief(text)}")


def parse_json(text: str) -> Any:
    if nests_deeper(text):
        raise DatasetError(f"JSON nests at most {MAX_NESTING} deep")
    try:
        return json.loads(text)
    except ValueError as error:
        raise DatasetError(f"this is not JSON: {getattr(error, 'msg', 'a number is too long')}") from None


def parse_list(text: str) -> Any:
    """A list as JSON, Python or NumPy prints it."""
    try:
        return parse_json(text)
    except DatasetError:
        text = re.sub(r"np\.\w+\(([^()]*)\)|array|,\s*dtype=[^)]*", lambda found: found[1] or "", text)
        text = re.sub(r"(?<=[^\s,\[])\s+(?=[^\s,\]])", ",", text.replace("(", "[").replace(")", "]"))
        text = re.sub(r"(?<=[0-9])\.(?![0-9])|,(?=\s*])", "", text.replace("'", '"'))
        found = parse_json(text)
        while isinstance(found, list) and len(found) == 1 and isinstance(found[0], list):
            (found,) = found
        return found


def flat_board(game: Game, board: Any, order: str) -> list[Any]:
    """The cells of a board in one field: a list, a list of lists, or text with a code for each cell."""
    if isinstance(board, str):
        board = board.strip().lstrip("'")
        if board.startswith(("[", "(", "array(")):
            board = parse_list(board)
        elif len(board := re.split(r"[\s,;/|]+", board)) != game.cells:
            board = list("".join(board))
    if not isinstance(board, list):
        raise DatasetError("the board is missing" if board is ABSENT else f"{brief(board)} is not a board")
    length = game.width if order.startswith("rows") else game.height
    if board and all(isinstance(part, list) and len(part) == length for part in board):
        board = [cell for part in board for cell in part]
    if len(board) != game.cells:
        raise DatasetError(f"a board of {game} is {game.height} rows of {game.width} cells: is --game right?")
    return list(board)


def is_fen(game: Game, value: Any) -> bool:
    """Is it a FEN, and not just a code for each cell with slashes between the rows?"""
    if not isinstance(value, str) or "/" not in value:
        return False
    try:
        cells, turn = read_fen(game, value)
    except NotationError:
        return False
    marks = value.strip().replace("/", "")
    return bool(turn or len(marks) != game.cells or (any(cells) and "1" in marks))


def is_board(game: Game, value: Any) -> bool:
    if is_fen(game, value):
        return False
    with suppress(DatasetError):
        return len({code_of(cell) for cell in flat_board(game, value, "rows")}) <= 3
    return False


def named_cells(game: Game, headings: Iterable[str]) -> list[int] | None:
    """The column of each cell, if the headings name them all as `a1`, `a2` and so on."""
    columns = {plain_name(heading): index for index, heading in enumerate(headings)}
    if len(columns) < game.cells:
        return None
    names = [cell_name(game, cell) for cell in range(game.cells)]
    return [columns[name] for name in names] if all(name in columns for name in names) else None


@dataclass(frozen=True)
class Reading:
    """One way to turn a file's cells into boards."""

    game: Game
    empty: str
    first: str
    second: str
    order: str

    @property
    def codes(self) -> str:
        return f"{self.empty},{self.first},{self.second}"

    def boards(self, rows: Iterable[Sequence[Any]]) -> Cells:
        """Rows of cells as the engine has them. An unknown code becomes `BAD_CELL`."""
        players = {self.empty: 0, self.first: 1, self.second: 2}

        @lru_cache(maxsize=256, typed=True)
        def player(value: object) -> int:
            return players.get(code_of(value), BAD_CELL)

        packed = b"".join([bytes(map(player, row)) for row in rows])
        width, height = self.game.width, self.game.height
        grids = np.frombuffer(packed, np.uint8)
        if self.order.startswith("rows"):
            grids = grids.reshape(-1, height, width)
        else:
            grids = grids.reshape(-1, width, height).transpose(0, 2, 1)
        return (grids[:, ::-1] if self.order.endswith("up") else grids).reshape(-1, self.game.cells)

    def unknown_code(self, row: Sequence[Any]) -> str | None:
        """What is wrong with the row's codes, if anything is."""
        for value in row:
            if code_of(value) not in (self.empty, self.first, self.second):
                return f"a cell holds {brief(value)}, but the codes are {self.codes}"
        return None
