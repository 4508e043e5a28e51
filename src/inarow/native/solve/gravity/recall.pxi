# What the search stores of a node, and what it finds again: bounds by the position's key, and zones.

from inarow.native.solve.book cimport book_probe
from inarow.native.tt.table cimport (
    inner_table, narrow_bucket, narrow_probe, narrow_store, wide_bucket, wide_probe, wide_store
)


cdef enum:
    # With fewer plies than this, a search is quicker than a visit to a table.
    TABLE_HORIZON = 5
    # With fewer than this, it is quicker than a visit to memory, so it uses a shallow table, which stays in
    # cache. A search that keeps zones keeps nothing else of such a node.
    SHALLOW_HORIZON = 16
    SHALLOW_WORDS = 1 << 15
    # A visit to a vast table must also wait for the address of its page. So there the nodes with fewer plies
    # than this use a middle table, whose few pages the processor remembers.
    MIDDLE_HORIZON = 22
    MIDDLE_WORDS = 1 << 21
    VAST_TABLE_MB = 4096


cdef inline void nest_tables(Buckets* tables, Buckets whole, int bucket_words, int thread) noexcept nogil:
    tables[0] = whole
    tables[1] = inner_table(whole, bucket_words, MIDDLE_WORDS, 1 + thread)
    tables[2] = inner_table(whole, bucket_words, SHALLOW_WORDS, thread)


cdef inline int tier_of(const SearchState* search, int horizon) noexcept nogil:
    return (horizon < search.deep_horizon) + (horizon < SHALLOW_HORIZON)


cdef inline bint keeps_bounds(const SearchState* search, int horizon) noexcept nogil:
    return horizon >= (<int>SHALLOW_HORIZON if keeps_zones(search) else <int>TABLE_HORIZON)


cdef inline const Buckets* table_for(const SearchState* search, int horizon) noexcept nogil:
    return &search.tables[tier_of(search, horizon)]


cdef inline uint64_t* zones_at(
    const SearchState* search, uint64_t heights, int horizon, bint mover_proves
) noexcept nogil:
    return zone_bucket(&search.zone_tables[tier_of(search, horizon)], heights, mover_proves)


cdef inline void list_moves(
    const SearchState* search, const Node* node, Children* children, int horizon
) noexcept nogil:
    # Asks for each child's buckets now, so that they have arrived when the rules have had their say.
    cdef bits moves = node.safe
    cdef const Square* square
    cdef uint64_t heights
    cdef int count = 0
    cdef bint needs_keys = keeps_bounds(search, horizon - 1) or node.ply < search.book.depth
    while any_bit(moves):
        children.bit[count] = first_bit(moves)
        if keeps_zones(search) and horizon > SHALLOW_HORIZON:
            heights = node.heights ^ height_key(search.masks, children.bit[count])
            prefetch(zones_at(search, heights, horizon - 1, False))
            prefetch(zones_at(search, heights, horizon - 1, True))
        if needs_keys:
            square = &search.masks.squares[children.bit[count]]
            children.keys[count] = least(
                with_stone(node.key, square.keys[node.ply & 1]),
                with_stone(node.mirror_key, square.mirror_keys[node.ply & 1]),
            )
            fetch(table_for(search, horizon - 1), children.keys[count])
            if reads_votes(search, horizon):
                prefetch(votes_at(search, children.keys[count].low, horizon - 1))
        moves &= moves - 1
        count += 1
    children.count = count


cdef inline void fetch(const Buckets* table, Key key) noexcept nogil:
    prefetch(narrow_bucket(table, key.low) if NARROW else wide_bucket(table, key))


cdef inline void recall(
    SearchState* search, const Node* node, Children* children, int index, int guess, int horizon
) noexcept nogil:
    # Sets what is known of a child. If that decides the move, it also sets the search's zone.
    cdef Bounds* known = &children.known[index]
    cdef int bit = children.bit[index]
    if keeps_zones(search) and horizon > TABLE_HORIZON:
        if recall_zone(search, node, bit, guess, horizon, known):
            return
    probe(search, children.keys[index], node.ply + 1, horizon - 1, known)
    if keeps_zones(search):
        search.zone = whole_zone(node.own | single_bit(bit) if -known.upper > guess else node.other)


cdef inline bint recall_zone(
    SearchState* search, const Node* node, int bit, int guess, int horizon, Bounds* known
) noexcept nogil:
    cdef Holding ours = holding(node, True), theirs = holding(node, False)
    ours.taken = theirs.taken = ours.taken | single_bit(bit)
    ours.heights = theirs.heights = node.heights ^ height_key(search.masks, bit)
    ours.stones |= single_bit(bit)
    ours.lines |= search.line_sets.through_cell[bit]
    cdef uint64_t* cuts = zones_at(search, ours.heights, horizon - 1, False)
    cdef uint64_t* fails = zones_at(search, ours.heights, horizon - 1, True)
    search.counters.table_probes += 1
    if find_zone(search.masks, cuts, &ours, guess >= 0, &search.zone):
        known[0] = Bounds(nothing_known().lower, -1 - guess)
    elif find_zone(search.masks, fails, &theirs, guess < 0, &search.zone):
        known[0] = Bounds(-guess, nothing_known().upper)
    else:
        return False
    search.counters.table_hits += 1
    return True


cdef inline void probe(SearchState* search, Key key, int ply, int horizon, Bounds* bounds) noexcept nogil:
    cdef int score
    if ply <= search.book.depth and book_probe(search.book, key, &score):
        bounds[0] = Bounds(score, score)
    elif not keeps_bounds(search, horizon):
        bounds[0] = nothing_known()
    else:
        search.counters.table_probes += 1
        if NARROW:
            search.counters.table_hits += narrow_probe(table_for(search, horizon), key.low, bounds)
        else:
            search.counters.table_hits += wide_probe(table_for(search, horizon), key, bounds)


cdef inline void remember(
    SearchState* search, const Node* node, int guess, int horizon, int score, int work
) noexcept nogil:
    if keeps_zones(search):
        remember_zone(search, node, score > guess, (score > guess) == (guess >= 0), horizon, work)
    if not keeps_bounds(search, horizon):
        return
    if horizon < SHALLOW_HORIZON:  # Such a node is met again soon or never, so the newest entry should stay.
        work = 0
    cdef Bounds bounds = Bounds(score, node.known.upper) if score > guess else Bounds(node.known.lower, score)
    if NARROW:
        narrow_store(table_for(search, horizon), least(node.key, node.mirror_key).low, bounds, work)
    else:
        wide_store(table_for(search, horizon), least(node.key, node.mirror_key), bounds, work)


cdef inline void remember_zone(
    SearchState* search, const Node* node, bint cuts, bint wins, int horizon, int work
) noexcept nogil:
    # If the node cuts, the search's zone is still that of the position after the move.
    if cuts:
        take_back(search.line_sets, &search.zone, search.move)
    elif is_symmetric(node):  # Half of its moves were never tried.
        search.zone = whole_zone(node.other)
    cdef Holding held = holding(node, cuts)
    cdef uint64_t* bucket = zones_at(search, node.heights, horizon, cuts)
    if horizon >= TABLE_HORIZON:
        fit_zone(search.masks, search.line_sets, &held, &search.zone)
        keep_zone(search.masks, bucket, &held, &search.zone, wins, work)


cdef inline Holding holding(const Node* node, bint of_mover) noexcept nogil:
    cdef Holding held
    held.taken, held.heights = node.own | node.other, node.heights
    held.stones = node.own if of_mover else node.other
    held.lines = node.own_blocks if of_mover else node.other_blocks
    return held
