"""The builds of the gravity solver. setup.py reads this file too, so it imports nothing from the package."""

from typing import NamedTuple

INSTRUCTION_SETS = ("portable", "avx2", "avx512")


class Variant(NamedTuple):
    """`words` is the size of a bitboard. `k`, `width` and `height` are fixed at compile time unless 0."""

    instructions: str
    words: int
    k: int = 0
    width: int = 0
    height: int = 0

    @property
    def name(self) -> str:
        size = f"{self.width}x{self.height}" if self.width else f"{64 * self.words}bit"
        return f"{self.instructions}_{size}_k{self.k or 'n'}"

    @property
    def module(self) -> str:
        return f"inarow.native.solve.gravity._{self.name}"

    def serves(self, words: int, k: int, width: int, height: int) -> bool:
        fixed = zip((self.k, self.width, self.height), (k, width, height), strict=True)
        return words <= self.words and all(built in (0, wanted) for built, wanted in fixed)


VARIANTS = [
    Variant("avx512", 1, k=4, width=7, height=6),
    Variant("avx2", 1, k=4, width=7, height=6),
    Variant("avx512", 1, k=4),
    Variant("avx2", 1, k=4),
    Variant("portable", 1, k=4),
    Variant("avx2", 1, k=5),
    Variant("avx2", 1),
    Variant("portable", 1),
    Variant("avx512", 2, k=4),
    Variant("avx2", 2, k=4),
    Variant("avx2", 2, k=5),
    Variant("portable", 2),
    Variant("portable", 7),
]
"""Fastest first: a game gets the first that serves it."""
