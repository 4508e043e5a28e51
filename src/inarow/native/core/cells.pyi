from inarow.game import Game
from inarow.native.core.position import Board

def set_up(board: Board, game: Game, array: object, turn: int) -> bool: ...
