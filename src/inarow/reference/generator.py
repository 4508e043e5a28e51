"""SplitMix64 (Steele, Lea and Flood, 2014), which gives the same numbers as native/core/generator.pxd."""

_MASK = 2**64 - 1


class SplitMix:
    def __init__(self, seed: int) -> None:
        self._state = seed
        for _ in range(2):  # So that the numbers of neighbouring seeds are unrelated.
            self._state = self._next_word()

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        return (self._next_word() >> 32) * limit >> 32

    def _next_word(self) -> int:
        word = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _MASK
        return word ^ word >> 31
