"""What a book holds, and whether it is right."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inarow import _checks
from inarow._core.book import Book, entries_of, is_outdated, store_of
from inarow._core.book_arrays import Entries, key_order, unpack_ranked
from inarow._core.book_ranked import RankedScores
from inarow.batch.positions import Scores
from inarow.batch.runners import Runner
from inarow.book._tree import Layer, back_up, grow
from inarow.errors import BookError, OptionError, brief
from inarow.native.bulk import Question


class PlyCounts(NamedTuple):
    """The positions with `ply` stones, by the first player's result. Mirror images count apart."""

    ply: int
    won: int
    drawn: int
    lost: int
    stored: int
    """The entries that the book keeps for them: one for each set of mirror images and rotations."""


def counts(book: Book) -> list[PlyCounts]:
    """The wins, draws and losses at each ply of the book."""
    rows = []
    for ply, (scores, images) in enumerate(_by_ply(book)):
        results = np.sign(scores) * (-1) ** ply
        won, drawn, lost = (int(images[results == result].sum()) for result in (1, 0, -1))
        rows.append(PlyCounts(ply, won, drawn, lost, len(scores)))
    return rows


def verify(
    book: Book,
    *,
    sample: int | None = 100,
    seed: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    hash_mb: float = 64,
) -> int:
    """Raises BookError unless the book is complete, consistent and, as far as it is solved afresh, right.

    Every score above the deepest ply is checked against its moves. `sample` of the deepest positions, or
    all for None, are solved without any book. The result is how many were.
    """
    if sample is not None:
        sample = _checks.whole("sample", sample, 0, 10**12)
    random = np.random.default_rng(None if seed is None else _checks.whole("seed", seed, 0, 2**64 - 1))
    _checks.callback("progress", progress)
    layers, stored = _lay_out(book)
    runner = Runner(Question(book.game), threads, hash_mb, False, executor)
    for ply, backed_up in reversed(list(enumerate(back_up(book.game, layers, stored[-1])))):
        _compare(ply, stored[ply], backed_up, "follow from the next ply")

    rows = np.sort(random.permutation(len(stored[-1]))[:sample])
    solved = runner.question.blank_scores(len(stored[-1]))
    runner.run(layers[-1].cells, rows, solved, lambda done: progress and progress(done, len(rows)))
    _compare(book.depth, stored[-1][rows], solved[rows, 0], "match a fresh solve")
    return len(rows)


def _by_ply(book: Book) -> list[tuple[Scores, NDArray[np.integer]]]:
    """The scores at each ply, and the number of positions that each stands for."""
    if isinstance(book, Book) and isinstance(store := store_of(book), RankedScores):
        entries, plies, images = unpack_ranked(store)  # It needs no tree of moves.
        return [(entries.scores[plies == ply], images[plies == ply]) for ply in range(book.depth + 1)]
    return [(scores, layer.images(book.game)) for layer, scores in zip(*_lay_out(book), strict=True)]


def _lay_out(book: Book) -> tuple[list[Layer], list[Scores]]:
    """The positions that the book must hold, and its scores for them."""
    if not isinstance(book, Book):
        raise OptionError(f"expected a Book, such as book.load(path), not {brief(book)}")
    layers, stored = grow(book.game, book.depth), entries_of(book)
    keys = np.concatenate([layer.keys for layer in layers])
    if is_outdated(book):  # It also has positions that follow a closed six.
        reached = {key for layer in layers for key in layer.key_list()}
        wanted = np.array([key in reached for key, _ in book.items()], bool)
        stored = Entries(stored.keys[wanted], stored.scores[wanted])
    if len(stored.keys) < len(keys):
        raise BookError(f"the book is incomplete: it lacks positions within its {book.depth} plies")
    order = key_order(keys)
    if not np.array_equal(stored.keys, keys[order]):
        raise BookError("the book is damaged: it has entries out of order, or for no position")
    scores = np.empty(len(keys), np.int16)
    scores[order] = stored.scores
    return layers, np.split(scores, np.cumsum([len(layer.keys) for layer in layers[:-1]], dtype=int))


def _compare(ply: int, stored: Scores, right: Scores, claim: str) -> None:
    if wrong := np.count_nonzero(stored != right):
        raise BookError(f"the book is wrong: at ply {ply}, {wrong:,} of {len(right):,} scores do not {claim}")
