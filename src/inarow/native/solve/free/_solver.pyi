from inarow.native.solve.solver import Solver

SIZES: tuple[str, ...]
TECHNIQUES: tuple[str, ...]

class Kernel(Solver): ...
