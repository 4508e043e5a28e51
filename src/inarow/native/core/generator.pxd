# Random numbers that repeat on every platform: SplitMix64 (Steele, Lea and Flood, 2014).
# reference/generator.py is its twin.

from libc.stdint cimport uint64_t


cdef struct Generator:
    uint64_t state


cdef inline uint64_t mixed(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t next_word(Generator* generator) noexcept nogil:
    generator.state += 0x9E3779B97F4A7C15ULL
    return mixed(generator.state)


cdef inline Generator seeded(uint64_t seed, uint64_t stream) noexcept nogil:
    # A seed's streams are unrelated. With one for each piece of work, results do not depend on the threads.
    cdef Generator generator = Generator(seed)
    generator.state = next_word(&generator) + stream
    generator.state = next_word(&generator)
    return generator


cdef inline int below(Generator* generator, int limit) noexcept nogil:
    # From 0 to limit - 1. The odds of any two differ by at most 2 ** -32.
    return ((next_word(generator) >> 32) * <uint64_t>limit) >> 32


cdef inline double uniform(Generator* generator) noexcept nogil:
    # Between 0 and 1, and never either.
    return ((next_word(generator) >> 12) + 0.5) / 4503599627370496.0
