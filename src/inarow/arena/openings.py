"""Seeded random positions in which nobody has blundered yet, for benchmarks and matches."""

from random import Random

from inarow.game import Game
from inarow.native import Board

_PATIENCE = 300
"""Tries in a row that may bring nothing new before a game is taken to have no more such positions."""


def quiet_positions(game: Game, plies: range, count: int, rng: Random) -> list[Board]:
    """Up to `count` positions that differ even under symmetry, each with a number of stones in `plies`.

    In each, the side to move cannot win at once, and has a move that does not lose at once.
    """
    found: dict[int, Board] = {}
    misses = 0
    while len(found) < count and misses < _PATIENCE:
        board = _playout(game, rng.choice(plies), rng)
        if board is None or board.canonical_key in found:
            misses += 1
        else:
            found[board.canonical_key], misses = board, 0
    return list(found.values())


def _playout(game: Game, plies: int, rng: Random) -> Board | None:
    board = Board(game)
    if not all(_push_safe_move(board, rng) for _ in range(plies + 1)):
        return None
    board.pop()
    return board


def _push_safe_move(board: Board, rng: Random) -> bool:
    moves = board.legal_moves()
    rng.shuffle(moves)
    for move in moves:
        board.push(move)
        if board.winner is None and not board.winning_moves():
            return True
        board.pop()
    return False
