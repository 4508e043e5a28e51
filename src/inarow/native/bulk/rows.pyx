"""Checking rows of cells, and finding those that are the same position."""

from functools import partial

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from inarow.native.core.axes cimport clear_forbidden
from inarow.native.core.cells cimport STONE_BITS, load
from inarow.native.core.position cimport (
    Key, Position, Rules, Shape, canonical_key, cell_of, empty_position, is_over, is_restricted, key_before,
    place, rules_of, turn
)
from inarow.native.core.primitives cimport highest_bit, prefetch

cdef enum:
    LOOKAHEAD = 16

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
    if (cells.shape[1], legal.shape[0], legal.shape[1]) != (game.cells, cells.shape[0], game.move_count):
        raise ValueError("the arrays do not match")
    with nogil:
        for row in range(cells.shape[0]):
            if not load(&position, &rules.shape, &cells[row, 0]):
                continue
            if is_restricted(rules.shape.rule, turn(&position)):
                clear_forbidden(&position, &legal[row, 0])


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
