# Sets of cells and of lines, and the tables that lead from one to the other. A line is a run of k cells.

from libc.stdint cimport uint16_t

from inarow.native.core.position cimport Shape
from inarow.native.core.primitives cimport require

from inarow._core import geometry


cdef extern from "solve/free/bits.h" nogil:
    cdef cppclass Bits "inarow::Bits" [Words]:
        cppclass iterator:
            int operator*()
            iterator operator++()
            bint operator!=(iterator)
        iterator begin()
        iterator end()
        void clear()
        void add(int member)
        void remove(int member)
        bint has(int member)
        int first()  # of a set that is not empty
        bint any()
        bint several()  # two or more?
        int count()
        Bits operator&(const Bits&)
        Bits operator|(const Bits&)
        Bits operator^(const Bits&)
        Bits operator-(const Bits&)

    cdef cppclass CellWords "INAROW_WORDS"
    cdef cppclass LineWords "INAROW_LINE_WORDS"
    enum:
        CELL_ROOM "(64 * INAROW_WORDS)"
        LINE_ROOM "(64 * INAROW_LINE_WORDS)"

ctypedef Bits[CellWords] Cells
ctypedef Bits[LineWords] Lines


cdef struct LineSets:
    const Shape* shape
    int k
    int line_count
    Cells cells_of[LINE_ROOM]
    uint16_t start[LINE_ROOM]  # A line's cells are start, start + step, and so on.
    uint16_t step[LINE_ROOM]
    Lines through[CELL_ROOM]


cdef int lay_out(LineSets* sets, const Shape* shape, game) except -1:
    # Fills a zeroed LineSets.
    cdef int line, cell
    sets.shape, sets.k = shape, shape.k
    for line, cells in enumerate(geometry.lines(game)):
        require(line < LINE_ROOM)
        sets.line_count += 1
        sets.start[line], sets.step[line] = cells[0], cells[1] - cells[0]
        for cell in cells:
            sets.cells_of[line].add(cell)
            sets.through[cell].add(line)
    return 0


cdef inline Cells cells_on(LineSets* sets, Lines lines) noexcept nogil:
    cdef Cells cells
    cdef int line
    cells.clear()
    for line in lines:
        cells |= sets.cells_of[line]
    return cells
