"""A network's weights in memory."""

from libc.string cimport memcpy

from inarow.native.core.primitives cimport map_pages, unmap_pages

from functools import cache
from pathlib import Path

cdef size_t HUGE_PAGE = 2 << 20  # A large network gets a whole one, since every update reads all over it.


cdef class Weights:
    """From the bytes of a .nnue file."""

    def __cinit__(self, bytes stored not None):
        self.size = len(stored)
        self.mapped = max(self.size, HUGE_PAGE if 2 * self.size > HUGE_PAGE else 1)
        self.memory = map_pages(self.mapped)
        if not self.memory:
            raise MemoryError
        memcpy(self.memory, <const char*>stored, self.size)

    def __dealloc__(self):
        if self.memory:
            unmap_pages(self.memory, self.mapped)

    cdef const void* network(self, size_t size) except NULL:
        if size != self.size:
            raise ValueError(f"this game's network should have {size:,} bytes, not {self.size:,}")
        return self.memory


@cache
def shipped_weights(name):
    return Weights((Path(__file__).parent / name).read_bytes())
