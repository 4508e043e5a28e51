"""The solver for any game without gravity: the smallest build of kernel.pxi that has room for it."""

from inarow.native.core.position cimport Position
from inarow.native.solve.solver cimport Solver
from inarow.native.core.control cimport Counters

from importlib import import_module

from inarow._core import geometry

SIZES = ("small", "large")
# In the order of their bits in state.pxi.
TECHNIQUES = ("vcf", "pairing", "zones", "domination", "symmetry", "short wins")


cdef class Kernel(Solver):
    """Tests and benchmarks may name techniques to leave out, and the sizes to choose from."""

    cdef Solver sized

    def __cinit__(self, game, table, book, without=(), sizes=SIZES):
        techniques = sum([1 << bit for bit, name in enumerate(TECHNIQUES) if name not in without])
        for size in sizes:
            module = import_module(f"inarow.native.solve.free._{size}")
            if game.cells <= module.CELLS and len(geometry.lines(game)) <= module.LINES:
                self.sized = module.Kernel(game, table, book, techniques)
                self.token = self.sized.token
                return
        raise ValueError(f"none of the sizes {sizes} has room for {game}")

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        return self.sized.null_window(position, guess, move, counters)
