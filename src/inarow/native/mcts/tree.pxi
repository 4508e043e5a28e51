# A tree, and how it grows by a node.
#
# Every new node is looked at for wins in one. So no move in the tree ends the game with a win, and a side
# that is threatened has only its parries: each move that is left out is proven to lose at once.

cdef enum:
    WON = 1000  # A proof is WON less the number of stones at the win, the negative of that, or 0 for a draw.
    OPEN = -2000  # in place of a proof
    NO_NODE = 0  # The root has this index, and is nobody's child.
    MOST_PARRIES = 3  # in caro: the gap in a five, and the cell past each end


cdef struct Edge:
    float prior
    int32_t move


cdef struct Node:  # Its mean and its proof are for the player who moved to it.
    float mean
    float doubt  # its own factor of the bonus for exploring
    float next_prior  # of the next edge to be tried. With it here, a descent reads no edges.
    int32_t visits
    int32_t parent, first_child, sibling
    int32_t first_edge
    int16_t count  # of edges: 0 until they are listed
    int16_t tried  # Below the root, the edges that have a child come first, and then the likeliest.
    int16_t proof
    int16_t cell  # of the last stone
    uint8_t column
    uint8_t can_draw  # Is one of its moves proven to?


cdef struct Settings:  # What the trees of a forest share.
    int simulations, width
    int node_room, edge_room
    float noise
    bint playouts


cdef struct Round:  # Of sequential halving. Its simulations go to the contenders in turn.
    int width, count
    int taken, length
    int32_t* contenders  # the root's edges


cdef enum State:
    RUNNING
    ASKING  # about the current node
    FINISHED


cdef struct Tree:
    const Settings* settings
    Node* nodes
    Edge* edges
    int node_count, edge_count
    int current  # the node whose position this is
    int simulations
    State state
    float root_value  # the first evaluation, for the side to move
    Generator generator
    Round round
    int32_t* children  # by the root's edges
    float* noise  # the same
    Position position  # Its keys are not kept up.


cdef inline Edge* edges_of(const Tree* tree, const Node* node) noexcept nogil:
    return tree.edges + node.first_edge


cdef inline bint has_room(const Tree* tree) noexcept nogil:
    # For one more node and its edges. What remains is kept for the root's children.
    cdef int moves = tree.position.shape.move_count
    return (
        tree.node_count + moves < tree.settings.node_room
        and tree.edge_count + moves * (2 + MOST_PARRIES) <= tree.settings.edge_room
    )


cdef inline void step_down(Tree* tree, int child) noexcept nogil:
    shift_stone(&tree.position, &tree.nodes[child], turn(&tree.position), 1)
    tree.current = child


cdef inline void step_up(Tree* tree) noexcept nogil:
    cdef const Node* node = &tree.nodes[tree.current]
    shift_stone(&tree.position, node, 3 - turn(&tree.position), -1)
    tree.current = node.parent


cdef inline void shift_stone(Position* position, const Node* node, int player, int sign) noexcept nogil:
    # `place` if the sign is 1 and `lift` if it is -1, without the keys or the test for a win.
    cdef unsigned bit = position.shape.bit[node.cell]
    position.stones[player - 1][bit >> 6] ^= <uint64_t>1 << (bit & 63)
    position.cells[node.cell] += sign * player
    position.heights[node.column] += sign
    position.ply += sign


cdef void plant_root(Tree* tree) noexcept nogil:
    # A root that is proven from the start has only its best moves as edges, and no children.
    cdef const Position* position = &tree.position
    cdef int[MAX_CELLS] cells
    cdef int index, count, mover = turn(position)
    tree.node_count = tree.edge_count = tree.current = tree.simulations = 0
    tree.round.width = tree.round.taken = tree.round.length = 0
    memset(tree.children, NO_NODE, position.shape.move_count * sizeof(int32_t))
    cdef Node* root = add_node(tree)
    if is_over(position):
        root.proof = WON - position.ply if position.winner else 0
        return
    count = winning_cells(position, mover, cells)
    if count:
        root.proof = position.ply + 1 - WON
        for index in range(count):
            add_edge(tree, root, cells[index] % position.shape.move_count)
        return
    list_parries(tree, root, cells, winning_cells(position, 3 - mover, cells))
    if not root.count:
        list_moves(tree, root)


cdef void add_child(Tree* tree, Edge edge) noexcept nogil:
    # Steps down to it. The mover had no win in one, and this move parries any of the opponent's. So a win in
    # one can only have come of this stone.
    cdef const Position* position = &tree.position
    cdef Node* parent = &tree.nodes[tree.current]
    cdef Node* node = add_node(tree)
    cdef int[MAX_SIDE] threats
    cdef int cell = cell_of(position, edge.move), player = turn(position), width = position.shape.width
    node.doubt, node.cell, node.column = edge.prior, cell, cell % width
    node.parent, node.sibling = tree.current, parent.first_child
    parent.first_child, parent.tried = tree.node_count - 1, parent.tried + 1
    step_down(tree, parent.first_child)
    if is_over(position):
        node.proof = 0
    elif not position.shape.gravity:
        list_parries(tree, node, threats, threats_through(position, cell, threats))
    elif cell >= width and completes_line(position, cell - width, 3 - player):
        node.proof = position.ply + 1 - WON
    else:
        list_parries(tree, node, threats, winning_cells(position, player, threats))


cdef inline Node* add_node(Tree* tree) noexcept nogil:
    cdef Node* node = &tree.nodes[tree.node_count]
    require(tree.node_count < tree.settings.node_room)
    memset(node, 0, sizeof(Node))
    node.proof, node.next_prior = OPEN, 1
    tree.node_count += 1
    return node


cdef inline void add_edge(Tree* tree, Node* node, int move) noexcept nogil:
    require(tree.edge_count < tree.settings.edge_room)
    if not node.count:
        node.first_edge = tree.edge_count
    tree.edges[tree.edge_count] = Edge(1, move)
    tree.edge_count += 1
    node.count += 1


cdef void list_moves(Tree* tree, Node* node) noexcept nogil:
    cdef const Position* position = &tree.position
    cdef Edge* edges = tree.edges + tree.edge_count
    cdef int move, count = 0
    cdef bint restricted = is_restricted(position.shape.rule, turn(position))
    require(tree.edge_count + position.shape.move_count <= tree.settings.edge_room)
    for move in range(position.shape.move_count):
        edges[count] = Edge(1, move)
        count += legal_cell(position, move) >= 0 if restricted else position.cells[move] == 0
    node.first_edge, node.count = tree.edge_count, count
    tree.edge_count += count


cdef inline void list_parries(Tree* tree, Node* node, const int* threats, int count) noexcept nogil:
    # Given the cells on which the opponent could win. With no parry, the node is lost.
    cdef Position* position = &tree.position
    cdef int cell, block
    if not count:
        return
    if is_caro(position.shape.rule):  # Closing the far end of a five parries it too.
        for cell in range(position.shape.cells):
            if not position.cells[cell] and parries_all(position, cell, threats, count):
                add_edge(tree, node, cell)
    elif count == 1:
        block = threats[0] % position.shape.move_count
        if legal_cell(position, block) >= 0:
            add_edge(tree, node, block)
    if not node.count:
        node.proof = WON - position.ply - 2
