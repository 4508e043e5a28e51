"""The builds of each kernel.pxi. setup.py reads this file too, so it imports nothing from the package."""

from typing import NamedTuple

INSTRUCTION_SETS = ("portable", "avx2", "avx512")


class Variant(NamedTuple):
    """`words` is the size of a set of cells. `k`, `width` and `height` are fixed at compile time unless 0.

    A `packed` gravity solver fits up to 64 cells in one word, though its keys have two. It needs k = 4.
    """

    package: str
    instructions: str
    words: int
    k: int = 0
    width: int = 0
    height: int = 0
    packed: bool = False

    @property
    def name(self) -> str:
        size = f"{self.width}x{self.height}" if self.width else f"{64 * self.words}bit"
        return f"{self.instructions}_{'64cell' if self.packed else size}_k{self.k or 'n'}"

    @property
    def module(self) -> str:
        return f"inarow.native.{self.package}._{self.name}"

    def serves(self, words: int, k: int, width: int, height: int) -> bool:
        fixed = zip((self.k, self.width, self.height), (k, width, height), strict=True)
        fits = words <= self.words and (not self.packed or (height > 2 and width * height <= 64))
        return fits and all(built in (0, wanted) for built, wanted in fixed)


# Fastest first: a game gets the first that serves it.
GRAVITY = [
    Variant("solve.gravity", "avx2", 1, k=4, width=7, height=6),
    Variant("solve.gravity", "avx2", 1, k=4),
    Variant("solve.gravity", "portable", 1, k=4),
    Variant("solve.gravity", "avx2", 1, k=5),
    Variant("solve.gravity", "avx2", 1),
    Variant("solve.gravity", "portable", 1),
    Variant("solve.gravity", "avx2", 2, k=4, packed=True),
    Variant("solve.gravity", "portable", 2, k=4, packed=True),
    Variant("solve.gravity", "avx2", 2, k=4),
    Variant("solve.gravity", "avx2", 2, k=5),
    Variant("solve.gravity", "avx2", 3, k=4),
    Variant("solve.gravity", "avx2", 3),
    Variant("solve.gravity", "portable", 2),
    Variant("solve.gravity", "avx2", 7),
    Variant("solve.gravity", "portable", 7),
]
FREE = [Variant("solve.free", name, words) for words in (1, 2, 7) for name in ("avx2", "portable")]
PLAY = [Variant("play.general", name, 7) for name in ("avx2", "portable")]
GOMOKU = [Variant("play.gomoku", name, 7, k=5) for name in reversed(INSTRUCTION_SETS)]
