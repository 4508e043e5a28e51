"""The native solvers, as a long solve uses them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any
from weakref import finalize

from inarow._core import geometry
from inarow._core.board import BaseBoard, as_board
from inarow._core.zobrist import key_bits
from inarow._proofs.prover import Bounds, SavedTable, answered
from inarow._proofs.share import Fork
from inarow.native.board import Board
from inarow.native.core.control import SearchControl
from inarow.native.core.kernels import gomoku_kernel
from inarow.native.core.position import Rules
from inarow.native.solve.kernels import make_solver, table_format
from inarow.native.solve.questions import Questions
from inarow.native.solve.solver import Solver, first_bounds, guess_between
from inarow.native.tt.records import Records, shape_bytes
from inarow.native.tt.table import Table
from inarow.results import Stats

# Beside a solver's own module, these have a part in what its entries mean.
_SHARED_MODULES = ("core.lines", "core.position", "core.renju", "tt.records", "tt.table")
_NO_WORK = 32  # more than any entry has


class NativeProver:
    def __init__(self, root: Board, solver: Solver, control: SearchControl) -> None:
        self._root, self._solver, self._control = root, solver, control
        self._questions = Questions(solver, control, lambda: self.report(), root)
        self._last_in: dict[int, int] = {}  # for the key of the last question cut short, the move it was in
        self.report: Callable[[], object] = lambda: None

    def saved_tables(self) -> list[SavedTable]:
        solver = self._solver
        return [SolverTable(solver), *([ProverTable(solver, solver.prover)] if solver.prover else [])]

    def first_bounds(self, board: BaseBoard) -> Bounds:
        return self._first_bounds(board, inf)

    def next_guess(self, board: BaseBoard, lower: int, upper: int) -> int:
        return guess_between(as_board(Board, board), lower, upper)

    def ask(self, board: BaseBoard, guess: int, seconds: float) -> Bounds | None:
        deadline = perf_counter() + seconds
        if board.ply > self._root.ply:  # The root's first bounds are found once, and not for each guess.
            known = self._first_bounds(board, seconds / 2)
            if known.upper <= guess or (known.lower > guess and known.move is not None):
                return known
        self._questions.allow(deadline - perf_counter())
        bound, move = self._questions.ask(as_board(Board, board), guess)
        if bound is None:
            self.check()
            self._last_in = {board.key: move}
            return None
        return answered(board, guess, bound, _as_move(move))

    def order(self, board: BaseBoard) -> list[int]:
        """The move that the search was in, if it says, and then the others from the centre or by weight."""
        first, game = self._last_in.get(board.key), board.game
        if game.gravity:
            moves = sorted(board.legal_moves(), key=lambda move: abs(2 * move + 1 - game.width))
        else:
            moves = _heaviest_first(board, self._questions.view)
        return sorted(moves, key=lambda move: move != first)

    def good_cell(self, stones: bytearray, player: int, must_win: bool, reply: int) -> int | None:
        while (cell := self._questions.good_cell(stones, player, must_win, reply)) is None:
            self.check()
            self._questions.allow(inf)
        return _as_move(cell)

    def wins_by_threats(self, stones: bytearray, player: int) -> bool:
        return self._solver.prover is not None and self._questions.wins_by_threats(stones, player)

    def pairing(self, stones: bytearray, player: int) -> list[list[int]] | None:
        pairs: list[list[int]] | None = self._free_solver.pairing(stones, player)
        return pairs

    @cached_property
    def _free_solver(self) -> Any:
        """A pairing that stops every line in freestyle does so under any rule."""
        return make_solver(replace(self._root.game, rule="freestyle"), Table(1 << 16), False)

    def path(self) -> list[Fork]:
        return self._control.path()

    def check(self) -> None:
        self._questions.check()

    def read(self) -> Stats:
        return self._control.read()

    def _first_bounds(self, board: BaseBoard, seconds: float) -> Bounds:
        self._questions.allow(seconds)
        lower, upper, move = first_bounds(self._solver, as_board(Board, board), self._control)
        if lower < upper and self._solver.prover is not None:
            self.check()
        return Bounds(lower, upper, _as_move(move))


class SolverTable:
    def __init__(self, solver: Solver) -> None:
        self._rules = solver.rules
        self._module, narrow = table_format(solver.rules.game, solver.table)
        self._records = Records(solver.table, narrow, key_bits(solver.rules.game))

    @cached_property
    def build(self) -> str:
        return _digest(self._rules, self._module, *(f"inarow.native.{name}" for name in _SHARED_MODULES))

    def fresh(self, least_nodes: float) -> bytes:
        return self._records.fresh(_work_of(least_nodes))

    def restore(self, records: bytes) -> None:
        self._records.restore(records)


class ProverTable:
    """For as long as this exists, the prover keeps a log of its costly entries."""

    def __init__(self, solver: Solver, prover: Any) -> None:
        self._rules, self._prover = solver.rules, prover
        self.fresh(1000)
        finalize(self, prover.fresh, _NO_WORK)

    @cached_property
    def build(self) -> str:
        return _digest(self._rules, gomoku_kernel(self._rules.game).__name__)

    def fresh(self, least_nodes: float) -> bytes:
        return bytes(self._prover.fresh(_work_of(least_nodes)))

    def restore(self, records: bytes) -> None:
        self._prover.restore(records)


def _digest(rules: Rules, *modules: str) -> str:
    """Of a search's code and of all that it is given. A version number could be forgotten."""
    digest = sha256(
        shape_bytes(rules) + repr((geometry.lines(rules.game), geometry.flanks(rules.game))).encode()
    )
    for name in modules:
        digest.update(Path(str(import_module(name).__file__)).read_bytes())
    return digest.hexdigest()[:16]


def _work_of(nodes: float) -> int:
    return max(int(nodes).bit_length() - 1, 4)


def _as_move(move: int) -> int | None:
    return None if move < 0 else move


def _heaviest_first(board: BaseBoard, view: int) -> list[int]:
    """By Erdős and Selfridge's weights, as in the solvers without gravity: each stone doubles a line."""
    cells, weights = board.cells, [0] * board.game.cells
    for line in geometry.lines(board.game):
        stones = [cells[cell] for cell in line if cells[cell]]
        if len(set(stones)) < 2:
            for cell in line:
                weights[cell] += 1 << len(stones)
    image = geometry.symmetries(board.game)[max(view, 0)]
    return sorted(board.legal_moves(), key=lambda move: (-weights[move], image[move]))
