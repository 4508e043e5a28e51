"""Labelling a data set a chunk at a time, so that memory stays flat and a killed run can carry on.

The resume file holds scores, and no output. Each run writes the whole output afresh, taking the scores that
it can from there, so no row can be lost or doubled. The output gets its name only when it is complete.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np

from inarow._datasets.positions import Hints, Layout, find_layout
from inarow._datasets.readers import Source
from inarow._datasets.rows import Dataset, plain_name
from inarow._datasets.writers import Chunk, Headings, writer_for
from inarow._io.atomic import draft_of, replacing
from inarow._io.journal import Entry, Journal, resume_path
from inarow.batch._positions import Mask, Positions, Rows, Scores
from inarow.batch._runners import Runner
from inarow.errors import OptionError
from inarow.native.bulk import ILLEGAL, Question
from inarow.notation import format_move
from inarow.results import WIN

_SAVE_SECONDS = 3.0
_ENTRY_CHARACTERS = 9000


class Summary(NamedTuple):
    rows: int
    bad: int


def label(
    path: Path,
    output: Path,
    runner: Runner,
    hints: Hints,
    *,
    progress: Callable[[float], object],
    complain: Callable[[str], object],
) -> Summary:
    """`progress` gets the share of the file that is done, and `complain` what is wrong with each bad row."""
    write, question = writer_for(output), runner.question
    draft = draft_of(output)
    if any(taken.exists() and taken.samefile(path) for taken in (output, draft, resume_path(output))):
        raise OptionError(f"writing {output} would overwrite the input: choose another name")
    source = Source(path)
    dataset = source.read(question.game, hints.base, hints.column)
    layout = find_layout(question.game, dataset, hints)
    rows = bad = 0

    def report(before: float, step: float, done: float) -> None:
        progress(before + step * done)

    def chunks(checkpoint: _LabelCheckpoint) -> Iterator[Chunk]:
        nonlocal rows, bad
        before = 0.0
        for chunk in dataset.chunks():
            positions, faults = layout.read(chunk)
            for index in sorted(faults):
                complain(f"{dataset.unit} {chunk[index].number}: {faults[index]}")
            step = max(source.share - before, 0)
            scores = checkpoint.score(rows, positions, partial(report, before, step))
            yield Chunk(chunk, *_labels(question, positions, scores))
            rows, bad, before = rows + len(chunk), bad + len(faults), before + step

    with Journal(resume_path(output), _describe(path, question, hints)) as journal:
        with replacing(output, locked=True) as file:
            write(
                file, _headings(dataset, layout, question, hints), chunks(_LabelCheckpoint(journal, runner))
            )
        journal.path.unlink()
    return Summary(rows, bad)


def _describe(path: Path, question: Question, hints: Hints) -> Entry:
    """Everything that the scores depend on."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    asked = {"game": str(question.game), "per-move": question.per_move, "weak": question.weak}
    reading = asdict(hints) | {"cells": hints.cells and ",".join(hints.cells)}
    return {"job": "label", "input": digest, **asked, "depth": question.depth, **reading}


def _headings(dataset: Dataset, layout: Layout, question: Question, hints: Hints) -> Headings:
    game = question.game
    moves = [format_move(game, move, base=hints.base) for move in range(game.move_count) if question.per_move]
    taken = set(map(plain_name, dataset.columns))
    score = "score" if question.depth is None else "value"
    while taken & {score, *(f"{score}{end}" for move in moves for end in ("s", f"_{move}"))}:
        score = f"inarow_{score}"
    return Headings(dataset.columns, layout.text_columns, score, moves)


def _labels(question: Question, positions: Positions, scores: Scores) -> tuple[Scores, Mask]:
    """Each row's score and then any scores by move, and which of them are blank."""
    if not question.per_move:
        return scores, positions.bad[:, None]
    legal = positions.legal
    best = np.where(legal, scores, -WIN).max(axis=1)
    if question.depth is None:
        wins = np.array([question.game.win_score(stone) for stone in range(question.game.cells + 1)])
        lost = -1 if question.weak else -wins[np.count_nonzero(positions.cells, axis=1)]
        best = np.where(positions.winners > 0, lost, best)
    best[(positions.winners == 0) & ~legal.any(axis=1)] = 0
    return np.column_stack([best, scores]).astype(np.int16), np.column_stack([positions.bad, ~legal])


class _LabelCheckpoint:
    """Scores chunks in order, through the resume file.

    An entry is `{"rows": [numbers, from 0], "scores": [a list for each]}`, all within one chunk.
    """

    def __init__(self, journal: Journal, runner: Runner) -> None:
        self._journal, self._runner = journal, runner
        self._entries = journal.entries()
        self._waiting = next(self._entries, None)

    def score(self, start: int, positions: Positions, progress: Callable[[float], object]) -> Scores:
        question = self._runner.question
        scores = question.blank_scores(len(positions.cells))
        saved = self._restore(start, scores)
        wanted = positions.distinct[~saved[positions.distinct]]
        expected = positions.legal if question.per_move else True
        due = monotonic() + _SAVE_SECONDS

        def save(rows: Rows) -> None:
            rows = rows[~saved[rows]]
            self._append(start, rows, scores)
            saved[rows] = True

        def finished() -> Rows:
            return np.intersect1d(wanted, np.flatnonzero(((scores != ILLEGAL) == expected).all(axis=1)))

        def report(done: int) -> None:
            nonlocal due
            progress(done / len(wanted))
            if monotonic() >= due:
                save(finished())
                due = monotonic() + _SAVE_SECONDS

        try:
            self._runner.run(positions.cells, wanted, scores, report)
        except BaseException:
            save(finished())
            raise
        save(wanted)
        if len(wanted):
            progress(1)
        positions.copy_to_duplicates(scores)
        return scores

    def _restore(self, start: int, scores: Scores) -> Mask:
        """Fills in what earlier runs found for this chunk, and tells which rows those are."""
        saved = np.zeros(len(scores), bool)
        while self._waiting is not None:
            try:
                rows = np.array(self._waiting["rows"], np.int64) - start
                found = np.array(self._waiting["scores"], np.int16).reshape(len(rows), scores.shape[1])
                if rows[0] >= len(scores):
                    break
                inside = (rows >= 0) & (rows < len(scores))
                scores[rows[inside]], saved[rows[inside]] = found[inside], True
            except (LookupError, OverflowError, TypeError, ValueError):
                raise self._journal.damaged() from None
            self._waiting = next(self._entries, None)
        return saved

    def _append(self, start: int, rows: Rows, scores: Scores) -> None:
        size = _ENTRY_CHARACTERS // (7 * scores.shape[1] + 16)
        parts = [rows[first : first + size] for first in range(0, len(rows), size)]
        if parts:
            self._journal.append(
                *({"rows": (start + p).tolist(), "scores": scores[p].tolist()} for p in parts)
            )
