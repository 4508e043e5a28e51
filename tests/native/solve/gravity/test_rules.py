"""Every kernel answers every question about a position as the reference's scores say it must."""

import random
from functools import cache
from importlib import import_module

import pytest

from inarow import Board, Game, reference
from inarow.arena.openings import quiet_positions
from inarow.native.core.kernels import instruction_sets
from inarow.native.core.variants import GRAVITY
from inarow.native.solve.kernels import words_for
from inarow.native.tt.table import Table
from tests.strategies import endgame

RUNNABLE = [variant for variant in GRAVITY if variant.instructions in instruction_sets()]
SMALL = ["4x3:3", "3x4:3", "5x2:3", "3x5:3", "4x3:4", "5x2:4", "2x6:4", "3x4:4", "3x3:2"]
# Odd and even heights, several k, and each size of bitboard, with the number of empty cells.
SAMPLED = {
    **{"4x4:4": 14, "5x4:4": 14, "4x5:4": 14, "5x5:4": 14, "6x4:4": 14, "7x6:4": 15, "6x7:4": 14},
    **{"9x5:4": 13, "8x7:4": 13, "5x4:3": 17, "6x5:5": 13, "7x6:5": 13},
    **{"13x4:4": 12, "9x7:4": 12, "8x8:4": 13, "16x4:4": 11, "20x3:4": 11, "4x16:4": 14},
    **{"10x6:4": 12, "9x9:4": 12, "12x8:5": 12, "20x5:4": 10, "14x11:4": 12, "12x10:5": 12, "20x19:5": 11},
}


def pairs(sizes):
    games = [Game.parse(f"connect:{size}") for size in sizes]
    return [
        pytest.param(variant, game, id=f"{game}-{variant.name}")
        for game in games
        for variant in RUNNABLE
        if variant.serves(words_for(game), game.k, game.width, game.height)
    ]


def make(variant, game, table_bytes):
    return import_module(variant.module).GravitySolver(game, Table(table_bytes), None)


def check(solver, board, scores, guesses):
    score = max(scores.values())
    for guess in guesses:
        bound, move, _ = solver.ask(board, guess)
        assert guess < bound <= score if score > guess else score <= bound <= guess, (board, guess)
        assert bound <= guess or move < 0 or scores[move] >= bound, (board, guess)


@cache
def all_positions(game):
    """Each unfinished position with the score of each move, by plain minimax on the reference board."""
    board, found = reference.Board(game), {}

    def score():
        if board.is_over:
            return -game.win_score(board.ply) if board.winner else 0
        if board.cells not in found:
            scores = {}
            for move in board.legal_moves():
                board.push(move)
                scores[move] = -score()
                board.pop()
            found[board.cells] = Board(game, board.moves), scores
        return max(found[board.cells][1].values())

    score()
    return list(found.values())


@cache
def samples(game):
    rng, engine, empty = (
        random.Random(str(game)),
        reference.Engine(),
        SAMPLED[f"{game.width}x{game.height}:{game.k}"],
    )
    if game.cells <= 45:
        boards = quiet_positions(game, range(game.cells - empty, game.cells - 4), 60, rng)
    else:
        grids = [endgame(game, empty - seed % 3, rng) for seed in range(24)]
        boards = [Board.from_array(game, cells) for cells in grids if cells]
    assert len(boards) >= 10
    return [(board, engine.analyse(board)) for board in boards]


@pytest.mark.parametrize(("variant", "game"), pairs(SMALL))
def test_every_position_of_small_boards(variant, game):
    solver = make(variant, game, 256)
    for board, scores in all_positions(game):
        score = max(scores.values())
        check(solver, board, scores, [score - 1, score])


@pytest.mark.parametrize(("variant", "game"), pairs(SAMPLED))
def test_samples_of_larger_boards(variant, game):
    for table_bytes in 1 << 22, 64:
        if variant.words == 1 and words_for(game, Table(table_bytes)) > 1:
            continue  # Its entries would be too narrow, so the engine would not pick it.
        solver = make(variant, game, table_bytes)
        for board, scores in samples(game):
            check(solver, board, scores, random.Random(board.key).sample(range(-9, 9), 18))


def test_every_kernel_is_reached():
    assert {case.values[0] for case in pairs(SAMPLED)} == set(RUNNABLE)
