"""The native Board: compiled rules under the input handling that both backends share."""

from inarow._baseboard import BaseBoard
from inarow.native import _board


class Board(_board.Board, BaseBoard):
    """A position of a game, and the moves that led to it."""

    __slots__ = ()
