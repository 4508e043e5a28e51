# What one thread's search carries with it, and what it looks up.

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Key, key_before, key_xor
from inarow.native.solve.solver cimport BookIndex, book_find
from inarow.native.tt.table cimport Bounds, Buckets, wide_find
from inarow.native.core.control cimport Meter, tick


cdef enum:  # Techniques that can be left out, to test them and to measure their worth. See _solver.pyx.
    THREATS = 1
    POTENTIAL = 2
    PAIRING = 4
    ZONES = 8
    DOMINATION = 16
    SYMMETRY = 32
    DEAD_STONES = 64
    SCOUTS = 128


cdef struct Search:
    Grid* grid
    Buckets* table
    const BookIndex* book
    uint64_t* marks
    Meter* meter
    int techniques
    Node* root
    int attacker  # 0 for the first player, 1 for the second
    bint forcing  # Is the attacker held to forcing moves? Then its wins are real, and its failures are not.
    uint64_t node_limit
    bint halted  # by the node limit or the meter: unwind, and store nothing
    Cells keyed[2]  # The sets that `key` was last made from. The next key is made from the difference.
    Key key
    Pairing pairing


cdef inline bint must_halt(Search* search) noexcept nogil:
    # Counts a node.
    if CELL_ROOM > 64:  # A node of a large board can take as long as hundreds of a small one.
        search.meter.next_poll = 0
    if tick(search.meter) or search.meter.nodes > search.node_limit:
        search.halted = True
    return search.halted


cdef inline Key table_key(Search* search, Node* node, int role, Cells& live) noexcept nogil:
    # Also finds the live cells: the empty ones on open lines.
    #
    # The key covers two sets: the live cells with the attacker's stones on open lines, and the live cells
    # with the defender's. A line is open to a side exactly if it lies within that side's set, so the two
    # settle every answer, and positions that differ only in dead stones share a key. Two bits a cell and two
    # for the question fit the table's 105 on boards of up to 51 cells, where no two keys can collide.
    cdef Grid* grid = search.grid
    cdef Cells[2] sets
    cdef Cells changed
    cdef int side, cell
    for side in range(2):
        sets[side] = cells_on(grid, node.needing[grid.k][side])
    cdef Cells cells = (sets[ATTACKER] | sets[DEFENDER]) & node.empty
    live |= cells
    if search.techniques & DEAD_STONES:
        sets[0], sets[1] = sets[0] | cells, sets[1] | cells
    else:
        sets[0], sets[1] = node.attacker_stones, node.empty
    for side in range(2):
        changed = sets[side] ^ search.keyed[side]
        search.keyed[side] = sets[side]
        for cell in changed:
            search.key = key_xor(search.key, grid.shape.stone_keys[side][cell])
    cdef uint64_t turn = 2 * search.forcing + role
    return key_xor(search.key, Key(turn, turn << 39))


cdef inline Bounds recall(Search* search, Node* node, Key key) noexcept nogil:
    # What is known of the number of moves that the attacker needs.
    cdef Bounds bounds
    search.meter.table_probes += 1
    search.meter.table_hits += wide_find(search.table, key, &bounds)
    if node.ply <= search.book.depth:
        consult_book(search, node, &bounds)
    return bounds


cdef void consult_book(Search* search, Node* node, Bounds* bounds) noexcept nogil:
    cdef Key key, least = stones_key(search, node, 0)
    cdef int symmetry, score
    for symmetry in range(1, search.grid.shape.symmetries):
        key = stones_key(search, node, symmetry)
        if key_before(key, least):
            least = key
    if book_find(search.book, least, &score):
        if node.ply & 1 != search.attacker:
            score = -score
        bounds.lower = NEVER
        if score > 0:
            bounds.lower = moves_to_score(search.grid.shape, node.ply, search.attacker, score)
        bounds.upper = bounds.lower


cdef Key stones_key(Search* search, Node* node, int symmetry) noexcept nogil:
    # The Zobrist key that a Board would have.
    cdef const Shape* shape = search.grid.shape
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
