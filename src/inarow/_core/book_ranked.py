"""The body of a version 2 book, which stores no keys: a position's rank says where its score is.

It serves games with gravity whose keys fit in 64 bits. Such a key can be turned back into the position's
bits (see zobrist.py). Their markers are its profile: the heights of its columns. The lesser of a profile and
its mirror image has a run of slots, one for each way to colour its stones, in colexicographic order. A slot's
symbol is 0 if the book has no such position, and otherwise the score plus the highest score plus 1. No
position has that highest score, so its symbol says instead "worth its best move". It stands for the
unfinished games of the last ply but one, which saves a sixth of the file.

Symbols are Huffman-coded, with a code for each symbol that may come before. Every BLOCK slots the stream
can be entered, as if after a 0. With little-endian integers:

    size
    8       p, the number of profiles
    8       b, the number of blocks
    p*8     the profiles, ascending
    p*4     the first slot of each
    b*4     the bit at which each block starts
    s*s     the lengths of the canonical codes, 0 for none, by symbol before; s is 2 * highest score + 2
    ...     the codes, from the high bit of each byte down, and PADDING zero bytes
"""

import struct
from bisect import bisect_left
from math import comb

from inarow._core.zobrist import key_bits, key_inverse
from inarow.errors import BookError
from inarow.game import Game

BLOCK = 128
LONGEST_CODE = 10
PADDING = BLOCK * LONGEST_CODE // 8 + 8
SIZES = struct.Struct("<QQ")


def can_rank(game: Game) -> bool:
    return game.gravity and key_bits(game) <= 64


def code_order(lengths: bytes | memoryview) -> list[tuple[int, int]]:
    """Each length and its symbol, in the order of their canonical codes."""
    return sorted((length, symbol) for symbol, length in enumerate(lengths) if length)


class RankedScores:
    version = 2

    def __init__(self, game: Game, count: int, body: bytes) -> None:
        self.game, self.count, self.body = game, count, body
        self.zero = game.win_score(1) + 1
        """The symbol of a draw."""
        self.best_move = 2 * self.zero - 1
        profiles, blocks = SIZES.unpack_from(body.ljust(SIZES.size))
        sizes, symbols = (8 * profiles, 4 * profiles, 4 * blocks, (2 * self.zero) ** 2), 2 * self.zero
        if not can_rank(game) or len(body) < SIZES.size + sum(sizes) + PADDING:
            raise BookError("the book is damaged: its parts do not fit")
        parts, rest = [], memoryview(body)[SIZES.size :]
        for size in sizes:
            parts.append(rest[:size])
            rest = rest[size:]
        self.profiles, self.starts, self.offsets = parts[0].cast("Q"), parts[1].cast("I"), parts[2].cast("I")
        self.stream = rest
        self.inverse = key_inverse(game)
        self.decoder = b"".join(_decoder(parts[3][at : at + symbols]) for at in range(0, sizes[3], symbols))
        """By the symbol before and the next LONGEST_CODE bits: a symbol and its length, a byte each."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.game, self.count, self.body)

    def get(self, key: int) -> int | None:
        if key >> len(self.inverse):
            return None
        bits, span = 0, self.game.height + 1
        for index, flipped in enumerate(self.inverse):
            bits ^= flipped * (key >> index & 1)
        columns = [(bits >> span * column) % (1 << span) ^ 1 for column in range(self.game.width)]
        symbol = self._symbol(columns) if all(columns) else 0
        if symbol != self.best_move:
            return symbol - self.zero if symbol else None
        first = (sum(column.bit_length() - 1 for column in columns) + 1) % 2
        replies = [
            self._symbol([*columns[:at], column + (1 << column.bit_length() - 1 + first), *columns[at + 1 :]])
            for at, column in enumerate(columns)
            if column.bit_length() < span
        ]
        return self.zero - min(replies) if replies and all(replies) else None

    def _symbol(self, columns: list[int]) -> int:
        slot = self._slot(columns)
        if slot is None or slot // BLOCK >= len(self.offsets):
            return 0
        bit, symbol = self.offsets[slot // BLOCK], 0
        for _ in range(slot % BLOCK + 1):
            ahead = int.from_bytes(self.stream[bit >> 3 : (bit >> 3) + 3]) >> 24 - LONGEST_CODE - (bit & 7)
            entry = 2 * (symbol << LONGEST_CODE | ahead % (1 << LONGEST_CODE))
            symbol, bit = self.decoder[entry], bit + self.decoder[entry + 1]
        return symbol

    def _slot(self, columns: list[int]) -> int | None:
        span = self.game.height + 1
        for image in columns, columns[::-1]:
            profile = sum(1 << span * at + column.bit_length() - 1 for at, column in enumerate(image))
            index = bisect_left(self.profiles, profile)
            if index < len(self.profiles) and self.profiles[index] == profile:
                colours = [column >> row & 1 for column in image for row in range(column.bit_length() - 1)]
                firsts = [place for place, first in enumerate(colours) if first]
                rank = sum(comb(place, number) for number, place in enumerate(firsts, 1))
                return self.starts[index] + rank if len(firsts) == (len(colours) + 1) // 2 else None
        return None


def _decoder(lengths: memoryview) -> bytes:
    order = code_order(lengths)
    if order and (order[-1][0] > LONGEST_CODE or sum(2.0**-length for length, _ in order) > 1):
        raise BookError("the book is damaged: its codes overlap")
    table = b"".join(bytes((symbol, length)) * (1 << LONGEST_CODE - length) for length, symbol in order)
    return table.ljust(2 << LONGEST_CODE, b"\0")
