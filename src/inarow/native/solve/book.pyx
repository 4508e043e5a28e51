"""Looking up a Book without the GIL."""

from libc.stdint cimport int16_t

from inarow.native.core.position cimport MAX_SIDE, key_before
from inarow.native.core.primitives cimport highest_bit, lowest_bit

from inarow._core import book_ranked

cdef enum:
    BLOCK = 128
    LONGEST_CODE = 10

assert (BLOCK, LONGEST_CODE) == (book_ranked.BLOCK, book_ranked.LONGEST_CODE)

cdef uint64_t[64][65] binomials


cdef void fill_binomials() noexcept:
    cdef int n, k
    for n in range(64):
        binomials[n][0] = 1
        for k in range(1, n + 1):
            binomials[n][k] = binomials[n - 1][k - 1] + binomials[n - 1][k]


fill_binomials()


cdef object open_book(BookIndex* index, book):
    index.depth = -1
    if book is None:
        return None
    store = book._store
    cdef bytes body = store.body
    cdef const uint8_t* start = body
    index.version = store.version
    if index.version == 1:
        index.keys, index.key_size = start, store.key_size
        index.count, index.depth = len(body) // (index.key_size + 2), book.depth
        return body
    cdef bytes decoder = store.decoder
    index.width, index.height, index.zero = book.game.width, book.game.height, store.zero
    for bit, flipped in enumerate(store.inverse[:64]):
        index.inverse[bit] = flipped
    index.count, index.block_count = len(store.profiles), len(store.offsets)
    index.profiles = <const uint64_t*>(start + <int>book_ranked.SIZES.size)
    index.starts = <const uint32_t*>(index.profiles + index.count)
    index.offsets = index.starts + index.count
    index.decoder, index.stream = decoder, start + len(body) - len(store.stream)
    index.last_offset, index.depth = 8 * (len(store.stream) - book_ranked.PADDING), book.depth
    return body, decoder


cdef bint book_probe(const BookIndex* book, Key key, int* score) noexcept nogil:
    return probe_sorted(book, key, score) if book.version == 1 else probe_ranked(book, key.low, score)


cdef bint probe_sorted(const BookIndex* book, Key key, int* score) noexcept nogil:
    cdef const uint8_t* scores = book.keys + book.count * book.key_size
    cdef Py_ssize_t low = 0, high = book.count, middle
    cdef Key found
    while low < high:
        middle = (low + high) // 2
        found = key_at(book, middle)
        if key_before(found, key):
            low = middle + 1
        elif key_before(key, found):
            high = middle
        else:
            score[0] = <int16_t>(scores[2 * middle] | scores[2 * middle + 1] << 8)
            return True
    return False


cdef inline Key key_at(const BookIndex* book, Py_ssize_t index) noexcept nogil:
    cdef uint64_t[2] words = [0, 0]
    cdef int byte
    for byte in range(book.key_size):
        words[byte >> 3] |= <uint64_t>book.keys[index * book.key_size + byte] << 8 * (byte & 7)
    return Key(words[0], words[1])


cdef bint probe_ranked(const BookIndex* book, uint64_t key, int* score) noexcept nogil:
    # The key is that of a real position.
    cdef uint64_t bits = 0, old
    cdef uint64_t[MAX_SIDE] columns
    cdef int column, span = book.height + 1, first = 1, least = 2 * book.zero
    while key:
        bits ^= book.inverse[lowest_bit(key)]
        key &= key - 1
    for column in range(book.width):
        columns[column] = bits >> span * column & ((<uint64_t>1 << span) - 1) ^ 1
        first ^= highest_bit(columns[column]) & 1
    cdef int symbol = symbol_of(book, columns)
    if symbol != 2 * book.zero - 1:
        score[0] = symbol - book.zero
        return symbol != 0
    for column in range(book.width):  # It is worth its best move.
        old = columns[column]
        if highest_bit(old) < book.height:
            columns[column] += <uint64_t>1 << (highest_bit(old) + first)
            least = min(least, symbol_of(book, columns))
            columns[column] = old
    score[0] = book.zero - least
    return 0 < least < 2 * book.zero


cdef int symbol_of(const BookIndex* book, const uint64_t* columns) noexcept nogil:
    cdef uint64_t slot = 0
    cdef uint64_t[MAX_SIDE] mirrored
    cdef int column
    for column in range(book.width):
        mirrored[book.width - 1 - column] = columns[column]
    if not (find_slot(book, columns, &slot) or find_slot(book, mirrored, &slot)):
        return 0
    if slot // BLOCK >= book.block_count or book.offsets[slot // BLOCK] > book.last_offset:
        return 0

    cdef uint64_t bit = book.offsets[slot // BLOCK]
    cdef const uint8_t* at
    cdef unsigned symbol = 0, ahead, _
    for _ in range(slot % BLOCK + 1):
        at = book.stream + (bit >> 3)
        ahead = (at[0] << 16 | at[1] << 8 | at[2]) >> (24 - LONGEST_CODE - (bit & 7))
        at = book.decoder + 2 * (symbol << LONGEST_CODE | ahead & ((1 << LONGEST_CODE) - 1))
        symbol, bit = at[0], bit + at[1]
    return symbol


cdef bint find_slot(const BookIndex* book, const uint64_t* columns, uint64_t* slot) noexcept nogil:
    cdef uint64_t profile = 0, rank = 0
    cdef int column, row, place = 0, firsts = 0
    for column in range(book.width):
        profile |= <uint64_t>1 << ((book.height + 1) * column + highest_bit(columns[column]))
        for row in range(highest_bit(columns[column])):
            firsts += columns[column] >> row & 1
            rank += binomials[place][firsts] * (columns[column] >> row & 1)
            place += 1
    cdef Py_ssize_t low = 0, high = book.count, middle
    while low < high:
        middle = (low + high) // 2
        if book.profiles[middle] < profile:
            low = middle + 1
        else:
            high = middle
    if low == book.count or book.profiles[low] != profile:
        return False
    slot[0] = book.starts[low] + rank
    return True
