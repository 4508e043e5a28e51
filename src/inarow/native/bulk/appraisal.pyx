"""The engine's first impression of rows of cells: a policy and a value, with no search."""

from libc.math cimport INFINITY, expf
from libc.stdint cimport int16_t, uint8_t, uint16_t

from inarow.native.core.cells cimport load
from inarow.native.core.lines cimport WIN
from inarow.native.core.position cimport MAX_CELLS, Position, cell_of, is_over, legal_cell, lift, place, turn
from inarow.native.core.tactics cimport list_safe_moves, list_winning_moves
from inarow.native.play.base cimport Searcher

from inarow.native.play.searcher import make_searcher
from inarow.native.solve.solvers import bytes_for_nodes
from inarow.native.tt.table import Table


def appraise_rows(
    game, const uint8_t[:, ::1] cells not None, float[:, ::1] policy not None, int16_t[::1] values not None
):
    """Fills in `policy`, which holds zeros, and `values`, in the engine's units. All rows are positions."""
    cdef Searcher searcher = make_searcher(game, Table(bytes_for_nodes(0, 0)))
    cdef Position position
    cdef float[MAX_CELLS] logits
    cdef Py_ssize_t row, count = cells.shape[0]
    if (cells.shape[1], policy.shape[1]) != (game.cells, game.move_count):
        raise ValueError("the arrays do not match the game")
    if not count == policy.shape[0] == values.shape[0]:
        raise ValueError("the arrays do not match each other")
    with nogil:
        for row in range(count):
            if load(&position, &searcher.rules.shape, &cells[row, 0]):
                values[row] = appraise(searcher, &position, logits, &policy[row, 0])


cdef int appraise(Searcher searcher, Position* position, float* logits, float* policy) noexcept nogil:
    # The value for the side to move. It also writes the policy, unless that is NULL. `logits` is scratch.
    cdef uint16_t[MAX_CELLS] moves
    cdef int player = turn(position), move, cell, value, count
    if is_over(position):
        return -WIN if position.winner else 0
    count = list_winning_moves(position, player, moves)
    if count:
        for move in moves[: count if policy else 0]:
            policy[move] = 1.0 / count
        return WIN

    cdef bint is_threatened = list_winning_moves(position, 3 - player, moves) != 0
    searcher.start(position, False, NULL)
    value = searcher.appraise(logits)
    count = list_safe_moves(position, moves)
    if policy:
        softmax(logits, moves, count or list_last_tries(position, moves), policy)
    if count and not is_threatened:
        return value
    # No evaluation has learnt positions where a move is forced. They are worth what the block leads to.
    value = -WIN
    for move in moves[:count]:
        cell = cell_of(position, move)
        place(position, cell, player)
        value = max(value, -appraise(searcher, position, logits, NULL))
        lift(position, cell)
    return value


cdef int list_last_tries(const Position* position, uint16_t* moves) noexcept nogil:
    # Every move loses at once. These block one of the threats, or else are all the legal moves.
    cdef int move, count = 0, threats = list_winning_moves(position, 3 - turn(position), moves)
    for move in moves[:threats]:
        moves[count] = move
        count += legal_cell(position, move) >= 0
    for move in range(0 if count else position.shape.move_count):
        moves[count] = move
        count += legal_cell(position, move) >= 0
    return count


cdef void softmax(const float* logits, const uint16_t* moves, int count, float* policy) noexcept nogil:
    cdef float highest = -INFINITY
    cdef double total = 0
    for move in moves[:count]:
        highest = max(highest, logits[move])
    for move in moves[:count]:
        policy[move] = expf(logits[move] - highest)
        total += policy[move]
    for move in moves[:count]:
        policy[move] /= total
