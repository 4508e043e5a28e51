"""The answers to a threat to win with the next stone."""

from inarow._core.board import BaseBoard


def parries(board: BaseBoard, moves: list[int], threats: list[int]) -> list[int]:
    """Those of the moves that are worth trying, where the opponent would win with any of `threats`.

    Every other move loses at once. Against two threats, a block makes the opponent find the other.
    """
    blocks = [move for move in moves if move in threats][:1]
    if threats and board.game.rule in ("caro", "caro-exact"):  # Closing a five's last open end stops it too.
        blocks = [move for move in moves if _stops(board, move, threats)] or blocks
    return blocks or moves


def _stops(board: BaseBoard, move: int, threats: list[int]) -> bool:
    after = board.copy()
    after.push(move)
    return not any(after._wins_at(threat, after.turn) for threat in threats if threat != move)
