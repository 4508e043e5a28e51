"""Positions for the tests of long solves."""

from inarow import Board, reference

SMALL = [
    *("connect:4x4", "connect:5x4:3", "tictactoe", "mnk:4x4:4", "mnk:4x4:3:standard"),
    *("mnk:6x5:5:renju", "mnk:7x3:5:caro", "mnk:7x3:5:caro-exact"),
]
# Narrow entries, wide ones with gravity, the free solver with a turned root, and the plain solver.
KERNELS = [
    ("connect4", "44"),
    ("connect:9x7", "55555554444444666666"),
    ("mnk:7x7:5", "d4a1"),
    ("mnk:5x5:4:standard", ""),
]


def crowded(game, rng, empty):
    """A game in play with this many cells left. Without gravity, half have the other side to move."""
    while True:
        board = Board(game)
        while board.ply < board.game.cells - empty and not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        if not board.is_over and not board.game.gravity and rng.random() < 0.5:
            board = Board.from_array(game, board.cells, turn=3 - board.turn)
        if not board.is_over:
            return board


def assert_solved(board, weak, found):
    scores = reference.Engine(1).analyse(board, weak=weak)
    assert found.score == max(scores.values()) == scores[found.move], repr(board)
