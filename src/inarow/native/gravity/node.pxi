# A position inside the search, and its place in the table.

from inarow.native._board cimport Position, key_before, key_xor
from inarow.native._solver cimport BookIndex, book_find
from inarow.native._table cimport (
    Bounds, Buckets, narrow_bucket, narrow_find, narrow_store, wide_bucket, wide_find, wide_store
)
from inarow.native._watch cimport Meter
from inarow.native.primitives cimport prefetch


cdef struct Tally:
    # Sets of lines, a bit for each, that guide the order of moves and nothing else.
    bits some  # lines in which the player has a stone
    bits more  # lines in which it has at least two


cdef struct Node:  # `own` is the side to move. It has no win in one.
    bits own, other
    bits own_threats, other_threats
    bits safe  # the moves that do not lose at once: never empty
    Tally own_tally, other_tally
    Key key, mirror_key
    Bounds known  # what the table held
    int ply


cdef struct Children:  # A node's safe moves, in column order.
    lanes threats[GROUPS]  # the mover's, after each move
    lanes replies[GROUPS]  # the opponent's safe moves
    Key keys[MAX_SIDE]  # canonical
    Bounds known[MAX_SIDE]  # for the opponent
    int bit[MAX_SIDE]
    int count


cdef struct Search:  # One thread's view of a probe.
    const Grid* grid
    Buckets table
    const BookIndex* book
    uint64_t* marks  # NULL unless threads are racing
    Meter* meter
    int move  # the best move of the node that was last left


cdef inline Tally tallied(Tally tally, bits lines) noexcept nogil:
    tally.more |= tally.some & lines
    tally.some |= lines
    return tally


cdef inline Key with_stone(Key key, Key stone) noexcept nogil:
    return Key(key.low ^ stone.low, 0) if WORDS == 1 else key_xor(key, stone)


cdef inline Key least(Key a, Key b) noexcept nogil:
    if WORDS == 1:
        return Key(min(a.low, b.low), 0)
    return a if key_before(a, b) else b


cdef inline void enter(
    const Grid* grid, Node* child, const Node* node, const Children* children, int index
) noexcept nogil:
    cdef const Square* square = &grid.squares[children.bit[index]]
    cdef bits move = single_bit(children.bit[index])
    child.own, child.other = node.other, node.own | move
    child.own_threats, child.other_threats = node.other_threats & ~move, lane(children.threats, index)
    child.safe = lane(children.replies, index)
    child.own_tally, child.other_tally = node.other_tally, tallied(node.own_tally, square.lines)
    child.key = with_stone(node.key, square.keys[node.ply & 1])
    child.mirror_key = with_stone(node.mirror_key, square.mirror_keys[node.ply & 1])
    child.known = children.known[index]
    child.ply = node.ply + 1


cdef void set_root(const Grid* grid, Node* node, const Position* position) noexcept nogil:
    # Unlike other nodes, a root may have no safe move.
    node.ply = position.ply
    node.own = load_bits(position.stones[node.ply & 1])
    node.other = load_bits(position.stones[~node.ply & 1])
    cdef bits taken = node.own | node.other
    cdef lanes own_threats = winning_cells(grid, spread(node.own)) & spread(grid.board & ~taken)
    cdef lanes other_threats = winning_cells(grid, spread(node.other)) & spread(grid.board & ~taken)
    cdef lanes safe = safe_moves(spread(playable_cells(grid, taken)), other_threats)
    node.own_threats, node.other_threats = lane(&own_threats, 0), lane(&other_threats, 0)
    node.safe = lane(&safe, 0)
    node.own_tally, node.other_tally = tally_of(grid, node.own), tally_of(grid, node.other)
    node.key, node.mirror_key = position.keys[0], position.keys[1]


cdef inline Tally tally_of(const Grid* grid, bits stones) noexcept nogil:
    cdef Tally tally
    tally.some = tally.more = 0
    while any_bit(stones):
        tally = tallied(tally, grid.squares[first_bit(stones)].lines)
        stones &= stones - 1
    return tally


cdef inline void fetch(const Search* search, Key key) noexcept nogil:
    prefetch(narrow_bucket(&search.table, key.low) if WORDS == 1 else wide_bucket(&search.table, key))


cdef inline void recall(Search* search, Key key, int ply, Bounds* bounds) noexcept nogil:
    cdef int score
    if ply <= search.book.depth and book_find(search.book, key, &score):
        bounds[0] = Bounds(score, score)
        return
    search.meter.table_probes += 1
    if WORDS == 1:
        search.meter.table_hits += narrow_find(&search.table, key.low, bounds)
    else:
        search.meter.table_hits += wide_find(&search.table, key, bounds)


cdef inline void remember(const Search* search, Key key, Bounds bounds, int work) noexcept nogil:
    if WORDS == 1:
        narrow_store(&search.table, key.low, bounds, work)
    else:
        wide_store(&search.table, key, bounds, work)


cdef inline Bounds nothing_known() noexcept nogil:
    return Bounds(-32, 32) if WORDS == 1 else Bounds(-256, 256)
