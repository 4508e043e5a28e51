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
    heights = np.array([each for each in _profiles(game.width, game.height, depth) if each >= each[::-1]])
    profiles = np.sort(_markers(game, heights))
    heights = _heights(game, profiles)
    starts = np.cumsum([0, *(comb(ply, ply // 2) for ply in heights.sum(axis=1).tolist())])
    zero, known = game.win_score(1) + 1, np.ascontiguousarray(entries.keys[:, 0])
    symbols = np.zeros(-(-starts[-1] // BLOCK) * BLOCK, np.int64)
    for ply, slots, images, _ in _slots(game, heights, starts):
        found = _look_up(known, entries.scores + zero, np.minimum(*images))
        if ply == depth - 1:
            found[(found != 0) & (found != zero - game.win_score(ply))] = 2 * zero - 1
        symbols[slots] = found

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
    for ply, slots, images, stones in _slots(store.game, heights, starts):
        held = symbols.ravel()[slots].astype(np.int16)
        if found and len(rows := np.flatnonzero(held == store.best_move)):
            least = np.full(len(rows), store.best_move)
            for stone, mirrored in zip(
                *stones[:, rows * stones.shape[1] // len(slots)].swapaxes(1, 2), strict=True
            ):
                reply = _look_up(
                    found[-1][0],
                    found[-1][1],
                    np.minimum(images[0][rows] ^ stone, images[1][rows] ^ mirrored),
                )
                least = np.where(stone, np.minimum(least, reply), least)
            held[rows] = 2 * store.zero - least
        keys, first, back = np.unique(np.minimum(*images), return_index=True, return_inverse=True)
        if (held[first][back] != held).any():
            raise BookError("the book is damaged: a position and its mirror image differ")
        rows = first[held[first] > 0]
        symmetric = images[0][rows] == images[1][rows]
        found.append((keys[held[first] > 0], held[rows], np.full(len(rows), ply, np.int8), symmetric))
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


def _look_up(known: Words, symbols: NDArray[Any], keys: Words) -> NDArray[np.int16]:
    """The symbol of each key among those known, or 0."""
    found, order = np.zeros(len(keys), np.int16), np.argsort(keys)  # Searching in order is much quicker.
    if len(known):
        places = np.searchsorted(known, keys[order]).clip(max=len(known) - 1)
        found[order] = np.where(known[places] == keys[order], symbols[places], 0)
    return found


def _slots(
    game: Game, heights: NDArray[np.int64], starts: NDArray[np.int64]
) -> Iterator[tuple[int, NDArray[np.int64], list[Words], Words]]:
    """For each ply, the last first: its slots, and their keys as they stand and mirrored.

    Also what a move adds to those keys, by image, profile and column: 0 for a full one.
    """
    vectors, across = np.array(key_vectors(game), np.uint64).reshape(game.width, -1), np.arange(game.width)
    for ply in np.unique(heights.sum(axis=1)).tolist()[::-1]:
        chosen = np.flatnonzero(heights.sum(axis=1) == ply)
        tops = heights[chosen]
        _, columns, rows = np.nonzero(np.arange(game.height) < tops[:, :, None])
        firsts = np.array(sorted(combinations(range(ply), (ply + 1) // 2), key=lambda each: each[::-1]), int)
        images, moves = [], []
        for image in vectors, vectors[::-1]:
            stones = image[columns, rows].reshape(len(chosen), ply)
            keys = np.bitwise_xor.reduce(image[across, tops] ^ image[:, 0], axis=1)
            keys = np.repeat(keys[:, None], len(firsts), axis=1)
            for places in firsts.T:
                keys ^= stones[:, places]
            images.append(keys.ravel())
            move = image[across, np.minimum(tops + 1, game.height)] ^ image[across, tops] * np.uint64(ply % 2)
            moves.append(move * (tops < game.height))
        yield ply, (starts[chosen, None] + np.arange(len(firsts))).ravel(), images, np.array(moves)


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
