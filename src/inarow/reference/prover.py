"""The reference solver, as a long solve uses it."""

from collections.abc import Callable
from time import perf_counter

from inarow._core.board import BaseBoard, as_board
from inarow._core.limits import Interrupted
from inarow._proofs.prover import Bounds, answered
from inarow._proofs.share import Fork
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.solver import Solver
from inarow.results import Stats


class ReferenceProver:
    def __init__(self, solver: Solver, control: SearchControl) -> None:
        self._solver, self._control, self._deadline = solver, control, control.deadline
        self.report: Callable[[], object] = lambda: None

    def saved_table(self) -> None:
        """Its entries do not say what they cost."""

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

    def path(self) -> list[Fork]:
        return []

    def check(self) -> None:
        if self._control.stopped or perf_counter() > self._deadline:
            raise Interrupted

    def read(self) -> Stats:
        return self._control.read()
