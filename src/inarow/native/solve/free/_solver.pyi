from inarow.native._solver import Solver

SIZES: tuple[str, ...]
TECHNIQUES: tuple[str, ...]

class Kernel(Solver): ...
