"""Labelling a data set a chunk at a time, so that memory stays flat and a killed run can carry on.

The resume file holds scores, and no output. Each run writes the whole output afresh, taking the scores that
it can from there, so no row can be lost or doubled. The output gets its name only when it is complete.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from inarow._datasets.checkpoint import Checkpoint
from inarow._datasets.reader import Reader
from inarow._datasets.rows import ABSENT, Hints, Row, plain_name
from inarow._datasets.writers import Chunk, Headings, writer_for
from inarow._io.atomic import draft_of, replacing
from inarow._io.journal import Entry, Journal, resume_path
from inarow.batch.positions import Mask, Positions, Scores
from inarow.batch.runners import SLOW_SECONDS, Runner
from inarow.errors import OptionError
from inarow.native.bulk import STONE_MASK, Question
from inarow.notation import format_move
from inarow.results import WIN

_CHUNKS_AHEAD = 4  # They keep an executor's workers busy through a chunk's last rows, and its writing.


class Summary(NamedTuple):
    rows: int
    bad: int
    unproven: int


def label(
    path: Path,
    output: Path,
    runner: Runner,
    hints: Hints,
    *,
    progress: Callable[[float], object],
    complain: Callable[[str], object],
    note: Callable[[str], object],
) -> Summary:
    """`progress` gets the share that is done, `complain` why a row is left blank, and `note` other news."""
    write, question = writer_for(output), runner.question
    if any(
        taken.exists() and taken.samefile(path) for taken in (output, draft_of(output), resume_path(output))
    ):
        raise OptionError(f"writing {output} would overwrite the input: choose another name")
    columns, total = _survey(Reader(str(path), question.game, hints))
    rows = bad = unproven = 0
    doubted = False

    def scored_chunks(checkpoint: Checkpoint) -> Iterator[Chunk]:
        begun: deque[tuple[list[Row], Positions, Mapping[int, str], float]] = deque()
        read = 0
        for chunk in reader.table.chunks():
            positions, faults = reader.layout.read(chunk)
            checkpoint.begin(read, positions)
            read += len(chunk)
            begun.append((chunk, positions, faults, reader.share() if total is None else read / total))
            if len(begun) > _CHUNKS_AHEAD * runner.has_executor:
                yield score(checkpoint, *begun.popleft())
        while begun:
            yield score(checkpoint, *begun.popleft())

    def score(
        checkpoint: Checkpoint, chunk: list[Row], positions: Positions, faults: Mapping[int, str], done: float
    ) -> Chunk:
        nonlocal rows, bad, unproven, doubted
        unit = reader.table.unit
        for index in sorted(faults):
            complain(f"{unit} {chunk[index].number}: {faults[index]}")
        if not doubted and (row := next((row for row in chunk if row.doubt), None)):
            doubted = True
            note(f"{unit} {row.number}: {row.doubt}")
        if not question.limits:
            advice = f"has taken over {SLOW_SECONDS:g} seconds: --time limits each position"
            runner.on_slow = lambda index: note(f"{unit} {chunk[index].number} {advice}")
        before = done * rows / (rows + len(chunk))
        scores = checkpoint.finish(lambda share: progress(before + (done - before) * share))
        missing = positions.unproven(scores, question.per_move) & (question.depth is None)
        for index in np.flatnonzero(missing.any(axis=1)).tolist():
            complain(f"{unit} {chunk[index].number}: not proven within {question.limits}")
        rows, bad, unproven = rows + len(chunk), bad + len(faults), unproven + int(missing.any(axis=1).sum())
        if len(columns) != len(chunk[0].values):
            chunk = [
                row._replace(values=(row.values + [ABSENT] * len(columns))[: len(columns)]) for row in chunk
            ]
        return Chunk(chunk, *_labels(question, positions, scores, missing))

    with (
        Reader(str(path), question.game, hints) as reader,
        Journal(resume_path(output), _describe(path, question, hints)) as journal,
        TemporaryFile() as spool,
    ):
        headings = _headings(columns, reader.layout.text_columns, question, hints)
        checkpoint = Checkpoint(journal, runner, spool)
        with replacing(output, locked=True) as file:
            write(file, headings, scored_chunks(checkpoint))
        if not unproven:  # Otherwise a run with more time starts from it.
            journal.remove()
    return Summary(rows, bad, unproven)


def _survey(reader: Reader) -> tuple[list[str], int | None]:
    """The output's columns, and the number of rows if finding those took a look at them all."""
    with reader:
        table, count, scored = reader.table, 0, False
        if not table.is_list and not table.may_grow:
            return table.columns, table.length
        for row in table.rows:
            count, scored = count + 1, scored or (table.is_list and row.values[1] is not ABSENT)
        return table.columns[: 1 + scored if table.is_list else None], count


def _describe(path: Path, question: Question, hints: Hints) -> Entry:
    """Everything that the scores depend on."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    asked = {"game": str(question.game), "per-move": question.per_move, "weak": question.weak}
    reading = asdict(hints) | {"cells": hints.cells and ",".join(hints.cells)}
    if hints.sheet is None:  # Version 1 of resume files has no such field.
        del reading["sheet"]
    return {"job": "label", "input": digest, **asked, "depth": question.depth, **reading}


def _headings(columns: list[str], text_columns: Sequence[int], question: Question, hints: Hints) -> Headings:
    game = question.game
    moves = [format_move(game, move, base=hints.base) for move in range(game.move_count) if question.per_move]
    taken = set(map(plain_name, columns))
    score = "score" if question.depth is None else "value"
    while taken & {score, *(f"{score}{end}" for move in moves for end in ("s", f"_{move}"))}:
        score = f"inarow_{score}"
    return Headings(columns, text_columns, score, moves)


def _labels(question: Question, positions: Positions, scores: Scores, missing: Mask) -> tuple[Scores, Mask]:
    """Each row's score and then any scores by move, and which of them are blank."""
    if not question.per_move:
        return scores, positions.bad[:, None] | missing
    legal = positions.legal
    best = np.where(legal, scores, -WIN).max(axis=1)
    if question.depth is None:
        wins = np.array([question.game.win_score(stone) for stone in range(question.game.cells + 1)])
        lost = -1 if question.weak else -wins[np.count_nonzero(positions.cells & STONE_MASK, axis=1)]
        best = np.where(positions.winners > 0, lost, best)
    best[(positions.winners == 0) & ~legal.any(axis=1)] = 0
    return np.column_stack([best, scores]).astype(np.int16), np.column_stack(
        [positions.bad | missing.any(axis=1), ~legal | missing]
    )
