"""The Zobrist keys of both backends, chosen so that positions cannot collide on all but large boards.

A position is written, without loss, as a string of bits:

- With gravity: the first player's stones, plus a marker above the top stone of each column.
- Without: one bit for each player and cell.

Each bit has a random vector, and a key is the XOR of the vectors of the bits that play has flipped. Up to
128 bits the vectors are linearly independent over GF(2), so two positions never share a key. Past that
they are simply random, and two positions share one with probability 2**-128.

The number of stones gives the side to move, except where a set-up position states the other side. Its key
then has one more vector in it, the phase key, which is independent of the rest where there is room.

Opening books store these keys, so they must never change.
"""

from functools import lru_cache
from hashlib import blake2b
from itertools import count

from inarow.game import Game

MAX_KEY_BITS = 128


def key_bits(game: Game) -> int:
    """The width of the game's keys."""
    return min(_position_bits(game), MAX_KEY_BITS)


@lru_cache(maxsize=64)
def stone_keys(game: Game) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """What a stone on each cell adds to the key: for the first player, then for the second."""
    vectors = key_vectors(game)
    if not game.gravity:
        return tuple(vectors[0::2]), tuple(vectors[1::2])
    places = [divmod(cell, game.width) for cell in range(game.cells)]
    bits = [column * (game.height + 1) + game.height - 1 - row for row, column in places]
    # A stone moves its column's marker up one bit. The first player's stone takes the marker's old place.
    return tuple(vectors[bit + 1] for bit in bits), tuple(vectors[bit] ^ vectors[bit + 1] for bit in bits)


@lru_cache(maxsize=64)
def phase_key(game: Game) -> int:
    """What it adds to the key that player 2 moves at even plies. It has the first bit past `key_bits`."""
    digest = blake2b(b"inarow phase", digest_size=MAX_KEY_BITS // 8).digest()
    past = 1 << key_bits(game)
    return (int.from_bytes(digest, "little") % past | past) % (1 << MAX_KEY_BITS)


@lru_cache(maxsize=64)
def key_vectors(game: Game) -> tuple[int, ...]:
    """The vector of each of a position's bits."""
    return tuple(_vectors(_position_bits(game)))


def key_inverse(game: Game) -> list[int]:
    """For each bit of a key, the position's bits that flip it alone. The game has at most 128 of them."""
    size = key_bits(game)
    rows = [vector | 1 << size + index for index, vector in enumerate(key_vectors(game))]
    for bit in range(size):  # Gauss-Jordan elimination
        pivot = rows.pop(next(index for index in range(bit, size) if rows[index] >> bit & 1))
        rows = [row ^ pivot if row >> bit & 1 else row for row in rows]
        rows.insert(bit, pivot)
    return [row >> size for row in rows]


def _position_bits(game: Game) -> int:
    return game.width * (game.height + 1) if game.gravity else 2 * game.cells


def _vectors(size: int) -> list[int]:
    width = min(size, MAX_KEY_BITS)
    vectors: list[int] = []
    basis: dict[int, int] = {}  # by highest bit
    draws = count()
    while len(vectors) < size:
        digest = blake2b(b"inarow %d" % next(draws), digest_size=MAX_KEY_BITS // 8).digest()
        vector = rest = int.from_bytes(digest, "little") % (1 << width)
        while rest.bit_length() in basis:
            rest ^= basis[rest.bit_length()]
        if rest:
            basis[rest.bit_length()] = rest
        if rest or size > width:
            vectors.append(vector)
    return vectors
