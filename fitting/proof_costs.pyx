"""What each move of a sampled node costs to search from an empty table. solver_network.py compiles this."""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from inarow.native.core.control cimport SearchControl, limit_nodes
from inarow.native.core.position cimport MAX_SIDE, Position, cell_of, empty_position, lift, place, turn
from inarow.native.solve.solver cimport Proof, Solver, plain_bounds

cdef enum:
    PATIENCE = 5  # A move is given up at this many times the cheapest proof's nodes.
    SMALL_CHANGE = 10  # nodes


def measure(Solver solver not None, own, other, int guess, uint64_t most_nodes):
    """For each column, the nodes until the cutoff if that move goes first: 0 for one that needs no search.

    The position is two bitboards, and is worth more than the guess. The result is None if it is too hard.
    """
    cdef Position position
    cdef int cell, move, first, mover = 1 + (own | other).bit_count() % 2
    empty_position(&position, &solver.rules.shape)
    for cell in range(position.shape.cells):
        if (own | other) >> position.shape.bit[cell] & 1:
            place(&position, cell, mover if own >> position.shape.bit[cell] & 1 else 3 - mover)
    cdef SearchControl control = SearchControl()
    control.begin(INFINITY, None)
    if search(solver, control, &position, guess, most_nodes, &first) <= guess or control.counters.aborted:
        return None

    cdef uint64_t cheapest = control.counters.nodes
    cdef uint64_t[MAX_SIDE] nodes
    cdef int[MAX_SIDE] attempts  # 0 if not searched, 1 if it cuts, 2 if a second move is needed
    cdef int index, score, reply
    cdef Proof known
    for index in range(position.shape.width):
        move = (first + index) % position.shape.width
        attempts[move] = nodes[move] = 0
        cell = cell_of(&position, move)
        if cell < 0:
            continue
        place(&position, cell, turn(&position))
        known = plain_bounds(&position, False)
        if known.lower <= -1 - guess < known.upper:
            limit = PATIENCE * (cheapest + SMALL_CHANGE)
            score = -search(solver, control, &position, -1 - guess, limit, &reply)
            nodes[move] = control.counters.nodes
            attempts[move] = 1 if score > guess and not control.counters.aborted else 2
            if attempts[move] == 1:
                cheapest = min(cheapest, nodes[move])
        lift(&position, cell)
    return [
        attempts[move] and nodes[move] + SMALL_CHANGE + 2 * (cheapest + SMALL_CHANGE) * (attempts[move] - 1)
        for move in range(position.shape.width)
    ]


cdef int search(
    Solver solver, SearchControl control, const Position* position, int guess, uint64_t limit, int* move
) except? -1000:
    solver.table.clear()
    control.counters.nodes = 0
    limit_nodes(&control.counters, limit)
    cdef int score = solver.null_window(position, guess, move, &control.counters)
    control.raise_error()
    return score
