# A position inside the search.

from libc.stdint cimport uint16_t

from inarow.native.core.position cimport key_xor
from inarow.native.solve.book cimport BookIndex
from inarow.native.tt.table cimport Bounds
from inarow.native.core.control cimport Counters


cdef struct LinesHeld:
    # Sets of lines, a bit for each, that guide the order of moves and nothing else.
    bits some  # lines in which the player has a stone
    bits more  # lines in which it has at least two


cdef struct Node:  # `own` is the side to move. It has no win in one.
    bits own, other
    bits own_threats, other_threats
    bits safe  # the moves that do not lose at once: never empty
    LinesHeld own_lines, other_lines
    Key key, mirror_key
    # Only if the search keeps zones: the lines in which each side has a stone, and the heights' key.
    line_set own_blocks, other_blocks
    uint64_t heights
    Bounds known  # what the table held
    int ply
    int last  # the bit of the opponent's last move
    bint cut_node  # Is it expected to beat its guess, if the moves on the way here were well ordered?


cdef struct Children:  # A node's safe moves, in column order.
    lanes threats[GROUPS]  # the mover's, after each move
    lanes replies[GROUPS]  # the opponent's safe moves
    lanes threatening[GROUPS]  # where the mover could make more, if parries are in question
    Key keys[MAX_SIDE]  # canonical
    Bounds known[MAX_SIDE]  # for the opponent
    int bit[MAX_SIDE]
    int count


cdef struct Ballots:  # Votes that wait for their entries to arrive from memory.
    int count, horizon
    uint64_t keys[MAX_SIDE * MAX_SIDE]


cdef struct SearchState:  # One thread's view of a search.
    const Masks* masks
    const OrderingWeights* weight_sets
    Buckets tables[3]  # the whole table, and this thread's middle and shallow tables
    int deep_horizon  # From here up, nodes use the whole table.
    const LineSets* line_sets  # NULL unless the search keeps zones
    Buckets zone_tables[3]  # like `tables`
    uint64_t* votes  # for reuse.pxi, or NULL
    uint64_t vote_words
    Ballots ballots
    const BookIndex* book
    uint64_t* busy  # NULL unless threads share the search
    Counters* counters
    const Network* network  # NULL unless the game has one
    bint accumulating  # Easy searches never need the accumulator, so it is cleared on first use.
    Samples* samples  # NULL unless the network is being trained
    bint follows_up  # Are the rules of follow_up.pxi in use?
    int move  # the best move of the node that was last left
    Zone zone  # of that node's proof
    uint16_t killers[64 * WORDS]  # by ply: the last move that beat its guess
    uint16_t countermoves[2][64 * WORDS + 2]  # the same for large proofs, by side and 2 + the move before
    Accumulator sums


cdef inline bint keeps_zones(const SearchState* search) noexcept nogil:
    return HAS_ZONES and search.line_sets != NULL


cdef inline Accumulator* accumulator(SearchState* search) noexcept nogil:
    if not search.accumulating:
        memset(&search.sums, 0, sizeof(Accumulator))
        search.accumulating = True
    return &search.sums


cdef inline LinesHeld with_lines(LinesHeld held, bits lines) noexcept nogil:
    held.more |= held.some & lines
    held.some |= lines
    return held


cdef inline Key with_stone(Key key, Key stone) noexcept nogil:
    return Key(key.low ^ stone.low, 0) if NARROW else key_xor(key, stone)


cdef inline Key least(Key a, Key b) noexcept nogil:
    if NARROW:
        return Key(min(a.low, b.low), 0)
    cdef uint64_t first = -<uint64_t>((a.high < b.high) | (a.high == b.high) & (a.low < b.low))
    return Key(a.low & first | b.low & ~first, a.high & first | b.high & ~first)  # A branch would be a guess.


cdef inline void enter(
    const SearchState* search, Node* child, const Node* node, const Children* children, int index
) noexcept nogil:
    cdef const Masks* masks = search.masks
    cdef const Square* square = &masks.squares[children.bit[index]]
    cdef bits move = single_bit(children.bit[index])
    child.own, child.other = node.other, node.own | move
    child.own_threats, child.other_threats = node.other_threats & ~move, lane(children.threats, index)
    child.safe = lane(children.replies, index)
    child.own_lines, child.other_lines = node.other_lines, with_lines(node.own_lines, square.lines)
    child.key = with_stone(node.key, square.keys[node.ply & 1])
    child.mirror_key = with_stone(node.mirror_key, square.mirror_keys[node.ply & 1])
    child.known = children.known[index]
    child.ply, child.last = node.ply + 1, children.bit[index]
    skip_mirrored(masks, child)
    if keeps_zones(search):
        child.own_blocks = node.other_blocks
        child.other_blocks = node.own_blocks | search.line_sets.through_cell[child.last]
        child.heights = node.heights ^ height_key(masks, child.last)


cdef void set_root(const SearchState* search, Node* node, const Position* position) noexcept nogil:
    # Unlike other nodes, a root may have no safe move.
    cdef const Masks* masks = search.masks
    node.ply, node.last = position.ply, -2
    node.cut_node = True
    node.own = stones_of(masks, position, 1 + (node.ply & 1))
    node.other = stones_of(masks, position, 2 - (node.ply & 1))
    cdef bits taken = node.own | node.other
    cdef lanes own_threats = winning_cells(masks, spread(node.own)) & spread(masks.board & ~taken)
    cdef lanes other_threats = winning_cells(masks, spread(node.other)) & spread(masks.board & ~taken)
    node.own_threats, node.other_threats = lane(&own_threats, 0), lane(&other_threats, 0)
    node.safe = safe_cells(masks, taken, node.other_threats)
    node.known = nothing_known()
    node.own_lines, node.other_lines = lines_held(masks, node.own), lines_held(masks, node.other)
    node.key, node.mirror_key = position.keys[0], position.keys[1]
    skip_mirrored(masks, node)
    if keeps_zones(search):
        node.own_blocks = lines_through(search.line_sets, node.own)
        node.other_blocks = lines_through(search.line_sets, node.other)
        node.heights = 0
        while any_bit(taken):
            node.heights ^= height_key(masks, first_bit(taken))
            taken &= taken - 1


cdef inline void skip_mirrored(const Masks* masks, Node* node) noexcept nogil:
    # In a position that is its own mirror image, each move is worth the same as its twin.
    if is_symmetric(node):
        node.safe &= masks.left_half


cdef inline bint is_symmetric(const Node* node) noexcept nogil:
    return node.key.low == node.mirror_key.low and (NARROW or node.key.high == node.mirror_key.high)


cdef inline LinesHeld lines_held(const Masks* masks, bits stones) noexcept nogil:
    cdef LinesHeld held
    held.some = held.more = 0
    while any_bit(stones):
        held = with_lines(held, masks.squares[first_bit(stones)].lines)
        stones &= stones - 1
    return held


cdef inline Bounds nothing_known() noexcept nogil:
    return Bounds(-32, 32) if NARROW else Bounds(-256, 256)
