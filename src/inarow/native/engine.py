"""The native engine: checks each call's input, and hands it to the compiled searches."""

from collections.abc import Callable
from functools import partial

from inarow import _checks
from inarow._baseboard import BaseBoard
from inarow._bookfile import BookOption, open_option
from inarow.native._prover import Prover
from inarow.native._table import Table
from inarow.native._watch import Watch
from inarow.native.board import Board
from inarow.native.kernels import make_solver
from inarow.results import Progress, Solution


class Engine:
    """Solves and searches positions of any game, one call at a time, keeping what it learns between calls."""

    def __init__(self, hash_mb: float = 64, threads: int = 1, book: BookOption = True) -> None:
        self._table = Table(_checks.table_bytes(hash_mb))
        threads = _checks.whole("threads", threads, 1, _checks.MAX_THREADS)
        self._book = open_option(book)
        self._options = hash_mb, threads, self._book
        self._watch = Watch()
        self._prover = Prover(
            self._watch, partial(make_solver, table=self._table, book=self._book, threads=threads)
        )

    def solve(
        self,
        board: BaseBoard,
        *,
        weak: bool = False,
        time: float | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Solution:
        """The exact score and a best move. With `weak`, only whether it is a win, a draw or a loss."""
        _checks.callback("progress", progress)
        return self._prover.solve(Board._of(board), weak, _checks.seconds(time), progress)

    def analyse(
        self,
        board: BaseBoard,
        *,
        weak: bool = False,
        time: float | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> dict[int, int]:
        """For each legal move, the mover's exact score after choosing it."""
        _checks.callback("progress", progress)
        return self._prover.analyse(Board._of(board), weak, _checks.seconds(time), progress)

    def best_line(self, board: BaseBoard, *, time: float | None = None) -> list[int]:
        """The moves of perfect play, from this position to the end of the game."""
        return self._prover.best_line(Board._of(board), _checks.seconds(time))

    def stop(self) -> None:
        """Ends the call that is running, from any thread. With none running it does nothing."""
        self._watch.stop()

    def clear(self) -> None:
        """Forgets everything that earlier calls found."""
        self._watch.run(self._table.clear)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._options
