"""The reference engine: the public calls, on top of the plain searches beside it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from inarow import _checks
from inarow._core.board import BaseBoard, as_board
from inarow._core.book import BookOption, book_for, open_option
from inarow._core.engine import BaseEngine, Report, Rows
from inarow._core.evaluation import checked_weights
from inarow._core.expected import REFERENCE_SCALE
from inarow._core.hooks import Hooks, Order
from inarow._core.limits import Interrupted, Limits, node_limit, refuse_long_solve
from inarow._core.requests import Request
from inarow._core.threats import forced_win, open_bounds
from inarow._proofs.prover import Prover, with_prover
from inarow.errors import SearchStopped
from inarow.game import Game
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.minimax import MinimaxSearcher
from inarow.reference.prover import ReferenceProver
from inarow.reference.root import Root
from inarow.reference.solver import Solver
from inarow.results import Progress, SearchResult, Solution, weakened

if TYPE_CHECKING:
    from concurrent.futures import Executor

_T = TypeVar("_T")


class Engine(BaseEngine):
    """Solves and searches positions of any game. It always uses one thread, whatever `threads` says."""

    def __init__(self, hash_mb: float = 64, threads: int = 1, book: BookOption = True) -> None:
        self._table_bytes = _checks.table_bytes(hash_mb)
        _checks.whole("threads", threads, 1, _checks.MAX_THREADS)
        self._book = open_option(book)
        self._options = hash_mb, threads, self._book
        self._control = SearchControl()
        self._solver: Solver | None = None
        self._searcher: MinimaxSearcher | None = None
        # What the exact search under way has proven about the position that it was given.
        self._lower = self._upper = 0
        self._move: int | None = None
        self._scores: dict[int, int] = {}

    def solve(
        self,
        board: BaseBoard,
        *,
        weak: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[Progress], object] | None = None,
        resume: str | PathLike[str] | None = None,
        executor: "Executor | None" = None,
        evidence: str | PathLike[str] | None = None,
        complete: bool = False,
    ) -> Solution:
        """The exact score and a best move. With `weak`, only whether it is a win, a draw or a loss.

        With `nodes`, it searches as a new engine with one thread would, so it always stops at the same point.
        A long solve can keep its work in the file `resume`, and carry on from there after any stop. It can
        spread over an `executor`'s workers, and write the top of its proof to the file `evidence`.
        With `complete`, a weak solve writes the whole proof instead, which leaves nothing on trust.
        """
        if resume is not None or executor is not None or evidence is not None or complete is not False:
            from inarow._proofs.solve import solve_long
            from inarow._proofs.tasks import WorkerEngine

            refuse_long_solve(nodes)
            position, workers = (
                as_board(Board, board).copy(),
                WorkerEngine(type(self), self._options[0], self._book),
            )
            return solve_long(
                self, workers, position, weak, time, progress, resume, executor, evidence, complete
            )
        with self._proving(board, weak, time, nodes, progress) as (solver, position):
            for self._lower, self._upper, self._move in _narrow(solver, position, weak):
                pass
            plies = None if weak else position.game.plies_left(position.ply, self._lower)
            stats = self._control.read()
            if not weak and not self._lower and position.game.rule == "renju":
                plies = len(solver.best_line(position, 0, self._move))  # X may run out of legal moves.
            return Solution(self._lower, self._move, plies, stats)

    def analyse(
        self,
        board: BaseBoard,
        *,
        weak: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> dict[int, int]:
        """For each legal move, the mover's exact score after choosing it."""
        with self._proving(board, weak, time, nodes, progress) as (solver, position):
            for move in position.legal_moves():
                position.push(move)
                *_, (reply_score, _, _) = _narrow(solver, position, weak)
                position.pop()
                self._scores[move] = -reply_score
                if -reply_score >= self._lower:
                    self._lower, self._move = -reply_score, move
            return self._scores

    def best_line(self, board: BaseBoard, *, time: float | None = None) -> list[int]:
        """The moves of perfect play, from this position to the end of the game."""
        with self._proving(board, False, time, None, None) as (solver, position):
            for self._lower, self._upper, self._move in _narrow(solver, position, False):
                pass
            return solver.best_line(position, self._lower, self._move)

    def forced_win(
        self,
        board: BaseBoard,
        *,
        threes: bool = True,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[str], object] | None = None,
    ) -> list[int] | None:
        """The moves of some win by threats for the side to move, up to the winning stone.

        None means that it has no win by fours and threes, or without `threes` by fours alone. The win need
        not be the shortest. `progress` gets "fours", and then "fours and threes", as each is ruled out.
        """
        position, threes = as_board(Board, board).copy(), _checks.flag("threes", threes)
        _checks.callback("progress", progress)
        seconds, limit, ruled_out = _checks.seconds(time), node_limit(nodes), progress or (lambda _: None)
        with self._control.running(seconds):
            self._control.node_limit = limit
            try:
                return (
                    None if position.is_over else forced_win(position, threes, self._control.tick, ruled_out)
                )
            except Interrupted:
                raise SearchStopped(*open_bounds(position), stats=self._control.read()) from None

    def search(
        self,
        board: BaseBoard,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        step: int = 2,
        weights: Iterable[int] | None = None,
        evaluate: object = None,
        order: Order | None = None,
        symmetric: bool = False,
        progress: Callable[[SearchResult], object] | None = None,
    ) -> SearchResult:
        """The minimax value of `Board.evaluate(weights)`, deepening `step` plies at a time up to a limit.

        It returns the last iteration that finished, and passes each one to `progress`.

        `evaluate` replaces that count with an int for the side to move. It is a function of a Board, or
        compiled code: `int32 (const uint8* cells, int32 width, int32 height, int32 turn)`. Say `symmetric`
        if it gives mirror images one value. `order` is a function of a Board that lists moves, best first.
        """
        position = as_board(Board, board).copy()
        limits = Limits.checked(depth, time, nodes, step)
        hooks = Hooks.checked(evaluate, order, symmetric, weights)
        game, weights = position.game, checked_weights(position.game, weights)
        _checks.callback("progress", progress)
        with self._control.running(limits.seconds):
            if self._searcher is None or (self._searcher.game, self._searcher.weights) != (game, weights):
                self._searcher = MinimaxSearcher(game, weights, self._table_bytes, self._control)
            searcher = self._searcher
            if evaluate is not None:  # Even the same function may have learnt something since the last call.
                searcher = MinimaxSearcher(game, weights, self._table_bytes, self._control)
            result = searcher.deepen(position, limits, hooks, progress or (lambda _: None))
            return replace(result, stats=self._control.read())

    def _stop_search(self) -> None:
        self._control.stopped = True

    def clear(self) -> None:
        """Forgets everything that earlier calls found."""
        with self._control.running(0):
            self._solver = self._searcher = None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._options

    def _search_root(self, board: BaseBoard, request: Request, report: Report | None) -> Rows:
        with self._control.running(inf):
            root = Root(as_board(Board, board), request, self._solver_for(board.game), self._control)
            return root.run(lambda rows: None if report is None else report(rows, self._control.read()))

    def _scale(self, game: Game) -> int:
        return REFERENCE_SCALE

    def _solver_for(self, game: Game) -> Solver:
        if self._solver is None or self._solver.game != game:
            self._solver = self._fresh_solver(game)
        return self._solver

    def _fresh_solver(self, game: Game) -> Solver:
        return Solver(game, self._table_bytes, book_for(game, self._book), self._control)

    @contextmanager
    def _proving(
        self,
        board: BaseBoard,
        weak: bool,
        time: float | None,
        nodes: int | None,
        progress: Callable[[Progress], object] | None,
    ) -> Iterator[tuple[Solver, Board]]:
        """Lends out the game's solver and a copy of the board, and turns an abort into SearchStopped."""
        position = as_board(Board, board).copy()
        _checks.flag("weak", weak)
        seconds, limit = _checks.seconds(time), node_limit(nodes)
        _checks.callback("progress", progress)

        def report() -> None:
            if progress is not None:
                progress(Progress(self._lower, self._upper, self._control.read()))

        with self._control.running(seconds, report):
            self._control.node_limit = limit
            solver = (self._solver_for if nodes is None else self._fresh_solver)(position.game)
            self._lower, self._upper = (weakened(bound, weak) for bound in solver.bounds(position))
            self._move, self._scores = None, {}
            try:
                yield solver, position
            except Interrupted:
                raise SearchStopped(
                    self._lower, self._upper, self._move, self._control.read(), self._scores
                ) from None


@with_prover.register(Engine)
def _lend_prover(engine: Engine, root: BaseBoard, seconds: float, function: Callable[[Prover], _T]) -> _T:
    prover: ReferenceProver
    with engine._control.running(seconds, lambda: prover.report()):
        prover = ReferenceProver(root.game, engine._solver_for(root.game), engine._control)
        return function(prover)


def _narrow(solver: Solver, board: Board, weak: bool) -> Iterator[tuple[int, int, int | None]]:
    """Ever tighter (lower, upper, a move that reaches lower), until the bounds meet at the score."""
    lower, upper = (weakened(bound, weak) for bound in solver.bounds(board))
    moves = solver.moves(board)
    best = None
    yield lower, upper, best
    asked = count()
    while moves and (lower < upper or best is None):
        # Is any move worth more than the guess? Questions about quick wins and losses are the cheapest to
        # answer, so guesses cut into the end that is further from a draw: a little at first, then by thirds.
        cut = min(next(asked) // 4, (upper - lower) // 3)
        guess = min(lower + cut, upper - 1) if -lower > upper else upper - 1 - cut
        highest = -board.game.cells
        for move in moves:
            board.push(move)
            highest = max(highest, weakened(-solver.alphabeta(board, -guess - 1, -guess), weak))
            board.pop()
            if highest > guess:
                lower, best = highest, move
                break
        else:
            upper = highest
        yield lower, upper, best
