# Looking up a Book without the GIL. _core/book_sorted.py and _core/book_ranked.py describe the formats.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from inarow.native.core.position cimport Key


cdef struct BookIndex:  # It points into a Book's own bytes.
    int depth  # -1 without a book
    int version
    Py_ssize_t count  # of keys, or of profiles
    # Version 1.
    const uint8_t* keys
    int key_size
    # Version 2.
    int width, height, zero
    uint64_t inverse[64]
    const uint64_t* profiles
    const uint32_t* starts
    const uint32_t* offsets
    const uint8_t* decoder
    const uint8_t* stream
    uint64_t block_count, last_offset


# Takes a Book or None. Returns what must be kept for as long as the index is used.
cdef object open_book(BookIndex* index, book)
cdef bint book_probe(const BookIndex* book, Key key, int* score) noexcept nogil  # by canonical key
