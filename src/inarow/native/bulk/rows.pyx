"""Checking rows of cells, and finding those that are the same position."""

from functools import partial

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int8_t, int64_t, uint64_t
from libc.string cimport memcpy

from inarow.native.core.position cimport (
    FREESTYLE, MAX_WORDS, Key, Rules, canonical_key, cell_of, empty_position, is_over, key_before, key_xor,
    legal_cell, place, rules_of, set_turn, turn, wins_at
)
from inarow.native.core.primitives cimport highest_bit, prefetch

cdef enum:
    LOOKAHEAD = 16
    STONE_BITS = 2

TURN_SHIFT, STONE_MASK = STONE_BITS, (1 << STONE_BITS) - 1


def survey(game, const uint8_t[:, ::1] cells not None, uint64_t[:, ::1] keys not None,
           int8_t[::1] symmetries not None, int8_t[::1] winners not None, bint turns=False):
    """Fills in each row's canonical key, the symmetry that has it, and the winner: -1 for a bad row.

    Only with `turns` may a row state its side to move.
    """
    cdef Rules rules = rules_of(game)
    cdef Py_ssize_t row, count = cells.shape[0]
    cdef Position position
    cdef Key key
    cdef int symmetry
    if (cells.shape[1], keys.shape[1]) != (rules.shape.cells, 2) or not (
        count == keys.shape[0] == symmetries.shape[0] == winners.shape[0]
    ):
        raise ValueError("the arrays do not match")
    with nogil:
        for row in range(count):
            if (cells[row, 0] > 2 and not turns) or not load(&position, &rules.shape, &cells[row, 0]):
                keys[row, 0], keys[row, 1], symmetries[row], winners[row] = 0, 0, 0, -1
                continue
            key, symmetry = canonical_key(&position), 0
            while key_before(key, position.keys[symmetry]):
                symmetry += 1
            keys[row, 0], keys[row, 1] = key.low, key.high
            symmetries[row], winners[row] = symmetry, position.winner


def find_firsts(const uint64_t[:, ::1] keys not None, const int8_t[::1] winners not None,
                int64_t[::1] firsts not None):
    """Fills in, for each row of a survey, the first row with the same key: -1 for a bad row."""
    cdef Py_ssize_t row, other, count = keys.shape[0]
    if keys.shape[1] != 2 or not count == winners.shape[0] == firsts.shape[0]:
        raise ValueError("the arrays do not match")
    # Open addressing, at most two thirds full. A slot holds its row plus 1.
    cdef uint64_t slot, mask = (<uint64_t>2 << highest_bit(count + count // 2 + 1)) - 1
    cdef int64_t* slots = <int64_t*>PyMem_RawCalloc(mask + 1, sizeof(int64_t))
    if not slots:
        raise MemoryError
    with nogil:
        for row in range(count):
            if row + LOOKAHEAD < count:
                prefetch(&slots[keys[row + LOOKAHEAD, 0] & mask])
            if winners[row] < 0:
                firsts[row] = -1
                continue
            slot = keys[row, 0] & mask
            while slots[slot]:
                other = slots[slot] - 1
                if keys[other, 0] == keys[row, 0] and keys[other, 1] == keys[row, 1]:
                    break
                slot = (slot + 1) & mask
            else:
                slots[slot] = row + 1
            firsts[row] = slots[slot] - 1
    PyMem_RawFree(slots)


def drop_forbidden(game, const uint8_t[:, ::1] cells not None, uint8_t[:, ::1] legal not None):
    """Clears the entries of `legal` for moves that are forbidden to each row's side to move."""
    cdef Rules rules = rules_of(game)
    cdef Py_ssize_t row
    cdef Position position
    cdef int move
    if (cells.shape[1], legal.shape[0], legal.shape[1]) != (game.cells, cells.shape[0], game.move_count):
        raise ValueError("the arrays do not match")
    with nogil:
        for row in range(cells.shape[0]):
            if load(&position, &rules.shape, &cells[row, 0]):
                for move in range(rules.shape.move_count):
                    legal[row, move] &= legal_cell(&position, move) >= 0


def digit_reader(game, base):
    """A function from a run of legal column digits to the cells after it, and from other text to None."""
    return partial(_play_digits, rules_of(game), base)


def _play_digits(Rules rules not None, int base, str text not None):
    cdef const Shape* shape = &rules.shape
    cdef Position position
    cdef Py_UCS4 digit
    cdef int move
    if not shape.gravity or not 0 <= base <= 10 - shape.width:
        return None
    empty_position(&position, shape)
    for digit in text:
        move = <int>digit - ord("0") - base
        if not 0 <= move < shape.width or is_over(&position) or position.cells[move]:
            return None
        place(&position, cell_of(&position, move), turn(&position))
    return <bytes>position.cells[: shape.cells]


cdef bint load(Position* position, const Shape* shape, const uint8_t* cells) noexcept nogil:
    # This is `place` for all stones at once. One scan for lines at the end is several times quicker than
    # one for each stone.
    cdef int _row, column, cell = 0, player, symmetry, lead = 0, stated = cells[0] >> STONE_BITS
    empty_position(position, shape)
    memcpy(position.cells, cells, shape.cells)
    position.cells[0] -= stated << STONE_BITS
    for _row in range(shape.height):
        for column in range(shape.width):
            player = position.cells[cell]
            if player > 2 or (player == 0 and shape.gravity and position.heights[column]):
                return False
            if player:
                flip(position.stones[player - 1], shape.bit[cell])
                for symmetry in range(shape.symmetries):
                    position.keys[symmetry] = key_xor(
                        position.keys[symmetry], shape.stone_keys[player - 1][shape.image[symmetry][cell]]
                    )
                position.heights[column] += 1
                position.ply += 1
                lead += 3 - 2 * player
            cell += 1
    if stated:
        if stated > 2 or shape.gravity:
            return False
        set_turn(position, stated)
        lead = stated - 1
    if not 0 <= lead <= 1 or has_won(position, 1 + lead):  # The mover cannot have won.
        return False
    if has_won(position, 2 - lead):
        position.winner = 2 - lead
        return won_by_one_stone(position)
    return True


cdef bint won_by_one_stone(Position* position) noexcept nogil:
    # Could some stone of the winner have been played last, with no line before it?
    cdef const Shape* shape = position.shape
    cdef uint64_t* stones = position.stones[position.winner - 1]
    cdef int cell
    cdef bint still_won
    for cell in range(shape.cells):
        if position.cells[cell] != position.winner:
            continue
        if shape.gravity and cell >= shape.width and position.cells[cell - shape.width]:
            continue
        flip(stones, shape.bit[cell])
        position.cells[cell] = 0
        still_won = has_won(position, position.winner)
        position.cells[cell] = position.winner
        flip(stones, shape.bit[cell])
        if not still_won:
            return True
    return False


cdef inline bint has_won(const Position* position, int player) noexcept nogil:
    # Every rule asks for k in a row, and freestyle for nothing more.
    cdef int cell
    if not has_line(position.shape, position.stones[player - 1]):
        return False
    if position.shape.rule == FREESTYLE:
        return True
    for cell in range(position.shape.cells):
        if position.cells[cell] == player and wins_at(position, cell, player):
            return True
    return False


cdef inline void flip(uint64_t* stones, int bit) noexcept nogil:
    stones[bit >> 6] ^= <uint64_t>1 << (bit & 63)


cdef bint has_line(const Shape* shape, const uint64_t* stones) noexcept nogil:
    cdef int words = (shape.width * (shape.height + 1) + 63) >> 6, step, word, _
    cdef int[4] steps = [1, shape.height, shape.height + 1, shape.height + 2]
    cdef uint64_t[MAX_WORDS + 1] starts  # where runs of the length reached so far begin
    cdef uint64_t found = 0
    for step in steps:
        if words == 1:
            starts[0] = stones[0]
            for _ in range(shape.k - 1):
                starts[0] &= starts[0] >> step
            found |= starts[0]
            continue
        memcpy(starts, stones, MAX_WORDS * sizeof(uint64_t))
        starts[words] = 0
        for _ in range(shape.k - 1):
            for word in range(words):
                starts[word] &= starts[word] >> step | starts[word + 1] << (64 - step)
        for word in range(words):
            found |= starts[word]
    return found != 0
