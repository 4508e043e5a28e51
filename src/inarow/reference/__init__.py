"""`inarow`'s Board and Engine in plain Python: written to be read, and to test the native ones."""

from inarow.reference.board import Board
from inarow.reference.engine import Engine

__all__ = ["Board", "Engine"]
