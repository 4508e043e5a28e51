"""Scoring a file's chunks through a resume file, so that nothing proven is proven twice.

An entry is `{"rows": [numbers, from 0], "scores": [a list for each]}`, all within one chunk. ILLEGAL stands
for an illegal move, and for one that is not proven yet.
"""

import pickle
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import IO, NamedTuple

import numpy as np

from inarow._datasets.rows import CHUNK_ROWS
from inarow._io.journal import Journal, ResumeError
from inarow.batch.positions import Positions, Rows, Scores
from inarow.batch.runners import Runner
from inarow.native.bulk import ILLEGAL

_SAVE_SECONDS = 3.0
_ENTRY_CHARACTERS = 9000
_LONGEST_ENTRY = CHUNK_ROWS  # rows from its first to its last


class _BegunChunk(NamedTuple):
    start: int
    positions: Positions
    wanted: Rows
    scores: Scores
    saved: Scores


class Checkpoint:
    """The entries of several earlier runs are in no one order, so they wait in `spool` under an index."""

    def __init__(self, journal: Journal, runner: Runner, spool: IO[bytes]) -> None:
        self._journal, self._runner, self._spool = journal, runner, spool
        self._index: list[tuple[int, int]] = []  # an entry's first row, and its place in the spool
        self._trusted = False
        self._chunks: deque[_BegunChunk] = deque()
        width = runner.question.blank_scores(0).shape[1]
        for entry in journal.entries():
            try:
                rows = np.array(entry["rows"], np.int64)
                scores = np.array(entry["scores"], np.int16).reshape(len(rows), width)
                self._index.append((int(rows[0]), spool.tell()))
            except (LookupError, OverflowError, TypeError, ValueError):
                raise journal.damaged() from None
            pickle.dump((rows, scores), spool)
        self._index.sort()

    def begin(self, start: int, positions: Positions) -> None:
        """Takes on the chunk that begins with row `start`. An executor may work on it ahead of its turn."""
        scores, wanted = self._restore(start, positions), positions.distinct
        wanted = wanted[positions.unproven(scores, self._runner.question.per_move)[wanted].any(axis=1)]
        self._chunks.append(_BegunChunk(start, positions, wanted, scores, scores.copy()))
        self._runner.announce(positions.cells, wanted, scores)

    def finish(self, progress: Callable[[float], object]) -> Scores:
        """The scores of the earliest chunk that was begun."""
        _, positions, wanted, scores, _ = self._chunks[0]
        due = perf_counter() + _SAVE_SECONDS

        def report(done: int) -> None:
            nonlocal due
            progress(done / len(wanted))
            if perf_counter() >= due:
                self._save()
                due = perf_counter() + _SAVE_SECONDS

        try:
            self._runner.run(positions.cells, wanted, scores, report)
        finally:
            self._save()
        self._chunks.popleft()
        progress(1)
        positions.copy_to_duplicates(scores)
        return scores

    def _save(self) -> None:
        for start, _, wanted, scores, saved in self._chunks:
            found = scores[wanted]  # Threads are still writing.
            fresh = (found != saved[wanted]).any(axis=1)
            saved[wanted] = found
            self._append(start + wanted[fresh], found[fresh])

    def _restore(self, start: int, positions: Positions) -> Scores:
        scores = self._runner.question.blank_scores(len(positions.cells))
        first, last = (
            bisect_left(self._index, (row, 0)) for row in (start - _LONGEST_ENTRY, start + len(scores))
        )
        for _, place in self._index[first:last]:
            self._spool.seek(place)
            rows, found = pickle.load(self._spool)
            inside = (rows >= start) & (rows < start + len(scores))
            rows, found = rows[inside] - start, found[inside]
            scores[rows] = np.where(found == ILLEGAL, scores[rows], found)
        restored = np.flatnonzero((scores != ILLEGAL).any(axis=1))
        if len(restored) and not self._trusted:
            # Scores go by row number, and an earlier release may have read the rows otherwise.
            rows = restored[:: len(restored) // 8 + 1]
            found = self._runner.glance(positions.cells[rows])
            if ((found != scores[rows]) & (found != ILLEGAL) & (scores[rows] != ILLEGAL)).any():
                raise ResumeError(f"{self._journal.path} has scores of other rows: delete it to start afresh")
            self._trusted = True
        return scores

    def _append(self, rows: Rows, scores: Scores) -> None:
        size = _ENTRY_CHARACTERS // (7 * scores.shape[1] + 16)
        parts = [slice(first, first + size) for first in range(0, len(rows), size)]
        if parts:
            self._journal.append(
                *({"rows": rows[at].tolist(), "scores": scores[at].tolist()} for at in parts)
            )
