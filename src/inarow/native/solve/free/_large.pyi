from inarow.native._solver import Solver

CELLS: int
LINES: int

class Kernel(Solver): ...
