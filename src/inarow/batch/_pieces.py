"""Batches of rows, cut into pieces for an executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice

from inarow._io.executors import Cancellation, result_of, submit
from inarow.batch.positions import Cells, Rows, Scores

_REPORT_SECONDS = 0.1
_PIECES = 256  # A batch is cut into this many, or more if they would be too large.
_LARGEST_PIECE = 256
_PIECES_IN_FLIGHT = 1024

_Task = Callable[[Cells, Scores, Cancellation], Scores]


@dataclass
class _Batch:
    task: _Task
    cells: Cells
    scores: Scores
    pieces: Iterator[Rows]
    size: int
    done: int = 0


class PieceQueue:
    """A batch is known by its array of scores, which is written only during `finish`."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._batches: dict[int, _Batch] = {}
        self._flying: dict[Future[Scores], tuple[_Batch, Rows, Cancellation]] = {}

    def add(self, task: _Task, cells: Cells, rows: Rows, scores: Scores) -> None:
        """Puts a batch last in the queue, unless it is there already."""
        size = min(len(rows) // _PIECES + 1, _LARGEST_PIECE)
        pieces = (rows[start : start + size] for start in range(0, len(rows), size))
        self._batches.setdefault(id(scores), _Batch(task, cells, scores, pieces, len(rows)))

    def finish(self, scores: Scores, report: Callable[[int], object]) -> None:
        """Waits for one batch, while the others go on too. If it raises, they are all given up."""
        awaited = self._batches[id(scores)]
        try:
            self._submit()
            while awaited.done < awaited.size:
                for future in wait(self._flying, _REPORT_SECONDS, FIRST_COMPLETED).done:
                    batch, piece, _ = self._flying.pop(future)
                    batch.scores[piece] = result_of(future)
                    batch.done += len(piece)
                self._submit()
                report(awaited.done)
            del self._batches[id(scores)]
        except BaseException:
            self._batches.clear()
            while self._flying:
                future, (_, _, cancellation) = self._flying.popitem()
                cancellation.cancel()
                future.cancel()
            raise

    def _submit(self) -> None:
        for batch in self._batches.values():
            for piece in islice(batch.pieces, _PIECES_IN_FLIGHT - len(self._flying)):
                cancellation = Cancellation()
                future = submit(
                    self._executor, batch.task, batch.cells[piece], batch.scores[piece], cancellation
                )
                self._flying[future] = batch, piece, cancellation
