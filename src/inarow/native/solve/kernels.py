"""Picks the compiled solver for a game and this processor."""

import math
import os
from importlib import import_module

from inarow._core.book import Book, book_for
from inarow._core.zobrist import key_bits
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.solve.gravity.variants import INSTRUCTION_SETS, VARIANTS, Variant
from inarow.native.solve.parallel import ParallelSolver
from inarow.native.solve.solver import Solver, supported_level
from inarow.native.tt.table import Table


def instruction_sets() -> tuple[str, ...]:
    """The instruction sets that this processor runs, oldest first, up to the one in INAROW_KERNEL."""
    supported = INSTRUCTION_SETS[: supported_level() + 1]
    chosen = os.environ.get("INAROW_KERNEL") or supported[-1]
    if chosen not in supported:
        raise OptionError(f"INAROW_KERNEL is {brief(chosen)}, but this processor runs {', '.join(supported)}")
    return supported[: supported.index(chosen) + 1]


def kernel_name(game: Game, table_bytes: int) -> str:
    """What solves this game here, for reports."""
    return _gravity_variant(game, Table(table_bytes)).name if game.gravity else "free"


def make_solver(game: Game, table: Table, book: bool | Book, threads: int = 1) -> Solver:
    """A solver for the game, which empties the table and takes it over."""
    opening = book_for(game, book)
    module = _gravity_variant(game, table).module if game.gravity else "inarow.native.solve.free._solver"
    solver: Solver = import_module(module).Kernel(game, table, opening)
    return solver if threads == 1 else ParallelSolver(game, table, opening, solver, threads)


def words_for(game: Game, table: Table | None = None) -> int:
    """The least size of bitboard that serves. One-word kernels know only narrow entries."""
    words = math.ceil(game.width * (game.height + 1) / 64)
    return words if table is None or table.fits_narrow(key_bits(game)) else max(words, 2)


def _gravity_variant(game: Game, table: Table) -> Variant:
    usable, words = instruction_sets(), words_for(game, table)
    return next(
        variant
        for variant in VARIANTS
        if variant.instructions in usable and variant.serves(words, game.k, game.width, game.height)
    )
