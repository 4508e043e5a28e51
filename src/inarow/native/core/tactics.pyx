"""The moves that win at once, and those that let the opponent."""

from inarow.native.core.position cimport (
    Board, Position, cell_of, completes_line, is_over, legal_cell, lift, place, turn
)


def winning_moves(Board board not None, int player):
    # In renju a five outweighs any foul, so a move that wins is legal.
    cdef const Position* position = board.checked()
    cdef int move
    if not 1 <= player <= 2:
        raise ValueError("the player is 1 or 2")
    if is_over(position):
        return []
    return [move for move in range(position.shape.move_count) if wins_with(position, move, player)]


def safe_moves(Board board not None):
    # Under no rule does a stone complete an opposing line. So after a move the opponent can win only with a
    # threat that stood before it, or on top of the new stone.
    cdef Position position = board.checked()[0]
    cdef int player = turn(&position), move, cell
    cdef list threats = winning_moves(board, 3 - player), safe = []
    for move in range(0 if is_over(&position) else position.shape.move_count):
        cell = legal_cell(&position, move)
        if cell >= 0:
            place(&position, cell, player)
            loses = wins_with(&position, move, 3 - player) or any_wins(&position, threats)
            if position.winner or not loses:
                safe.append(move)
            lift(&position, cell)
    return safe


cdef bint any_wins(const Position* position, list moves) except -1:
    for move in moves:
        if wins_with(position, move, turn(position)):
            return True
    return False


cdef inline bint wins_with(const Position* position, int move, int player) noexcept nogil:
    cdef int cell = cell_of(position, move)
    return cell >= 0 and completes_line(position, cell, player)
