"""Positions from seeded random games, and what one engine says of them."""

import random

import numpy as np

from inarow import Board, Engine, batch


def late_boards(game, count, *, left=8, seed=0):
    """Boards at most `left` plies from the end of a random game, some of them finished."""
    rng, boards = random.Random(seed), []
    for _ in range(count):
        board = Board(game)
        while not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        for _ in range(rng.randint(0, min(left, board.ply))):
            board.pop()
        boards.append(board)
    return boards


def full_boards(game, count, *, empty=10, seed=0):
    """Unfinished boards with only `empty` cells left, which are quick to solve."""
    rng, boards = random.Random(seed), []
    while len(boards) < count:
        board = Board(game)
        while board.ply < board.game.cells - empty:
            for move in rng.sample(moves := board.legal_moves(), len(moves)):
                board.push(move)
                if not board.is_over:
                    break
                board.pop()
            else:
                break
        else:
            boards.append(board)
    return boards


def grids(boards):
    return np.array([board.to_array() for board in boards])


def move_rows(boards, engine=None, **options):
    """`Engine.analyse` of each board, laid out as `batch.analyse` lays it out."""
    engine, rows = engine or Engine(book=False), []
    for board in boards:
        scores = engine.analyse(board, **options)
        rows.append([scores.get(move, batch.ILLEGAL) for move in range(board.game.move_count)])
    return rows
