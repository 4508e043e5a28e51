"""The native engine's exact scores are the reference's."""

import random
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import inarow
from inarow import reference
from tests.strategies import EDGE_GAMES, endgame, games, reachable

SMALL = [
    "connect:4x3:3",
    "connect:3x4:3",
    "connect:2x5:4",
    "connect:4x2:2",
    "mnk:4x2:3",
    "mnk:3x3:2",
    "mnk:1x7:3",
]


@pytest.mark.parametrize("game", ["tictactoe", *SMALL])
def test_every_position(game):
    plain = reference.Engine()
    scores = {board.cells: plain.solve(board).score for board in reachable(reference.Board(game))}
    assert game != "tictactoe" or len(scores) == 5_478

    engine, cramped = inarow.Engine(), inarow.Engine(hash_mb=0.001)
    for board in reachable(inarow.Board(game)):
        expected = {}
        for move in board.legal_moves():
            board.push(move)
            expected[move] = -scores[board.cells]
            board.pop()
        solution = cramped.solve(board)
        assert solution.score == scores[board.cells], board
        assert solution.move is None if board.is_over else expected[solution.move] == solution.score, board
        assert engine.analyse(board) == expected, board


def compare_endgame(game, seed, engine):
    cells = endgame(game, 11 if game.gravity else 8, random.Random(seed))
    if cells is None:
        return None
    board = inarow.Board.from_array(game, cells)
    expected = reference.Engine().analyse(board)
    best = max(expected.values())
    weak, strong = engine.solve(board, weak=True), engine.solve(board)
    assert weak.score == max(-1, min(1, best)) == max(-1, min(1, expected[weak.move])), board
    assert strong.score == best == expected[strong.move], board
    assert engine.analyse(board) == expected, board
    return strong


@pytest.fixture(scope="module")
def engine():
    """One for all games, so each finds the table as another left it."""
    return inarow.Engine(hash_mb=1)


@given(game=games().filter(lambda game: game.k > 2), seed=st.integers())
def test_endgames_of_any_size(engine, game, seed):
    assume(compare_endgame(game, seed, engine))


@pytest.mark.parametrize("game", [game for game in EDGE_GAMES if game.k > 2], ids=str)
def test_endgames_at_the_edges_of_words(engine, game):
    solutions = [
        compare_endgame(replace(game, k=k), seed, engine) for seed, k in enumerate([3, 4, 4, 5, game.k])
    ]
    assert any(solution and solution.plies > 2 for solution in solutions)
