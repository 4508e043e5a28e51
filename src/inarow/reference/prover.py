"""The reference solver, as a long solve uses it."""

from collections.abc import Callable
from math import inf
from time import perf_counter

from inarow._core.board import BaseBoard, as_board, unchecked
from inarow._core.limits import Interrupted
from inarow._proofs.prover import Bounds, SavedTable, answered
from inarow._proofs.share import Fork
from inarow.game import Game
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.solver import Solver
from inarow.results import Stats


class ReferenceProver:
    def __init__(self, game: Game, solver: Solver, control: SearchControl) -> None:
        self._game, self._solver, self._control, self._deadline = game, solver, control, control.deadline
        self.report: Callable[[], object] = lambda: None

    def saved_tables(self) -> list[SavedTable]:
        """Its entries do not say what they cost."""
        return []

    def first_bounds(self, board: BaseBoard) -> Bounds:
        return Bounds(*self._solver.bounds(as_board(Board, board)))

    def next_guess(self, board: BaseBoard, lower: int, upper: int) -> int:
        cut = (upper - lower) // 4  # Questions about quick wins and losses are the cheapest.
        return lower + cut if -lower > upper else upper - 1 - cut

    def ask(self, board: BaseBoard, guess: int, seconds: float) -> Bounds | None:
        position = as_board(Board, board).copy()
        if position.is_over:
            return self.first_bounds(position)
        self._control.deadline = min(self._deadline, perf_counter() + seconds)
        best, moves = -board.game.cells, self._solver.moves(position)
        try:
            for move in moves:
                position.push(move)
                best = max(best, -self._solver.alphabeta(position, -guess - 1, -guess))
                position.pop()
                if best > guess:
                    return answered(board, guess, best, move)
        except Interrupted:
            self.check()
            return None
        return answered(board, guess, best, moves[0])

    def order(self, board: BaseBoard) -> list[int]:
        first = self._solver.moves(as_board(Board, board))
        return first + [move for move in board.legal_moves() if move not in first]

    def good_cell(self, stones: bytearray, player: int, must_win: bool, reply: int) -> int | None:
        board = unchecked(Board, self._game, tuple(stones), player)
        found = self.ask(board, must_win - 1, inf)
        if not found or found.lower < must_win or found.move is None:
            return None
        board.push(found.move)
        return next(cell for cell, stone in enumerate(board.cells) if stone != stones[cell])

    def wins_by_threats(self, stones: bytearray, player: int) -> bool:
        return False

    def pairing(self, stones: bytearray, player: int) -> None:
        return None

    def path(self) -> list[Fork]:
        return []

    def check(self) -> None:
        if self._control.stopped or perf_counter() > self._deadline:
            raise Interrupted

    def read(self) -> Stats:
        return self._control.read()
