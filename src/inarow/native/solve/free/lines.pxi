# Sets of cells and of lines, and the tables that lead from one to the other. A line is a run of k cells.

from libc.stdint cimport uint16_t

from inarow.native.core.position cimport Shape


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

    cdef cppclass CellWords "INAROW_CELL_WORDS"
    cdef cppclass LineWords "INAROW_LINE_WORDS"
    enum:
        CELL_ROOM "(64 * INAROW_CELL_WORDS)"
        LINE_ROOM "(64 * INAROW_LINE_WORDS)"

ctypedef Bits[CellWords] Cells
ctypedef Bits[LineWords] Lines


cdef struct Grid:
    const Shape* shape
    int k
    int line_count
    Cells cells_of[LINE_ROOM]
    uint16_t start[LINE_ROOM]  # A line's cells are start, start + step, and so on.
    uint16_t step[LINE_ROOM]
    Lines through[CELL_ROOM]


cdef void lay_out(Grid* grid, const Shape* shape) noexcept:
    # Fills a zeroed grid. Lines that overlap in one row, column or diagonal get consecutive numbers.
    cdef int down, across, cell, row, column, reach = shape.k - 1
    grid.shape, grid.k = shape, shape.k
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        for cell in range(shape.cells):
            row, column = cell // shape.width, cell % shape.width
            if on_board(shape, row - down, column - across):
                continue
            while on_board(shape, row + reach * down, column + reach * across):
                add_line(grid, row * shape.width + column, down * shape.width + across)
                row, column = row + down, column + across


cdef inline bint on_board(const Shape* shape, int row, int column) noexcept:
    return 0 <= row < shape.height and 0 <= column < shape.width


cdef void add_line(Grid* grid, int start, int step) noexcept:
    cdef int i, line = grid.line_count
    grid.line_count += 1
    grid.start[line], grid.step[line] = start, step
    for i in range(grid.k):
        grid.cells_of[line].add(start + i * step)
        grid.through[start + i * step].add(line)


cdef inline Cells cells_on(Grid* grid, Lines lines) noexcept nogil:
    cdef Cells cells
    cdef int line
    cells.clear()
    for line in lines:
        cells |= grid.cells_of[line]
    return cells
