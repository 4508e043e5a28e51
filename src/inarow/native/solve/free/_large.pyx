"""The solver for boards of up to 448 cells and 1,536 lines, which is all of them."""

cdef extern from *:
    """
    #define INAROW_CELL_WORDS 7
    #define INAROW_LINE_WORDS 24
    """

include "kernel.pxi"
