"""The memory of a transposition table."""

from libc.string cimport memset

from inarow.native.core.primitives cimport map_pages, unmap_pages

from inarow.errors import OptionError


cdef class Table:
    """Takes the largest power of two within `size` bytes, and only once it is used."""

    def __cinit__(self, size_t size):
        self.size = <size_t>1 << highest_bit(max(size, 64))

    def __dealloc__(self):
        if self.words:
            unmap_pages(self.words, self.mapped_bytes)

    def fits_narrow(self, int key_bits):
        """Would narrow entries tell apart all keys of this width, even in half of the table?"""
        cdef size_t buckets = self.size // 2 // (8 * NARROW_BUCKET_WORDS)
        return key_bits <= min(64, NARROW_CHECK_BITS + highest_bit(buckets))

    def clear(self):
        """Empties the table for the same owner. Its pages are then in memory, so no search waits for them."""
        if self.words:
            with nogil:
                memset(self.words, 0, self.mapped_bytes)

    cdef Buckets claim(
        self, object owner, int bucket_words, int key_bits, bint has_annex=False, int parts=1
    ) except *:
        # A small game has few keys, and touching only the memory that they need keeps it in cache.
        cdef size_t size = min(self.size // parts, (<size_t>8 * bucket_words) << min(key_bits, 40))
        if self.words:
            unmap_pages(self.words, self.mapped_bytes)
        self.owner = None
        self.used_bytes = size
        self.annex_bytes = min(parts * size // 16, <size_t>MOST_ANNEX_BYTES) if has_annex else 0
        self.mapped_bytes = parts * size + self.annex_bytes
        self.words = <uint64_t*>map_pages(self.mapped_bytes)
        if not self.words:
            raise OptionError(f"the system has no room for a table of {size >> 20:,} MB: lower hash_mb")
        self.owner = owner
        return Buckets(self.words, size // (8 * bucket_words) - 1, max(key_bits - NARROW_CHECK_BITS, 0))
