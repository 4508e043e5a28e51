"""Makes the solver for a game."""

import math
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import cast

from inarow._core.book import Book, book_for
from inarow._core.geometry import lines
from inarow._core.zobrist import key_bits
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.core.kernels import fastest, gomoku_kernel, is_gomoku
from inarow.native.core.variants import FREE, GRAVITY, Variant
from inarow.native.solve.parallel import ParallelSolver
from inarow.native.solve.plain import PlainSolver
from inarow.native.solve.solver import Solver, WinProver
from inarow.native.tt.pages import use_small_pages
from inarow.native.tt.table import Table

_GOMOKU_BOOK = Path(__file__).parents[2] / "data" / "gomoku.wins"
_OPTIONAL_RULES = "domination", "follow-up", "zones"


def kernel_name(game: Game, table_bytes: int) -> str:
    """What solves this game here, for reports."""
    if game.rule != "freestyle":
        return "plain"
    return _variant(game, Table(table_bytes)).name if game.gravity else "free"


def make_solver(
    game: Game, table: Table, book: bool | Book, threads: int = 1, prover: WinProver | None = None
) -> Solver:
    """A solver for the game, which empties the table and takes it over."""
    opening = book_for(game, book)
    solver = _lone_solver(game, table, opening)
    solver.prover = prover or make_prover(game, table.size, book)
    return solver if threads == 1 else ParallelSolver(game, table, opening, solver, threads)


def _lone_solver(game: Game, table: Table, book: Book | None) -> Solver:
    if game.rule != "freestyle":
        return PlainSolver(game, table, book)
    kernel, without = import_module(_variant(game, table).module), _rules_left_out()
    if not game.gravity:
        return cast(Solver, kernel.FreeSolver(game, table, book, without))
    solver = kernel.GravitySolver(game, table, book)
    solver.follow_up, solver.zones = "follow-up" not in without, "zones" not in without
    return cast(Solver, solver)


def _rules_left_out() -> list[str]:
    """A solve without them gives a second opinion on a result."""
    rules = os.environ.get("INAROW_WITHOUT", "").replace(",", " ").split()
    if unknown := [rule for rule in rules if rule not in _OPTIONAL_RULES]:
        raise OptionError(
            f"INAROW_WITHOUT may name {', '.join(_OPTIONAL_RULES)}, but not {brief(unknown[0])}"
        )
    return rules


def make_prover(game: Game, table_bytes: int, book: bool | Book) -> WinProver | None:
    """The prover of wins, where the game has one. On small boards a solver finds wins soon enough."""
    if not is_gomoku(game) or game.cells <= 64:
        return None
    prover: WinProver = gomoku_kernel(game).GomokuProver(
        game, table_bytes, _lost_positions(game, book is True)
    )
    return prover


@cache
def _lost_positions(game: Game, wanted: bool) -> bytes | None:
    return _GOMOKU_BOOK.read_bytes() if wanted and game == Game.parse("gomoku") else None


def new_solver(game: Game, table_bytes: int, book: bool | Book) -> Solver:
    """A solver for one position, with a table of its own that takes only the memory that it touches."""
    solver = make_solver(game, Table(table_bytes), book)
    use_small_pages(solver.table)
    return solver


def table_format(game: Game, table: Table) -> tuple[str, bool]:
    """The module whose solver fills the table in this game, and whether its entries are narrow."""
    if game.rule != "freestyle":
        return PlainSolver.__module__, False
    variant = _variant(game, table)
    return variant.module, game.gravity and variant.words == 1


def words_for(game: Game, table: Table | None = None) -> int:
    """The least size of bitboard that serves."""
    if not game.gravity:  # With each word for the cells there are two for the lines, or more.
        return min(math.ceil(max(game.cells / 64, len(lines(game)) / 128)), 7)
    words = math.ceil(game.width * (game.height + 1) / 64)
    # One-word kernels know only narrow entries.
    return words if table is None or table.fits_narrow(key_bits(game)) else max(words, 2)


def _variant(game: Game, table: Table) -> Variant:
    return fastest(GRAVITY if game.gravity else FREE, game, words_for(game, table))
