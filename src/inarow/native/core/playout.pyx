"""Uniformly random play to the end of a game.

The moves that have room are listed in ascending order, and each turn draws one. When a move has no more room,
the last in the list takes its place. A forbidden move is drawn again. The reference does just the same, so a
seed gives one game in both.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from inarow.native.core.axes cimport Axes, add_stone, has_run, may_be_forbidden
from inarow.native.core.generator cimport below, seeded
from inarow.native.core.position cimport (
    FREESTYLE, MAX_CELLS, MAX_SIDE, Board, Shape, all_forbidden, is_forbidden, is_restricted, turn, wins_at
)


cdef struct Spot:  # Where a move's stone would land.
    uint8_t row, column


def random_winner(Board board not None, uint64_t seed):
    cdef Generator generator = seeded(seed, 0)
    return playout(board.checked(), &generator)


cdef int playout(const Position* position, Generator* generator) noexcept nogil:
    cdef const Shape* shape = position.shape
    cdef Generator local = generator[0]  # which can stay in a register
    cdef int winner
    if position.winner:
        return position.winner
    # A constant k lets the compiler unroll the test for a line.
    if not shape.gravity or shape.width * (shape.height + 1) > 64:
        winner = on_axes(position, &local, 5) if shape.k == 5 else on_axes(position, &local, shape.k)
    elif shape.k == 4:
        winner = on_bitboards(position, &local, 4)
    else:
        winner = on_bitboards(position, &local, shape.k)
    generator[0] = local
    return winner


cdef inline int on_bitboards(const Position* position, Generator* generator, int k) noexcept nogil:
    # For games with gravity that fit in a word.
    cdef int height = position.shape.height, player = turn(position), count = 0, column, index
    cdef uint64_t own = position.stones[player - 1][0], opposing = position.stones[2 - player][0]
    cdef uint64_t stone, spare = 0
    cdef uint64_t[MAX_SIDE] landings
    for column in range(position.shape.width):
        spare |= <uint64_t>1 << (column * (height + 1) + height)
        landings[count] = <uint64_t>1 << (column * (height + 1) + position.heights[column])
        count += position.heights[column] < height
    while count:
        index = below(generator, count)
        stone = landings[index]
        own |= stone
        if has_line(own, height, k):
            return player
        landings[index] = stone << 1
        if (stone << 1) & spare:
            count -= 1
            landings[index] = landings[count]
        own, opposing, player = opposing, own, 3 - player
    return 0


cdef inline bint has_line(uint64_t stones, int height, int k) noexcept nogil:
    return (
        run_starts(stones, 1, k)
        | run_starts(stones, height, k)
        | run_starts(stones, height + 1, k)
        | run_starts(stones, height + 2, k)
    ) != 0


cdef inline uint64_t run_starts(uint64_t stones, int step, int k) noexcept nogil:
    for _ in range(k - 1):
        stones &= stones >> step
    return stones


cdef inline int on_axes(const Position* position, Generator* generator, int k) noexcept nogil:
    cdef const Shape* shape = position.shape
    cdef Position now  # Only its shape and its cells are kept.
    cdef Axes[2] axes
    cdef Spot[MAX_CELLS] spots
    cdef Spot spot
    cdef int player = turn(position), count = survey(position, axes, spots), index, cell
    now.shape = shape
    memcpy(now.cells, position.cells, shape.cells)
    while count:
        index = below(generator, count)
        spot = spots[index]
        cell = spot.row * shape.width + spot.column
        if is_restricted(shape.rule, player) and may_be_forbidden(&axes[0], spot.row, spot.column):
            if is_forbidden(&now, cell):
                if all_forbidden(&now):
                    break
                continue
        now.cells[cell] = player
        add_stone(&axes[player - 1], spot.row, spot.column)
        if has_run(&axes[player - 1], spot.row, spot.column, k):
            if shape.rule == FREESTYLE or wins_at(&now, cell, player):
                return player
        if shape.gravity and spot.row:
            spots[index].row -= 1
        else:
            count -= 1
            spots[index] = spots[count]
        player = 3 - player
    return 0


cdef inline int survey(const Position* position, Axes* axes, Spot* spots) noexcept nogil:
    # Fills in both players' axes, and the spot of each move that has room. Returns the number of those.
    cdef int width = position.shape.width, height = position.shape.height, row, column, player, count = 0
    memset(axes, 0, 2 * sizeof(Axes))
    for row in range(height):
        for column in range(width):
            player = position.cells[row * width + column]
            if player:
                add_stone(&axes[player - 1], row, column)
            elif not position.shape.gravity:
                spots[count] = Spot(row, column)
                count += 1
            elif row == 0:
                spots[count] = Spot(height - 1 - position.heights[column], column)
                count += 1
    return count
