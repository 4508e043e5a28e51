# What one thread's search carries with it, and what it looks up.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Key, key_before, key_xor
from inarow.native.solve.book cimport BookIndex, book_probe
from inarow.native.tt.table cimport Bounds, Buckets, wide_probe
from inarow.native.core.control cimport Counters, tick


cdef enum:  # Techniques that can be left out, to test them and to measure their worth.
    VCF = 1
    PAIRING = 2
    ZONES = 4
    DOMINATION = 8
    SYMMETRY = 16
    SHORT_WINS = 32


cdef struct Weights:  # Of the move order in a proof of a draw. weights.py has their values.
    # Of the attacker's and the defender's lines, by the stones that they need: two to five.
    int attack_attackers[4]
    int attack_defenders[4]
    int pairing_attackers[4]
    int defence_attackers[4]
    int defence_defenders[4]
    int whole_group, countermove  # among the moves that might pair off
    int nearly_paired, four, threatens_vcf  # among the other defences


cdef struct SearchState:
    LineSets* sets
    Buckets* table
    const BookIndex* book
    uint64_t* busy
    Counters* counters
    int techniques
    Node* root
    int attacker  # 0 for the first player, 1 for the second
    bint forcing  # Is the attacker held to forcing moves? Then its wins are real, and its failures are not.
    uint64_t node_limit
    bint halted  # by the node limit or the engine: unwind, and store nothing
    Cells keyed[2]  # The sets that `key` was last made from. The next key is made from the difference.
    Key key
    Pairing pairing
    const Weights* weights
    int16_t countermoves[CELL_ROOM]  # by the attacker's move
    uint8_t nearness[CELL_ROOM]  # how close each move came to a pairing, when `pairs_off` last failed


cdef inline bint must_halt(SearchState* search) noexcept nogil:
    # Counts a node.
    if CELL_ROOM > 128:  # A node of a large board can take as long as hundreds of a small one.
        search.counters.next_poll = 0
    if tick(search.counters) or search.counters.nodes > search.node_limit:
        search.halted = True
    return search.halted


cdef inline Key table_key(SearchState* search, Node* node, int role) noexcept nogil:
    # Two bits a cell and two for the question fit the table's 105 on boards of up to 51 cells, where no two
    # keys can collide.
    cdef Cells[2] parts
    cdef Cells changed
    cdef int part, cell
    parts[0], parts[1] = node.attacker_stones, node.empty
    for part in range(2):
        changed = parts[part] ^ search.keyed[part]
        search.keyed[part] = parts[part]
        for cell in changed:
            search.key = key_xor(search.key, search.sets.shape.stone_keys[part][cell])
    cdef uint64_t turn = 2 * search.forcing + role
    return key_xor(search.key, Key(turn, turn << 39))


cdef inline Bounds probe(SearchState* search, Node* node, Key key) noexcept nogil:
    # What is known of the number of moves that the attacker needs.
    cdef Bounds bounds
    search.counters.table_probes += 1
    search.counters.table_hits += wide_probe(search.table, key, &bounds)
    if node.ply <= search.book.depth:
        consult_book(search, node, &bounds)
    return bounds


cdef void consult_book(SearchState* search, Node* node, Bounds* bounds) noexcept nogil:
    cdef Key key, least = stones_key(search, node, 0)
    cdef int symmetry, score
    for symmetry in range(1, search.sets.shape.symmetries):
        key = stones_key(search, node, symmetry)
        if key_before(key, least):
            least = key
    if book_probe(search.book, least, &score):
        if node.ply & 1 != search.attacker:
            score = -score
        bounds.lower = NEVER
        if score > 0:
            bounds.lower = moves_to_score(search.sets.shape, node.ply, search.attacker, score)
        bounds.upper = bounds.lower


cdef Key stones_key(SearchState* search, Node* node, int symmetry) noexcept nogil:
    # The Zobrist key that a Board would have.
    cdef const Shape* shape = search.sets.shape
    cdef Key key = Key(0, 0)
    cdef int cell, player
    for cell in range(shape.cells):
        if not node.empty.has(cell):
            player = search.attacker if node.attacker_stones.has(cell) else 1 - search.attacker
            key = key_xor(key, shape.stone_keys[player][shape.image[symmetry][cell]])
    return key


cdef inline int next_stone(int ply, int player) noexcept nogil:
    # Which stone of the game the player will place next, counting from 1.
    return ply + 1 + (ply + player) % 2


cdef inline int moves_to_score(const Shape* shape, int ply, int player, int score) noexcept nogil:
    # The most moves that the player can take over a win and still reach this positive score.
    return (shape.cells + 4 - 2 * score - next_stone(ply, player)) >> 1
