# The table of zones. All positions with the same heights share two buckets, one for each prover.
#
# An entry is two words, moved by one atomic instruction. A hit is certain.
#
#     | the zone's cells, and a marker above the top stone of each column |
#     | the zone's lines | the full columns | only a draw: 1 | work: 5    |
#
# The markers spell the heights. A packed board has no bit above a full column, so it lists those columns.
# A bucket's first entry is the one that cost the most work, and the others are the newest.

cdef enum:
    ZONE_WAYS = 4
    ZONE_BUCKET_WORDS = 2 * ZONE_WAYS
    WORK_MASK = 31
    ONLY_A_DRAW = 32


cdef struct Holding:  # All that a zone can ask of a position.
    bits taken
    uint64_t heights  # the XOR of `height_key` over the taken cells
    bits stones  # the prover's
    line_set lines  # those in which it has a stone


cdef inline uint64_t height_key(const Masks* masks, int bit) noexcept nogil:
    # Its upper half is random. Its lower half has the column's bit in an entry, if the stone fills it.
    cdef const Square* square = &masks.squares[bit]
    cdef uint64_t fills = PACKED and square.row_from_top == 0
    return square.keys[0].low * 0x9E3779B97F4A7C15ULL >> 32 << 32 | fills << STATUS_BITS + square.column


cdef inline uint64_t* zone_bucket(const Buckets* table, uint64_t heights, bint mover_proves) noexcept nogil:
    return table.words + (heights >> 32 & table.mask ^ mover_proves) * ZONE_BUCKET_WORDS


cdef inline Pair shape_of(const Masks* masks, const Holding* held) noexcept nogil:
    # What an entry says of the heights.
    return Pair(first_word((held.taken << 1 | masks.bottom) & ~held.taken), held.heights << 32 >> 32)


cdef inline bint find_zone(
    const Masks* masks, uint64_t* bucket, const Holding* held, bint must_win, Zone* zone
) noexcept nogil:
    cdef Pair shape = shape_of(masks, held), entry
    cdef uint64_t allowed = word_of(held.lines, 0) | WORK_MASK | (0 if must_win else ONLY_A_DRAW)
    cdef uint64_t cells, lines
    cdef int way
    for way in range(ZONE_WAYS):
        entry = load_pair(bucket + 2 * way)
        cells, lines = entry.low ^ shape.low, entry.high ^ shape.high
        if not (cells & ~first_word(held.stones) | lines & ~allowed):
            zone[0] = zone_of(cells, first_lines(lines >> STATUS_BITS << STATUS_BITS))
            return True
    return False


cdef inline void fit_zone(
    const Masks* masks, const LineSets* sets, const Holding* held, Zone* zone
) noexcept nogil:
    # An entry has no room for the second word of lines, so the zone takes a stone from each of those instead.
    cdef line_set lines = zone.lines & held.lines & lines_through(sets, masks.board & ~held.taken)
    cdef uint64_t rest = word_of(lines, 1), cells = first_word(zone.cells), stones
    while rest:
        stones = sets.cells_of_rest[lowest_bit(rest)] & first_word(held.stones)
        cells |= <uint64_t>(stones & cells == 0) << highest_bit(stones)
        rest &= rest - 1
    zone[0] = zone_of(cells, first_lines(word_of(lines, 0)))


cdef inline void keep_zone(
    const Masks* masks, uint64_t* bucket, const Holding* held, const Zone* zone, bint wins, int work
) noexcept nogil:
    # The zone has been through `fit_zone`.
    cdef Pair entry = shape_of(masks, held), first = load_pair(bucket)
    entry.low |= first_word(zone.cells)
    entry.high |= word_of(zone.lines, 0) | (0 if wins else ONLY_A_DRAW) | work
    cdef int way
    for way in range(ZONE_WAYS - 1, 1, -1):
        store_pair(bucket + 2 * way, load_pair(bucket + 2 * way - 2))
    if work >= <int>(first.high & WORK_MASK):
        store_pair(bucket, entry)
        entry = first
    store_pair(bucket + 2, entry)
