"""The native engine: checks each call's input, and hands it to the compiled searches."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from inarow import _checks
from inarow._core.board import BaseBoard, as_board
from inarow._core.book import BookOption, open_option
from inarow._core.engine import BaseEngine, Report, Rows
from inarow._core.evaluation import checked_weights
from inarow._core.expected import native_scale
from inarow._core.hooks import Hooks, Order
from inarow._core.limits import MAX_NODES, OUT_OF_NODES, Interrupted, Limits, node_limit, refuse_long_solve
from inarow._core.requests import Request
from inarow._core.threats import forced_win, open_bounds
from inarow._proofs.prover import Prover, with_prover
from inarow._proofs.share import Estimator
from inarow.errors import SearchStopped
from inarow.game import Game
from inarow.native.board import Board
from inarow.native.core.control import SearchControl
from inarow.native.core.kernels import gomoku_kernel, is_gomoku
from inarow.native.minimax.deepening import search
from inarow.native.resources import EngineResources
from inarow.native.solve.driver import Driver
from inarow.native.solve.solver import guess_between
from inarow.results import Progress, SearchResult, Solution

if TYPE_CHECKING:
    from concurrent.futures import Executor

_T = TypeVar("_T")

_SHORTENING_NODES = 50_000  # what `forced_win` spends on a shorter line, where it has no limit


class Engine(BaseEngine):
    """Solves, searches and plays positions of any game.

    It remembers results between calls in a transposition table of `hash_mb` megabytes. At five in a row
    without gravity it has three such tables. `threads` work together on one call. `book` is True for the
    shipped opening books, False for none, or a `Book` or its path.

    An engine runs one call at a time, and never changes your board. Calls release the GIL, so threads can
    search at once if each has its own engine.
    """

    def __init__(self, hash_mb: float = 64, threads: int = 1, book: BookOption = True) -> None:
        table_bytes = _checks.table_bytes(hash_mb)
        threads = _checks.whole("threads", threads, 1, _checks.MAX_THREADS)
        self._book = open_option(book)
        self._options = hash_mb, threads, self._book
        self._control = SearchControl()
        self._resources = EngineResources(table_bytes, self._book, threads)
        self._driver = self._new_driver()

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
        """The position's exact score for the side to move, and a best move.

        A score is positive for a win, 0 for a draw and negative for a loss. The sooner a win, the higher it
        scores. With `weak`, the score is only 1, 0 or -1, which is quicker to find.

        If `time` in seconds or `nodes` runs out, it raises `SearchStopped` with the bounds proven so far. A
        limit in nodes always stops at the same point, because the search then uses one thread and an empty
        table. `progress` is called ten times a second with a `ProofProgress`.

        The other options are for long solves. `resume` names a file that keeps the work, so that the same
        call carries on after any stop. `executor` shares the work among its workers. `evidence` names a file
        for the top of the proof, or with `weak` and `complete`, for the whole proof.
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
        if weak is False and time is None and nodes is None and progress is None and type(board) is Board:
            # Checking the options would take as long as solving an endgame.
            return self._driver.solve(board, False, inf, None)
        _checks.callback("progress", progress)
        position, limit = as_board(Board, board), None if nodes is None else node_limit(nodes)
        progress = None if progress is None else self._estimating(position.copy(), progress)
        return self._driver.solve(
            position, _checks.flag("weak", weak), _checks.seconds(time), progress, limit
        )

    def analyse(
        self,
        board: BaseBoard,
        *,
        weak: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> dict[int, int]:
        """A dict from each legal move to the exact score that it gives the player who makes it.

        The options are as for `solve`. If a limit runs out, the `SearchStopped` that it raises has the moves
        that were finished, as `scores`.
        """
        if weak is False and time is None and nodes is None and progress is None and type(board) is Board:
            # Checking the options would take as long as a look-up in the book.
            return self._driver.analyse(board, False, inf, None)
        _checks.callback("progress", progress)
        position, limit = as_board(Board, board), None if nodes is None else node_limit(nodes)
        return self._driver.analyse(
            position, _checks.flag("weak", weak), _checks.seconds(time), progress, limit
        )

    def best_line(self, board: BaseBoard, *, time: float | None = None) -> list[int]:
        """The moves of perfect play, from this position to the end of the game."""
        return self._driver.best_line(as_board(Board, board), _checks.seconds(time))

    def forced_win(
        self,
        board: BaseBoard,
        *,
        threes: bool = True,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[str], object] | None = None,
    ) -> list[int] | None:
        """The moves of a win by threats for the side to move, up to the winning stone, or None.

        A four threatens to win at once, and a three threatens a four that cannot be stopped. None means that
        there is no win by fours and threes, or with `threes=False`, by fours alone. If `time` or `nodes` runs
        out before that is known, it raises `SearchStopped`.

        At five in a row it goes on to look for a shorter win, or if it has none, for one that needs quiet
        moves. `progress` gets "fours", and then "fours and threes", as each is ruled out. It gets "out of
        nodes" last, if that limit cuts short the search of quiet moves.
        """
        position, threes = as_board(Board, board).copy(), _checks.flag("threes", threes)
        _checks.callback("progress", progress)
        seconds, limit, ruled_out = _checks.seconds(time), node_limit(nodes), progress or (lambda _: None)

        def find() -> list[int] | None:
            if nodes is not None:
                self._control.limit_nodes(limit)
            if position.is_over:
                return None
            if not is_gomoku(game := position.game):
                return forced_win(position, threes, self._control.count_node, ruled_out)
            kernel = gomoku_kernel(game)
            prover = kernel.GomokuProver(game, self._resources.table.size)
            shortening = _SHORTENING_NODES if seconds == inf and nodes is None else MAX_NODES
            line: list[int] | None = kernel.forced_win(
                prover, position, threes, shortening, self._control, ruled_out
            )
            if line is None and self._control.read().nodes > limit:
                ruled_out(OUT_OF_NODES)
            return line

        try:
            return self._control.run(find, seconds)
        except Interrupted:
            raise SearchStopped(*open_bounds(position), stats=self._control.read_stopped()) from None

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
        """The minimax value at a limited depth, by alpha-beta, with the line that leads to it.

        Give at least one of `depth`, `time` and `nodes`. It searches `step` plies deeper each time, passes
        each result to `progress`, and returns the last one that it finished.

        Where it stops, it judges a position by `Board.evaluate(weights)`, or by your own `evaluate`. That
        gives an int for the side to move, and is a function of a Board or compiled code of the type `int32
        (const uint8* cells, int32 width, int32 height, int32 turn)`. Pass `symmetric=True` if it gives mirror
        images the same value. `order` is a function that lists a Board's moves, best first.
        """
        position = as_board(Board, board)
        limits = Limits.checked(depth, time, nodes, step)
        game, hooks = position.game, Hooks.checked(evaluate, order, symmetric, weights)
        if evaluate is None:
            searcher = partial(self._resources.minimax_searcher, game, checked_weights(game, weights))
        else:
            searcher = partial(self._resources.fresh_searcher, game, hooks.symmetric, limits)
        _checks.callback("progress", progress)
        return search(self._control, position, searcher, limits, hooks, progress)

    def _stop_search(self) -> None:
        self._control.stop()

    def clear(self) -> None:
        """Forgets everything that earlier calls found."""
        self._control.run(self._resources.clear)
        self._driver = self._new_driver()  # The old one keeps a solver, and with it a prover.

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._options

    def _new_driver(self) -> Driver:
        return Driver(self._control, self._resources.solvers.main, self._resources.solvers.fresh)

    def _estimating(
        self, root: Board, progress: Callable[[Progress], object]
    ) -> Callable[[Progress], object]:
        estimator = Estimator()

        def report(plain: Progress) -> object:
            lower, upper = plain.lower, plain.upper
            guess = guess_between(root, lower, upper) if lower < upper else lower - 1
            return progress(estimator.report(plain, guess, self._control.path()))

        return report

    def _search_root(self, board: BaseBoard, request: Request, report: Report | None) -> Rows:
        control, resources = self._control, self._resources

        def run() -> Rows:
            root = resources.root(board.game, request.handicap.nodes)
            tell = None if report is None else lambda: report(root.rows(), control.read())
            return root.run(as_board(Board, board), request, control, resources.solvers, tell)

        return control.run(run, inf)

    def _scale(self, game: Game) -> int:
        return native_scale(game)


@with_prover.register(Engine)
def _lend_prover(engine: Engine, root: BaseBoard, seconds: float, function: Callable[[Prover], _T]) -> _T:
    from inarow.native.prover import NativeProver

    def run() -> _T:
        solver = engine._resources.solvers.main(root.game)
        return function(NativeProver(as_board(Board, root), solver, engine._control))

    return engine._control.run(run, seconds)
