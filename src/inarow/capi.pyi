from collections.abc import Callable
from typing import Any, NoReturn, Self

from inarow._core.board import BaseBoard
from inarow.native import Board

VERSION: int
MAX_MOVES: int
NO_MOVE: int

class Version1: ...

class Handle:
    def __new__(cls, board: BaseBoard) -> Self: ...
    @property
    def address(self) -> int: ...
    def to_board(self) -> Board: ...

def __getattr__(name: str) -> NoReturn: ...

copy_board: Callable[[int], int]
free_board: Callable[[int], None]
width: Callable[[int], int]
height: Callable[[int], int]
turn: Callable[[int], int]
ply: Callable[[int], int]
winner: Callable[[int], int]
is_over: Callable[[int], int]
key: Callable[[int], int]
read_cells: Callable[[int, Any], None]
legal_moves: Callable[[int, Any], int]
push: Callable[[int, int], int]
pop: Callable[[int], int]
playout: Callable[[int, int], int]
solve: Callable[[int, int, bool, Any], int]
