"""Many games side by side, each in a record no larger than its game needs.

The calls are short and keep the GIL, so no thread sees a step half done.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from inarow.native.core.axes cimport clear_forbidden
from inarow.native.core.cells cimport load
from inarow.native.core.generator cimport Generator, below, seeded
from inarow.native.core.position cimport (
    FREESTYLE, Position, Rules, Shape, all_forbidden, completes_line, is_forbidden, is_over, is_restricted,
    rules_of, turn
)

cdef enum:
    NO_CELL = -1


# A record is whole words, and all zeros for the empty board:
#
#     | Status | player 1's bitboard | player 2's | a byte for each cell | the height of each column |
cdef struct Status:
    uint16_t ply
    uint8_t side  # the player to move, less 1
    uint8_t winner
    uint8_t is_over


cdef struct Record:  # Where the parts of one are.
    Status* status
    uint64_t* stones
    uint8_t* cells
    uint8_t* heights


cdef struct Records:  # Loops copy this, or the compiler would read it again after each byte that they write.
    uint64_t* first
    Py_ssize_t count
    int size, words  # of a record, and of a bitboard
    int cells


cdef inline Record record_at(Records records, Py_ssize_t row) noexcept nogil:
    cdef uint64_t* start = records.first + row * records.size
    cdef uint8_t* cells = <uint8_t*>(start + 1 + 2 * records.words)
    return Record(<Status*>start, start + 1, cells, cells + records.cells)


cdef class BoardArray:
    """Whatever it returns is a new array. The masks that it takes have a byte for each board."""

    cdef Rules rules
    cdef const Shape* shape
    cdef object memory
    cdef Records records
    cdef Position scratch  # The rules read a Position. This gets just the parts that they need.

    def __cinit__(self, game, Py_ssize_t count):
        self.rules = rules_of(game)
        self.shape = self.scratch.shape = &self.rules.shape
        cdef int words = (self.shape.width * (self.shape.height + 1) + 63) // 64
        cdef int size = 1 + 2 * words + (self.shape.cells + self.shape.width + 7) // 8
        self.memory = np.zeros((count, size), np.uint64)
        cdef uint64_t[:, ::1] view = self.memory
        self.records = Records(&view[0, 0], count, size, words, self.shape.cells)

    def __len__(self):
        return self.records.count

    def take(self, rows):
        """A copy of the boards with these indices."""
        cdef BoardArray taken = BoardArray(self.rules.game, len(rows))
        np.take(self.memory, rows, axis=0, out=taken.memory)
        return taken

    def load(self, const uint8_t[:, ::1] rows not None):
        """Sets up the boards from rows of cells, which may state their turn."""
        cdef Position position
        cdef Py_ssize_t row
        cdef int words = self.records.words, side
        self.require_rows(rows.shape[0] if rows.shape[1] == self.shape.cells else -1)
        for row in range(self.records.count):
            if not load(&position, self.shape, &rows[row, 0]):
                raise ValueError(f"row {row} is not a position")
            record = record_at(self.records, row)
            record.status[0] = Status(position.ply, turn(&position) - 1, position.winner, is_over(&position))
            for side in range(2):
                memcpy(record.stones + side * words, position.stones[side], words * sizeof(uint64_t))
            memcpy(record.cells, position.cells, self.shape.cells)
            memcpy(record.heights, position.heights, self.shape.width)
            PyErr_CheckSignals()

    def reset(self, const uint8_t[::1] where not None):
        cdef Records records = self.records
        cdef Py_ssize_t row
        self.require_rows(where.shape[0])
        for row in range(records.count):
            if where[row]:
                memset(record_at(records, row).status, 0, records.size * sizeof(uint64_t))

    def step(self, const int64_t[::1] moves not None, const uint8_t[::1] where not None):
        """Plays the moves and returns -1, or plays none and returns the first row whose move is illegal."""
        cdef Records records = self.records
        cdef int16_t[::1] landings = np.full(records.count, NO_CELL, np.int16)
        cdef Py_ssize_t row
        self.require_rows(moves.shape[0])
        self.require_rows(where.shape[0])
        for row in range(records.count):
            record = record_at(records, row)
            if where[row] and not record.status.is_over:
                landings[row] = self.landing(record, moves[row])
                if landings[row] == NO_CELL:
                    return row
        for row in range(records.count):
            if landings[row] != NO_CELL:
                self.place(record_at(records, row), landings[row])
        return -1

    def random_moves(self, uint64_t seed, int16_t none):
        cdef Records records = self.records
        cdef Generator generator = seeded(seed, 0)
        cdef Py_ssize_t row
        result = np.full(records.count, none, np.int16)
        cdef int16_t[::1] moves = result
        for row in range(records.count):
            record = record_at(records, row)
            while not record.status.is_over:
                moves[row] = below(&generator, self.shape.move_count)
                if self.landing(record, moves[row]) != NO_CELL:
                    break
        return result

    def legal(self):
        cdef Records records = self.records
        cdef Py_ssize_t row, move, move_count = self.shape.move_count
        cdef uint8_t* flags
        result = np.zeros((records.count, move_count), np.uint8)
        cdef uint8_t[:, ::1] legal = result
        for row in range(records.count):
            record, flags = record_at(records, row), &legal[row, 0]
            if record.status.is_over:
                continue
            for move in range(move_count):  # With gravity a move's number is also its column's top cell.
                flags[move] = record.cells[move] == 0
            if is_restricted(self.shape.rule, 1 + record.status.side):
                clear_forbidden(self.with_cells(record), flags)
                PyErr_CheckSignals()
        return result.view(np.bool_)

    def planes(self):
        cdef Records records = self.records
        cdef Py_ssize_t row, cell
        cdef uint8_t mover, opponent
        cdef uint8_t* flags
        result = np.empty((records.count, 2, self.shape.height, self.shape.width), np.uint8)
        cdef uint8_t[:, :, :, ::1] planes = result
        for row in range(records.count):
            record, flags = record_at(records, row), &planes[row, 0, 0, 0]
            mover, opponent = 1 + record.status.side, 2 - record.status.side
            for cell in range(records.cells):
                flags[cell] = record.cells[cell] == mover
            for cell in range(records.cells):
                flags[records.cells + cell] = record.cells[cell] == opponent
        return result.view(np.bool_)

    def cells(self):
        cdef int start = (1 + 2 * self.records.words) * sizeof(uint64_t)
        return self.memory.view(np.int8)[:, start : start + self.shape.cells].copy()

    def turns(self):
        cdef Status status
        return self.status_bytes(&status, &status.side) + np.int8(1)

    def winners(self):
        cdef Status status
        return self.status_bytes(&status, &status.winner).copy()

    def finished(self):
        cdef Status status
        return self.status_bytes(&status, &status.is_over) != 0

    cdef object status_bytes(self, const Status* status, const uint8_t* field):
        # A view of this field in every record.
        return self.memory.view(np.int8)[:, field - <const uint8_t*>status]

    cdef int require_rows(self, Py_ssize_t count) except -1:
        if count != self.records.count:
            raise ValueError("the arrays do not match")
        return 0

    cdef inline const Position* with_cells(self, Record record) noexcept:
        memcpy(self.scratch.cells, record.cells, self.shape.cells)
        return &self.scratch

    cdef inline int landing(self, Record record, int64_t move) noexcept:
        # The cell that a move fills, or NO_CELL if it is illegal.
        cdef const Shape* shape = self.shape
        if not 0 <= move < shape.move_count or record.cells[move]:
            return NO_CELL
        if is_restricted(shape.rule, 1 + record.status.side) and is_forbidden(self.with_cells(record), move):
            return NO_CELL
        return (shape.height - 1 - record.heights[move]) * shape.width + move if shape.gravity else move

    cdef inline void place(self, Record record, int cell) noexcept:
        cdef const Shape* shape = self.shape
        cdef int side = record.status.side, bit = shape.bit[cell], words = self.records.words
        cdef uint64_t* stones = record.stones + side * words
        memcpy(self.scratch.stones[side], stones, words * sizeof(uint64_t))
        stones[bit >> 6] |= <uint64_t>1 << (bit & 63)
        record.cells[cell] = 1 + side
        record.heights[cell % shape.width] += 1
        if shape.rule != FREESTYLE:
            self.with_cells(record)
        cdef bint won = completes_line(&self.scratch, cell, 1 + side)
        cdef bint over = won or record.status.ply + 1 == shape.cells
        over = over or (is_restricted(shape.rule, 2 - side) and all_forbidden(&self.scratch))
        record.status[0] = Status(record.status.ply + 1, 1 - side, (1 + side) * won, over)
