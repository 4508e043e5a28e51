"""Turning what callers pass into checked rows of cells, and finding the distinct positions among them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow._core.board import BaseBoard, ending, stated_turn
from inarow._core.geometry import symmetries
from inarow._io.threads import thread_pool
from inarow.batch._observations import observed_cells
from inarow.errors import InputError, PositionError, brief
from inarow.game import Game
from inarow.native import Board, bulk

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]
Scores = NDArray[np.int16]

BAD_CELL = 255
_SLICE_CELLS = 1 << 19  # A slice and its converted copy stay in cache.


class PositionSource(ABC):
    """Positions that are rows of cells already, as those of `Boards` are."""

    __slots__ = ()

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @abstractmethod
    def _packed_rows(self) -> Cells:
        """The rows, as in `Positions.cells`."""


@dataclass(frozen=True)
class Positions:
    """Rows of cells, with what one pass over them finds."""

    game: Game
    cells: Cells
    """The first cell of a row also holds its side to move, if that is stated: see native/core/cells.pxd."""
    keys: NDArray[np.uint64]
    """Canonical keys: the low word, then the high."""
    symmetries: NDArray[np.int8]
    """Which symmetry takes each row to its canonical form."""
    winners: NDArray[np.int8]
    """1, 2, 0 for nobody, or -1 where the row is not a position."""

    @classmethod
    def survey(
        cls, game: Game, array: NDArray[Any], threads: int = 1, *, packed: bool = False
    ) -> "Positions":
        """Copies and checks an array of numbers, with one board for each index of its first axis.

        With `packed`, the rows come from `cell_reader`, and so may state a side to move.
        """
        count = len(array)
        cells, keys = np.empty((count, game.cells), np.uint8), np.empty((count, 2), np.uint64)
        images, winners = np.empty(count, np.int8), np.empty(count, np.int8)

        def fill(part: slice) -> None:
            values, copy = array[part], cells[part].reshape(array[part].shape)
            with np.errstate(invalid="ignore"):
                np.copyto(copy, values, casting="unsafe")
            if values.dtype.itemsize > 1:
                copy[copy != values] = BAD_CELL
            if values.dtype.kind != "u" and (values < 0).any():  # Boards of +1 and -1, which hold no 2.
                flat, minus = cells[part], (values == -1).reshape(len(values), -1)
                flat[minus & ~(flat == 2).any(axis=1, keepdims=True)] = 2
            bulk.survey(game, cells[part], keys[part], images[part], winners[part], packed)

        step = _SLICE_CELLS // game.cells
        with thread_pool(threads) as pool:
            spread = pool.map if count > step else map
            list(spread(fill, (slice(start, start + step) for start in range(0, count, step))))
        return cls(game, cells, keys, images, winners)

    @property
    def bad(self) -> Mask:
        return self.winners < 0

    @property
    def stones(self) -> Cells:
        """The cells, without any stated side to move."""
        return self.cells & np.uint8(bulk.STONE_MASK)

    @property
    def plies(self) -> Rows:
        plies: Rows = np.count_nonzero(self.stones, axis=1)
        return plies

    @property
    def turns(self) -> Rows:
        """The player to move in each row."""
        stated = self.cells[:, 0] >> bulk.TURN_SHIFT
        return np.where(stated, stated, 1 + self.plies % 2)

    def board(self, row: int) -> Board:
        stated = int(self.cells[row, 0]) >> bulk.TURN_SHIFT
        return Board.from_array(self.game, self.cells[row] & bulk.STONE_MASK, stated or None)

    def after(self, rows: Rows, moves: NDArray[np.integer[Any]]) -> "Positions":
        """The positions that a legal move leads to from each of these rows."""
        game, cells, index = self.game, self.cells[rows], np.arange(len(rows))
        places = moves.astype(np.int64)
        if game.gravity:
            columns = cells.reshape(-1, game.height, game.width)[index, :, places]
            places += game.width * (np.count_nonzero(columns == 0, axis=1) - 1)
        cells[index, places] |= self.turns[rows].astype(np.uint8)
        cells[cells[:, 0] > bulk.STONE_MASK, 0] ^= 3 << bulk.TURN_SHIFT
        return Positions.survey(game, cells, packed=True)

    def require_moves(self) -> None:
        """Refuses the first row whose game is over."""
        if (over := ~self.playable).any():
            reason = ending(self.board(row := int(over.argmax())))
            raise _in_row(row, PositionError(f"there is no move to play: the game is over: {reason}"))

    @property
    def legal(self) -> Mask:
        """Which moves each row has."""
        return legal_moves(self.game, self.cells, self.winners == 0)

    @property
    def playable(self) -> Mask:
        """Which rows have a move."""
        return np.asarray(self.legal.any(axis=1))

    def unproven(self, scores: Scores, per_move: bool) -> Mask:
        """The entries that should hold an exact score, and are blank."""
        missing: Mask = (scores == bulk.ILLEGAL) & (self.legal if per_move else ~self.bad[:, None])
        return missing

    @cached_property
    def firsts(self) -> Rows:
        """For each row, the first that is the same position up to symmetry: -1 for a bad row."""
        firsts = np.empty(len(self.cells), np.int64)
        bulk.find_firsts(self.keys, self.winners, firsts)
        return firsts

    @cached_property
    def distinct(self) -> Rows:
        """The rows that are the first of their position."""
        return np.flatnonzero(self.firsts == np.arange(len(self.cells)))

    def copy_to_duplicates(self, scores: Scores) -> None:
        """Fills in the other rows from the distinct ones. Scores by move are turned as the board is."""
        if len(self.distinct) == len(self.cells):
            return
        rows = np.flatnonzero((self.firsts != np.arange(len(self.cells))) & ~self.bad)
        firsts = self.firsts[rows]
        if scores.shape[1] == 1:
            scores[rows] = scores[firsts]
            return
        images = np.array(symmetries(self.game))[:, : self.game.move_count]
        pairs = self.symmetries[firsts] * len(images) + self.symmetries[rows]
        for pair in np.unique(pairs):
            source, target = divmod(int(pair), len(images))
            same_move = np.argsort(images[source])[images[target]]
            scores[rows[pairs == pair]] = scores[firsts[pairs == pair]][:, same_move]


def legal_moves(game: Game, cells: Cells, unfinished: Mask) -> Mask:
    """Which moves each row has, of those that nobody has won."""
    legal: Mask = (cells[:, : game.move_count] & bulk.STONE_MASK == 0) & unfinished[:, None]
    if game.rule == "renju":
        bulk.drop_forbidden(game, cells, legal.view(np.uint8))
    return legal


def read_positions(game: Game, positions: Any, *, base: int, mask: bool, threads: int) -> Positions:
    """An array, observations, move strings, boards or grids. Unless `mask`, a bad one is an error."""
    if isinstance(positions, PositionSource):
        if positions.game != game:
            raise PositionError(f"these boards are of {positions.game}, not {game}")
        return Positions.survey(game, positions._packed_rows(), threads, packed=True)
    if observed := observed_cells(game, positions):
        positions, faults = observed
        for fault, rows in faults.items():
            if not mask and rows.any():
                raise _in_row(int(rows.argmax()), PositionError(fault))
            positions[rows] = 3
    if hasattr(positions, "__array__"):
        positions = np.asarray(positions)
        if positions.dtype.kind in "iuf":
            return _read_array(game, positions, mask, threads)
        if positions.dtype.kind not in "OUT" or positions.ndim == 0:
            raise PositionError(f"an array of positions holds numbers or move strings, not {positions.dtype}")
    if isinstance(positions, str | bytes | Mapping) or not isinstance(positions, Iterable):
        raise PositionError(
            f"positions must be an array, or a list of move strings or boards, not {brief(positions)}"
        )
    cells_of, packed = cell_reader(game, base), bytearray()
    for row, position in enumerate(positions):
        try:
            packed += cells_of(position)
        except InputError as error:
            if not mask:
                raise _in_row(row, error) from None
            packed += bytes([BAD_CELL]) * game.cells
    cells = np.frombuffer(packed, np.uint8).reshape(-1, game.cells)
    return Positions.survey(game, cells, threads, packed=True)


def cell_reader(game: Game, base: int) -> Callable[[Any], bytes]:
    """A function from a move string, a diagram, a board or a grid to its cells."""
    read_digits = bulk.digit_reader(game, base)

    def cells_of(position: Any) -> bytes:
        if isinstance(position, str):
            text = str(position)  # NumPy's strings are a subclass.
            return read_digits(text) or packed_row(Board.from_text(game, text, base=base))
        if isinstance(position, BaseBoard):
            if position.game != game:
                raise PositionError(f"this board is of {position.game}, not {game}")
            return packed_row(position)
        if isinstance(position, Iterable):
            return bytes(Board.from_array(game, position).cells)  # type: ignore[arg-type]
        raise PositionError(f"a position is a move string, a Board or a grid of cells, not {brief(position)}")

    return cells_of


def packed_row(board: BaseBoard) -> bytes:
    """The board's cells, with its side to move if they do not show it."""
    row = bytes(board.cells)
    if board.game.gravity or not (turn := stated_turn(board)):
        return row
    return bytes([row[0] | turn << bulk.TURN_SHIFT]) + row[1:]


def fault_of(game: Game, values: Any, turn: int | None = None) -> InputError:
    """Why cells that a survey found bad are not a position, in the words of `Board.from_array`."""
    try:
        Board.from_array(game, values, turn)
    except InputError as error:
        return error
    return PositionError(f"these cells are not a position of {game}")


def check_shape(game: Game, shape: tuple[int, ...]) -> None:
    grids = (game.height, game.width), (game.cells,)
    if shape[1:] not in grids and shape != (0,):
        hint = "; for one board, pass [board]" * (shape in grids)
        raise PositionError(
            f"{game} needs an array of shape (n, {game.height}, {game.width}) or (n, {game.cells}), "
            f"not {shape}{hint}"
        )


def _read_array(game: Game, array: NDArray[Any], mask: bool, threads: int) -> Positions:
    check_shape(game, array.shape)
    positions = Positions.survey(game, array, threads)
    if not mask and positions.bad.any():
        row = int(positions.bad.argmax())
        raise _in_row(row, fault_of(game, array[row]))
    return positions


def _in_row(row: int, error: InputError) -> InputError:
    return type(error)(f"positions[{row}]: {error}")
