"""The moves that win at once, and those that let the opponent."""

from inarow.native.core.position cimport (
    MAX_CELLS, Board, cell_of, completes_line, is_over, legal_cell, lift, place, turn
)


def winning_moves(Board board not None, int player):
    cdef const Position* position = board.checked()
    cdef uint16_t[MAX_CELLS] moves
    if not 1 <= player <= 2:
        raise ValueError("the player is 1 or 2")
    cdef int count = 0 if is_over(position) else list_winning_moves(position, player, moves)
    return [move for move in moves[:count]]


def safe_moves(Board board not None):
    cdef Position position = board.checked()[0]
    cdef uint16_t[MAX_CELLS] moves
    cdef int count = 0 if is_over(&position) else list_safe_moves(&position, moves)
    return [move for move in moves[:count]]


cdef int list_winning_moves(const Position* position, int player, uint16_t* moves) noexcept nogil:
    # In renju a five outweighs any foul, so a move that wins is legal.
    cdef int move, count = 0
    for move in range(position.shape.move_count):
        if wins_with(position, move, player):
            moves[count] = move
            count += 1
    return count


cdef int list_safe_moves(Position* position, uint16_t* moves) noexcept nogil:
    # Under no rule does a stone complete an opposing line. So after a move the opponent can win only with a
    # threat that stood before it, or on top of the new stone.
    cdef uint16_t[MAX_CELLS] threats
    cdef int player = turn(position), move, cell, count = 0
    cdef int threat_count = list_winning_moves(position, 3 - player, threats)
    cdef bint is_safe
    for move in range(position.shape.move_count):
        cell = legal_cell(position, move)
        is_safe = cell >= 0
        if is_safe and (threat_count or position.shape.gravity):
            place(position, cell, player)
            is_safe = position.winner != 0 or not (
                wins_with(position, move, 3 - player) or any_wins(position, threats, threat_count)
            )
            lift(position, cell)
        if is_safe:
            moves[count] = move
            count += 1
    return count


cdef bint any_wins(const Position* position, const uint16_t* moves, int count) noexcept nogil:
    for move in moves[:count]:
        if wins_with(position, move, turn(position)):
            return True
    return False


cdef inline bint wins_with(const Position* position, int move, int player) noexcept nogil:
    cdef int cell = cell_of(position, move)
    return cell >= 0 and completes_line(position, cell, player)
