"""Whole books as arrays: packing either format, and unpacking it. A look-up needs none of this, nor NumPy."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inarow._core.book_ranked import BLOCK, LONGEST_CODE, PADDING, SIZES, RankedScores, code_order
from inarow._core.book_sorted import SortedScores, key_size
from inarow._core.zobrist import key_vectors
from inarow.errors import BookError
from inarow.game import Game

Words = NDArray[np.uint64]

MAX_SLOTS = 1 << 28  # Their codes then start at bits that fit in four bytes.


class Entries(NamedTuple):
    keys: Words
    """Canonical keys, ascending: the low word, then the high."""
    scores: NDArray[np.int16]


def key_order(keys: Words) -> NDArray[np.intp]:
    return np.lexsort(keys.T) if keys[:, 1].any() else np.argsort(keys[:, 0])


def pack_sorted(game: Game, entries: Entries) -> SortedScores:
    keys = np.ascontiguousarray(entries.keys, "<u8").view(np.uint8)[:, : key_size(game)]
    return SortedScores(game, len(keys), keys.tobytes() + entries.scores.astype("<i2").tobytes())


def unpack_sorted(store: SortedScores) -> Entries:
    size, keys = store.count * store.key_size, np.zeros((store.count, 16), np.uint8)
    keys[:, : store.key_size] = np.frombuffer(store.body, np.uint8, size).reshape(-1, store.key_size)
    return Entries(keys.view("<u8"), np.frombuffer(store.body, "<i2", offset=size))


def slot_count(game: Game, depth: int) -> int:
    """About how many slots a ranked book has."""
    profiles = np.ones(1, object)
    for _ in range(game.width):
        profiles = np.convolve(profiles, np.ones(game.height + 1, object))
    return sum(int(count) * comb(ply, ply // 2) for ply, count in enumerate(profiles[: depth + 1])) // 2


def pack_ranked(game: Game, depth: int, entries: Entries) -> RankedScores:
    heights = np.array([each for each in _profiles(game.width, game.height, depth) if each <= each[::-1]])
    profiles = np.sort(_markers(game, heights))
    heights = _heights(game, profiles)
    starts = np.cumsum([0, *(comb(ply, ply // 2) for ply in heights.sum(axis=1).tolist())])
    zero, known = game.win_score(1) + 1, np.ascontiguousarray(entries.keys[:, 0])
    symbols = np.zeros(-(-starts[-1] // BLOCK) * BLOCK, np.int64)
    for _, slots, keys, _ in _slots(game, heights, starts):
        order = np.argsort(keys)  # Searching in order is several times quicker.
        found = np.searchsorted(known, keys[order]).clip(max=len(known) - 1)
        symbols[slots[order]] = np.where(known[found] == keys[order], entries.scores[found] + zero, 0)

    before = np.roll(symbols, 1)
    before[::BLOCK] = 0
    pairs = before * 2 * zero + symbols
    counts = np.bincount(pairs, minlength=(2 * zero) ** 2).reshape(2 * zero, -1)
    lengths = np.array([_code_lengths(row) for row in counts], np.uint8)
    codes = np.array([_codes(row.tobytes()) for row in lengths], ">u2")
    bits = np.unpackbits(codes.view(np.uint8)).reshape(-1, 16)[:, -LONGEST_CODE:]
    used = np.arange(LONGEST_CODE) < lengths.reshape(-1, 1)
    offsets = np.cumsum([0, *lengths.ravel()[pairs].reshape(-1, BLOCK).sum(axis=1).tolist()])[:-1]
    parts = profiles.astype("<u8"), starts[:-1].astype("<u4"), offsets.astype("<u4"), lengths
    body = b"".join(part.tobytes() for part in (*parts, np.packbits(bits[pairs][used[pairs]])))
    return RankedScores(game, len(known), SIZES.pack(len(profiles), len(offsets)) + body + bytes(PADDING))


def unpack_ranked(store: RankedScores) -> tuple[Entries, NDArray[np.int8], NDArray[np.int8]]:
    """Also each entry's ply, and the number of mirror images that it stands for."""
    stream, decoder = np.asarray(store.stream), np.frombuffer(store.decoder, np.uint8).reshape(-1, 2)
    bit, symbol = np.asarray(store.offsets).astype(np.int64), np.zeros(len(store.offsets), np.int64)
    heights, starts = _heights(store.game, np.asarray(store.profiles)), np.asarray(store.starts).astype(int)
    ends = np.cumsum([0, *(comb(ply, ply // 2) for ply in heights.sum(axis=1).tolist())], dtype=object)
    if (
        not 0 < ends[-1] <= BLOCK * len(bit)
        or (ends[:-1] != starts).any()
        or bit.max() > 8 * (len(stream) - PADDING)
    ):
        raise BookError("the book is damaged: its parts do not fit")
    symbols = np.empty((len(bit), BLOCK), np.uint8)
    for place in range(BLOCK):
        ahead = sum(stream[(bit >> 3) + byte].astype(np.int64) << 16 - 8 * byte for byte in range(3))
        entry = decoder[
            symbol << LONGEST_CODE | ahead >> 24 - LONGEST_CODE - (bit & 7) & (1 << LONGEST_CODE) - 1
        ]
        symbol, bit = entry[:, 0].astype(np.int64), bit + entry[:, 1]
        symbols[:, place] = symbol

    found: list[tuple[NDArray[Any], ...]] = []
    for ply, slots, keys, symmetric in _slots(store.game, heights, starts):
        held = symbols.ravel()[slots]
        keys, first, back = np.unique(keys, return_index=True, return_inverse=True)
        if (held[first][back] != held).any():
            raise BookError("the book is damaged: a position and its mirror image differ")
        rows = first[held[first] > 0]
        found.append((keys[held[first] > 0], held[rows], np.full(len(rows), ply, np.int8), symmetric[rows]))
    keys, held, plies, symmetric = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(keys)
    entries = Entries(
        np.column_stack([keys[order], np.zeros_like(keys)]), held[order].astype(np.int16) - store.zero
    )
    return entries, plies[order], 2 - symmetric[order].astype(np.int8)


def _profiles(width: int, height: int, stones: int) -> Iterator[tuple[int, ...]]:
    if not width:
        yield ()
        return
    for first in range(min(height, stones) + 1):
        yield from ((first, *rest) for rest in _profiles(width - 1, height, stones - first))


def _markers(game: Game, heights: NDArray[np.int64]) -> Words:
    bits = (heights + np.arange(game.width) * (game.height + 1)).astype(np.uint64)
    return np.asarray((np.uint64(1) << bits).sum(axis=1), np.uint64)


def _heights(game: Game, profiles: Words) -> NDArray[np.int64]:
    bits = np.arange(game.width * (game.height + 1), dtype=np.uint64).reshape(game.width, -1)
    return np.asarray((profiles[:, None, None] >> bits & np.uint64(1)).argmax(axis=2), np.int64)


def _slots(
    game: Game, heights: NDArray[np.int64], starts: NDArray[np.int64]
) -> Iterator[tuple[int, NDArray[np.int64], Words, NDArray[np.bool_]]]:
    """For each ply: its slots, their canonical keys, and which of them are their own mirror images."""
    vectors = np.array(key_vectors(game), np.uint64).reshape(game.width, -1)
    for ply in np.unique(heights.sum(axis=1)).tolist():
        chosen = np.flatnonzero(heights.sum(axis=1) == ply)
        _, columns, rows = np.nonzero(np.arange(game.height) < heights[chosen, :, None])
        firsts = np.array(sorted(combinations(range(ply), (ply + 1) // 2), key=lambda each: each[::-1]), int)
        images = []
        for image in vectors, vectors[::-1]:
            stones = image[columns, rows].reshape(len(chosen), ply)
            markers = image[np.arange(game.width), heights[chosen]] ^ image[:, 0]
            keys = np.repeat(np.bitwise_xor.reduce(markers, axis=1)[:, None], len(firsts), axis=1)
            for places in firsts.T:
                keys ^= stones[:, places]
            images.append(keys.ravel())
        slots = (starts[chosen, None] + np.arange(len(firsts))).ravel()
        yield ply, slots, np.minimum(*images), images[0] == images[1]


def _code_lengths(counts: NDArray[np.int64]) -> list[int]:
    """Huffman's, with the counts levelled until no code is too long."""
    lengths = [0] * len(counts)
    trees = sorted((int(count), [symbol]) for symbol, count in enumerate(counts) if count)
    if len(trees) == 1:
        lengths[trees[0][1][0]] = 1
    while len(trees) > 1:
        (first, left), (second, right) = heapq.heappop(trees), heapq.heappop(trees)
        heapq.heappush(trees, (first + second, left + right))
        for symbol in left + right:
            lengths[symbol] += 1
    if max(lengths) <= LONGEST_CODE:
        return lengths
    return _code_lengths(np.where(counts, np.maximum(counts, 2 * counts[counts > 0].min()), 0))


def _codes(lengths: bytes) -> Sequence[int]:
    """Each symbol's canonical code, filled out with zeros to LONGEST_CODE bits."""
    codes, code = [0] * len(lengths), 0
    for length, symbol in code_order(lengths):
        codes[symbol], code = code, code + (1 << LONGEST_CODE - length)
    return codes
