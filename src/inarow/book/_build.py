"""Building a book: solve the deepest ply, keeping a resume file, and back the scores up."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from inarow import _checks
from inarow._core.book import Book, is_book
from inarow._core.book_arrays import MAX_SLOTS, Entries, key_order, pack_ranked, pack_sorted, slot_count
from inarow._core.book_ranked import can_rank
from inarow._io.journal import Journal, ResumeError, read_entries, resume_path
from inarow._io.old_caro import mark_for, warn_of_old_caro
from inarow.batch.positions import Scores
from inarow.batch.runners import Runner
from inarow.book._tree import Layer, back_up, grow
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.bulk import ILLEGAL, Question

_SAVE_SECONDS = 3.0
_LARGE_BOOK = 100_000  # positions
_SLOTS_A_KEY = 16  # About this many take the room of one key and its score.
_ENTRY_SCORES = 200  # With the longest keys, an entry stays within a line's limit.


def build(
    game: Game | str,
    depth: int,
    path: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    hash_mb: float = 64,
    version: int | None = None,
) -> Book:
    """The book of every position with at most `depth` stones, solved without the help of any other book.

    With `path`, the book is saved there. Until it is, scores are kept in that path plus `.resume`, and the
    same call carries on from them. `progress` gets the number of the deepest positions solved, and their
    total. `version` is the format's: by default 2 for a large book that it serves. The other options are
    those of `batch.solve`.
    """
    game = Game.parse(game)
    depth = _checks.whole("depth", depth, 0, game.cells)
    _checks.callback("progress", progress)
    if path is not None and (not isinstance(path, str | os.PathLike) or Path(path).is_dir()):
        raise OptionError(f"a book is saved to the path of a file, not {brief(path)}")
    if path is not None and Path(path).is_file() and Path(path).stat().st_size and not is_book(Path(path)):
        raise OptionError(f"{path} exists and is not a book: move it away, or choose another name")
    if version is not None and game.rule != "freestyle":
        if _checks.as_int(version) != 3:
            raise OptionError(
                f"a book of {game} has format version 3, which holds the rule: leave version out"
            )
    elif version is not None and _checks.whole("version", version, 1, 2) == 2 and not _can_rank(game, depth):
        raise OptionError(
            f"format version 2 cannot hold {game} through ply {depth}: it needs gravity, "
            f"width * (height + 1) of at most 64, and at most {MAX_SLOTS:,} ways to place the stones"
        )
    runner = Runner(Question(game), threads, hash_mb, False, executor)
    layers = grow(game, depth)
    deepest = layers[-1]
    scores = runner.question.blank_scores(len(deepest.cells))

    def solve(save: Callable[[], object]) -> Book:
        def report(_: int) -> None:
            save()
            if progress is not None:
                progress(int(np.count_nonzero(scores != ILLEGAL)), len(scores))

        report(0)
        # A layer is in depth-first order, so neighbours share most of their subtrees through the table.
        runner.run(deepest.cells, np.flatnonzero(scores == ILLEGAL), scores, report)
        report(0)
        return _pack(game, layers, back_up(game, layers, scores[:, 0]), version)

    if path is None:
        return solve(lambda: None)
    job = {"job": "book", "game": str(game), "depth": depth, "positions": len(scores)}
    with Journal(resume_path(Path(path)), job) as journal:
        checkpoint = _BookCheckpoint(journal, game, deepest, scores[:, 0])
        try:
            book = solve(checkpoint.save_if_due)
        finally:
            checkpoint.save()
        book.save(path)
        journal.remove()
    return book


def _can_rank(game: Game, depth: int) -> bool:
    return can_rank(game) and slot_count(game, depth) <= MAX_SLOTS


def _pack(game: Game, layers: list[Layer], scores: list[Scores], version: int | None) -> Book:
    depth, keys = len(layers) - 1, np.concatenate([layer.keys for layer in layers])
    order = key_order(keys)
    entries = Entries(keys[order], np.concatenate(scores)[order])
    if version is None and len(keys) >= _LARGE_BOOK and _can_rank(game, depth):
        version = 2 if slot_count(game, depth) < _SLOTS_A_KEY * len(keys) else 1
    return Book(
        game, depth, pack_ranked(game, depth, entries) if version == 2 else pack_sorted(game, entries)
    )


class Unfinished(NamedTuple):
    """How far the build that a resume file records has come."""

    game: Game
    depth: int
    done: int
    total: int
    seconds: float

    @classmethod
    def read(cls, path: Path) -> "Unfinished":
        entries = read_entries(path)
        match job := next(entries, {}):
            case {"job": "book", "game": str(name), "depth": int(depth), "positions": int(total)}:
                game, done, seconds = Game.parse(name), 0, 0.0
            case _:
                raise ResumeError(f"{path} is not the resume file of a book")
        if not mark_for(game).keys() <= job.keys():
            warn_of_old_caro(path, game, "the next build starts afresh")
        for entry in entries:
            match entry:
                case {"scores": dict(scores), "seconds": float(spent)} if 0 <= spent < 1e9:
                    done, seconds = done + len(scores), seconds + spent
        return cls(game, depth, min(done, total), total, seconds)


class _BookCheckpoint:
    """Keeps an array of scores and a resume file in step.

    An entry is `{"scores": {canonical key in hex: score}, "seconds": time since the entry before}`. Keys,
    not row numbers, so that it outlives any change in the order of work.
    """

    def __init__(self, journal: Journal, game: Game, layer: Layer, scores: Scores) -> None:
        self._journal, self._layer, self._scores = journal, layer, scores
        rows = {f"{key:x}": row for row, key in enumerate(layer.key_list())}
        for entry in journal.entries():
            if not isinstance(found := entry.get("scores"), dict):
                raise journal.damaged()
            for key, score in found.items():
                if key not in rows or type(score) is not int or abs(score) > game.win_score(1):
                    raise journal.damaged()
                scores[rows[key]] = score
        self._saved = scores != ILLEGAL
        self._saved_at = perf_counter()

    def save_if_due(self) -> None:
        if perf_counter() - self._saved_at >= _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        fresh = np.flatnonzero((self._scores != ILLEGAL) & ~self._saved)
        if not len(fresh):
            return
        now, entries = perf_counter(), []
        for start in range(0, len(fresh), _ENTRY_SCORES):
            rows = fresh[start : start + _ENTRY_SCORES]
            keys = (f"{key:x}" for key in self._layer.key_list(rows))
            scores = dict(zip(keys, self._scores[rows].tolist(), strict=True))
            entries.append({"scores": scores, "seconds": 0.0 if start else round(now - self._saved_at, 3)})
        self._journal.append(*entries)
        self._saved[fresh], self._saved_at = True, now
