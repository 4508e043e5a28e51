"""The body of a version 1 book, which serves any game. With little-endian integers:

size
n*s     the canonical keys, ascending; s is the game's key width in whole bytes
n*2     their exact scores, signed
"""

import struct
from bisect import bisect_left

from inarow._core.zobrist import key_bits
from inarow.errors import BookError
from inarow.game import Game


def key_size(game: Game) -> int:
    return (key_bits(game) + 7) // 8


class SortedScores:
    version = 1

    def __init__(self, game: Game, count: int, body: bytes) -> None:
        self.game, self.count, self.body, self.key_size = game, count, body, key_size(game)
        if len(body) != count * (self.key_size + 2):
            raise BookError(f"the book is damaged: it has the wrong size for {count:,} positions")
        scores = struct.unpack_from(f"<{count}h", body, count * self.key_size)
        if max(map(abs, set(scores)), default=0) > game.win_score(1):
            raise BookError(f"the book is damaged: it holds a score that {game} cannot have")

    def get(self, key: int) -> int | None:
        index = bisect_left(range(self.count), key, key=self._key)
        if index == self.count or self._key(index) != key:
            return None
        return int(struct.unpack_from("<h", self.body, self.count * self.key_size + 2 * index)[0])

    def _key(self, index: int) -> int:
        return int.from_bytes(self.body[index * self.key_size : (index + 1) * self.key_size], "little")
