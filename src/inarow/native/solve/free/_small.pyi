from inarow.native.solve.solver import Solver

CELLS: int
LINES: int

class Kernel(Solver): ...
