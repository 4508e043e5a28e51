"""The two ways in which a row holds its position: as moves or a FEN, or as cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np

from inarow._core.board import stated_turn
from inarow._core.diagrams import diagram_word, is_diagram
from inarow._datasets.cells import Reading, flat_board
from inarow._datasets.moves import joined_moves, moves_in, one_word
from inarow._datasets.rows import DatasetError, Row
from inarow._datasets.turns import Turns
from inarow.batch.positions import BAD_CELL, Cells, Positions, cell_reader, fault_of, packed_row
from inarow.errors import InputError
from inarow.game import Game
from inarow.native import Board, bulk

Faults = dict[int, str]
"""What is wrong with some rows of a chunk, by their index in it."""

_NO_SIDE = 63  # As a stated turn, it makes its row a bad one.


@dataclass(frozen=True)
class Moves:
    game: Game
    column: int
    base: int
    turns: Turns | None = None
    later: Sequence[int] = ()
    """The columns of the other moves, where each has its own."""

    @property
    def columns(self) -> list[int]:
        return [self.column, *self.later]

    @property
    def text_columns(self) -> Sequence[int]:
        return [self.column]

    def position(self, row: Row) -> tuple[str, Board]:
        """The row's position as one word, and as a board."""
        game, text = self.game, self._text(row)
        turn = self.turns.of(row) if self.turns else None
        if turn and is_diagram(text) and "moves" not in text:
            return _set_up(Board.from_diagram(game, text, turn))
        board = Board.from_text(game, text, base=self.base)
        if turn and turn != board.turn:
            raise DatasetError(
                f"{'.xo'[turn]} is said to move, but after these moves it is {'.xo'[board.turn]}"
            )
        return one_word(game, text, self.base), board

    def read(self, rows: list[Row]) -> tuple[Positions, Faults]:
        cells_of = cell_reader(self.game, self.base)

        def cells(row: Row) -> bytes:
            if self.turns or self.later:
                return packed_row(self.position(row)[1])
            moves = row.values[self.column]
            is_word = type(moves) is str and moves.isalnum() and moves.isascii()
            return cells_of(moves if is_word else self._text(row))

        found, faults = _read_each(rows, cells, bytes([BAD_CELL]) * self.game.cells)
        array = np.frombuffer(b"".join(found), np.uint8).reshape(-1, self.game.cells)
        return Positions.survey(self.game, array, packed=True), faults

    def _text(self, row: Row) -> str:
        if self.later:
            return joined_moves(self.game, [row.values[at] for at in self.columns], self.base)
        return moves_in(self.game, row.values[self.column], self.base)


@dataclass(frozen=True)
class Boards:
    columns: list[int]
    """One for each cell, or one for the whole board."""
    reading: Reading
    turns: Turns | None = None
    text_columns: Sequence[int] = ()

    def position(self, row: Row) -> tuple[str, Board]:
        positions, faults = self.read([row])
        if faults:
            raise DatasetError(faults[0])
        return _set_up(positions.board(0))

    def read(self, rows: list[Row]) -> tuple[Positions, Faults]:
        game = self.reading.game
        found, faults = codes_in(game, rows, self.columns, self.reading.order)
        turns, turn_faults = _read_each(rows, self._turn, None) if self.turns else ([None] * len(rows), {})
        cells, faults = self.reading.boards(found), turn_faults | faults
        positions = self.survey(cells, rows)
        for index in set(np.flatnonzero(positions.bad).tolist()) - faults.keys():
            unknown = self.reading.unknown_code(found[index])
            faults[index] = unknown or str(fault_of(game, cells[index], turns[index]))
        return positions, faults

    def survey(self, cells: Cells, rows: list[Row]) -> Positions:
        """The rows' cells as positions, with each side to move that the counts of stones do not give."""
        if not self.turns:
            return Positions.survey(self.reading.game, cells)
        turns = np.array(_read_each(rows, lambda row: self._turn(row) or 0, _NO_SIDE)[0], np.uint8)
        counted = 1 + (cells == 1).sum(axis=1) - (cells == 2).sum(axis=1)
        cells = cells.copy()
        cells[:, 0] |= np.where(turns == counted, 0, turns).astype(np.uint8) << bulk.TURN_SHIFT
        return Positions.survey(self.reading.game, cells, packed=True)

    def _turn(self, row: Row) -> int | None:
        return self.turns.of(row, (self.reading.first, self.reading.second)) if self.turns else None


def _set_up(board: Board) -> tuple[str, Board]:
    return diagram_word(board.game, board.cells, stated_turn(board)), board


def _read_each(rows: list[Row], read: Callable[[Row], Any], blank: Any) -> tuple[list[Any], Faults]:
    found, faults = [], {}
    for index, row in enumerate(rows):
        try:
            if row.fault:
                raise DatasetError(row.fault)
            found.append(read(row))
        except InputError as error:
            found.append(blank)
            faults[index] = str(error)
    return found, faults


def codes_in(game: Game, rows: list[Row], columns: list[int], order: str) -> tuple[list[Any], Faults]:
    """Each row's cells as the file has them, flat."""
    pick, whole = itemgetter(*columns), len(columns) == 1

    def cells(row: Row) -> Sequence[Any]:
        found = flat_board(game, pick(row.values), order) if whole else pick(row.values)
        try:
            hash(tuple(found))
        except TypeError:
            raise DatasetError("a cell holds a list or an object") from None
        return found

    return _read_each(rows, cells, [None] * game.cells)
