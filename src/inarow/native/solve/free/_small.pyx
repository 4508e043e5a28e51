"""The solver for boards of up to 64 cells and 128 lines."""

cdef extern from *:
    """
    #define INAROW_CELL_WORDS 1
    #define INAROW_LINE_WORDS 2
    """

include "kernel.pxi"
