"""The native solvers, as a long solve uses them."""

from collections.abc import Callable
from functools import cached_property, reduce
from hashlib import sha256
from importlib import import_module
from math import inf
from operator import xor
from pathlib import Path
from time import perf_counter

from inarow._core.board import BaseBoard, as_board
from inarow._core.geometry import lines, symmetries
from inarow._core.zobrist import key_bits, phase_key, stone_keys
from inarow._proofs.prover import Bounds, after, answered
from inarow._proofs.share import Estimator
from inarow.native.board import Board
from inarow.native.core.control import SearchControl
from inarow.native.solve.kernels import table_format
from inarow.native.solve.questions import Questions
from inarow.native.solve.solver import Solver, first_bounds, guess_between
from inarow.native.tt import records
from inarow.results import Progress, ProofProgress, Stats

_COSTLY_WORK = 10
_LIKELY_MOVES = 3
_UNLIMITED = 250  # as in free/node.pxi


class NativeProver:
    def __init__(self, root: Board, solver: Solver, control: SearchControl) -> None:
        self._root, self._solver, self._control = root, solver, control
        self._view = _view_of(root)
        self._questions = Questions(solver, control, self._on_report, self._view)
        self._children: dict[int, int] = {}  # of the position under search: moves by canonical key
        self._last_in: dict[int, int] = {}  # for that position's key, the move that the solver was last in
        self._key = 0
        self.report: Callable[[], object] = lambda: None

    def saved_table(self) -> "SavedTable":
        return SavedTable(self._solver, self._view)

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
        moves = board.legal_moves() if board.game.gravity and seconds < inf else []
        self._key, self._children = board.key, {after(board, [move]).canonical_key: move for move in moves}
        self._questions.allow(deadline - perf_counter())
        found = self._questions.ask(as_board(Board, board), guess)
        if found is None:
            self.check()
            return None
        return answered(board, guess, found[0], _as_move(found[1]))

    def order(self, board: BaseBoard) -> list[int]:
        """With gravity: the solver's own choice, and then outwards from the centre."""
        moves, game = board.legal_moves(), board.game
        if game.gravity:
            first = self._last_in.get(board.key)
            return sorted(moves, key=lambda move: (move != first, abs(2 * move + 1 - game.width)))
        return _heaviest_first(board, self._view)

    def check(self) -> None:
        self._questions.check()

    def read(self) -> Stats:
        return self._control.read()

    def _first_bounds(self, board: BaseBoard, seconds: float) -> Bounds:
        self._questions.allow(seconds)
        lower, upper, move = first_bounds(self._solver, as_board(Board, board), self._control)
        if lower < upper and self._solver.threats is not None:
            self.check()
        return Bounds(lower, upper, _as_move(move))

    def _on_report(self) -> None:
        for key, move in self._children.items():
            if self._questions.is_in(key):
                self._last_in = {self._key: move}
        self.report()


class SavedTable:
    def __init__(self, solver: Solver, view: int) -> None:
        self._game, self._view = solver.rules.game, view
        self._module, narrow = table_format(self._game, solver.table)
        self._records = records.Records(solver.table, narrow, key_bits(self._game))

    @cached_property
    def build(self) -> str:
        # What an entry means is each solver's own affair. A version number for it could be forgotten.
        modules = self._module, records.__name__, "inarow.native.core.position", "inarow.native.core.renju"
        files = (Path(str(import_module(name).__file__)) for name in modules)
        return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]

    def fresh(self, least_nodes: float) -> bytes:
        return self._records.fresh(max(int(least_nodes).bit_length() - 1, 4))

    def restore(self, records: bytes) -> None:
        self._records.restore(records)

    def has_answered(self, board: BaseBoard, guess: int) -> bool:
        if self._view < 0:
            found = self._records.find(board.canonical_key)
            return found is not None and found[0] > guess and found[2] >= _COSTLY_WORK
        # The free solver's entries bound the moves that the attacker needs: see free/state.pxi.
        game, defending = self._game, guess < 0
        attacker, score = (3 - board.turn, -guess) if defending else (board.turn, guess + 1)
        budget = _UNLIMITED if score == 1 else (game.cells + 3 - 2 * score - board.ply - defending) >> 1
        stones, empties = stone_keys(game)
        key = defending | defending << 103
        for cell, player in zip(symmetries(game)[self._view], board.cells, strict=True):
            key ^= stones[cell] if player == attacker else 0 if player else empties[cell]
        found = self._records.find(key)
        if found is None or found[2] < _COSTLY_WORK:
            return False
        return found[0] > budget if defending else found[1] <= budget

    def likely_moves(self, board: BaseBoard) -> list[int]:
        return (
            board.legal_moves() if board.game.gravity else _heaviest_first(board, self._view)[:_LIKELY_MOVES]
        )


class Estimates:
    """Adds the share done and the time left to the reports of a plain solve."""

    def __init__(self, root: Board, solver: Solver) -> None:
        self._root, table = root, SavedTable(solver, _view_of(root))
        self._estimator = Estimator(root, table.has_answered, table.likely_moves)

    def report(self, progress: Progress) -> ProofProgress:
        lower, upper = progress.lower, progress.upper
        guess = guess_between(self._root, lower, upper) if lower < upper else lower - 1
        return self._estimator.report(progress, guess)


def _as_move(move: int) -> int | None:
    return None if move < 0 else move


def _view_of(board: BaseBoard) -> int:
    """The symmetry under which the free solver would see this root, or -1 for the other solvers."""
    game, cells = board.game, board.cells
    if game.gravity or game.rule != "freestyle":
        return -1
    keys, phase = stone_keys(game), phase_key(game) * (board.turn != 1 + board.ply % 2)
    images = [
        reduce(xor, (keys[player - 1][image[cell]] for cell, player in enumerate(cells) if player), phase)
        for image in symmetries(game)
    ]
    return images.index(min(images))


def _heaviest_first(board: BaseBoard, view: int) -> list[int]:
    """By Erdős and Selfridge's weights, as in the solvers without gravity: each stone doubles a line."""
    cells, weights = board.cells, [0] * board.game.cells
    for line in lines(board.game):
        stones = [cells[cell] for cell in line if cells[cell]]
        if len(set(stones)) < 2:
            for cell in line:
                weights[cell] += 1 << len(stones)
    image = symmetries(board.game)[max(view, 0)]
    return sorted(board.legal_moves(), key=lambda move: (-weights[move], image[move]))
