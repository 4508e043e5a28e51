"""Looking up a Book without the GIL."""

from libc.stdint cimport int16_t

from inarow.native.core.position cimport MAX_SIDE, key_before
from inarow.native.core.primitives cimport highest_bit, lowest_bit, prefetch

from inarow._core import book_ranked
from inarow._core.book import store_of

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
    store = store_of(book)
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


cdef struct Place:  # A position's profile, and its rank among those that share it.
    uint64_t profile, rank


cdef bint probe_ranked(const BookIndex* book, uint64_t key, int* score) noexcept nogil:
    # The key is that of a real position.
    cdef uint64_t bits = 0, old
    cdef uint64_t[MAX_SIDE] columns
    cdef Place[MAX_SIDE] places
    cdef int column, span = book.height + 1, first = 1, count = 0
    while key:
        bits ^= book.inverse[lowest_bit(key)]
        key &= key - 1
    for column in range(book.width):
        columns[column] = bits >> span * column & ((<uint64_t>1 << span) - 1) ^ 1
        first ^= highest_bit(columns[column]) & 1
    places[0] = place_of(book, columns)
    cdef int symbol = least_symbol(book, places, 1)
    if symbol != 2 * book.zero - 1:
        score[0] = symbol - book.zero
        return symbol != 0
    for column in range(book.width):  # It is worth its best move.
        old = columns[column]
        if highest_bit(old) < book.height:
            columns[column] += <uint64_t>1 << (highest_bit(old) + first)
            places[count] = place_of(book, columns)
            columns[column] = old
            count += 1
    symbol = least_symbol(book, places, count) if count else 0
    score[0] = book.zero - symbol
    return symbol != 0


cdef Place place_of(const BookIndex* book, const uint64_t* columns) noexcept nogil:
    # The book has the lesser of a profile and its mirror image.
    cdef uint64_t[2] profiles = [0, 0]
    cdef uint64_t[2] colours = [0, 0]
    cdef uint64_t stones, rank = 0
    cdef int column, image, height, firsts = 0
    for image in range(2):
        for column in range(book.width - 1, -1, -1):
            stones = columns[book.width - 1 - column if image else column]
            height = highest_bit(stones)
            profiles[image] |= <uint64_t>1 << ((book.height + 1) * column + height)
            colours[image] = colours[image] << height | stones ^ <uint64_t>1 << height
    image = profiles[1] < profiles[0]
    stones = colours[image]
    while stones:
        firsts += 1
        rank += binomials[lowest_bit(stones)][firsts]
        stones &= stones - 1
    return Place(profiles[image], rank)


cdef int least_symbol(const BookIndex* book, const Place* places, int count) noexcept nogil:
    # Each look-up is a long chain of loads that wait for each other, so several go step by step together.
    cdef Py_ssize_t[MAX_SIDE] found
    cdef uint64_t[MAX_SIDE] bits
    cdef unsigned[MAX_SIDE] symbols, steps
    cdef Py_ssize_t left = book.count, half
    cdef int index
    for index in range(count):
        found[index] = 0
    while left > 1:
        half = left >> 1
        for index in range(count):
            found[index] += half * (book.profiles[found[index] + half] <= places[index].profile)
        left -= half

    cdef uint64_t slot
    cdef unsigned step, last = 0, ahead, least = 2 * book.zero
    for index in range(count):
        if not left or book.profiles[found[index]] != places[index].profile:
            return 0
        slot = book.starts[found[index]] + places[index].rank
        if slot // BLOCK >= book.block_count or book.offsets[slot // BLOCK] > book.last_offset:
            return 0
        bits[index], symbols[index], steps[index] = book.offsets[slot // BLOCK], 0, slot % BLOCK
        prefetch(book.stream + (bits[index] >> 3) + 48)
        last = max(last, steps[index])

    cdef const uint8_t* at
    for step in range(last + 1):
        for index in range(count):
            if step <= steps[index]:
                at = book.stream + (bits[index] >> 3)
                ahead = (at[0] << 16 | at[1] << 8 | at[2]) >> (24 - LONGEST_CODE - (bits[index] & 7))
                at = book.decoder + 2 * (symbols[index] << LONGEST_CODE | ahead & ((1 << LONGEST_CODE) - 1))
                symbols[index], bits[index] = at[0], bits[index] + at[1]
    for index in range(count):
        least = min(least, symbols[index])
    return least
