"""The compiled backend. Its Board and Engine are the ones that `inarow` exports; the rest is private."""

from inarow.native.board import Board
from inarow.native.engine import Engine

__all__ = ["Board", "Engine"]
