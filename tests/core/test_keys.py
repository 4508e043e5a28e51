import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inarow
from inarow import Game
from inarow._core.zobrist import key_bits, stone_keys
from tests.strategies import games, random_game, reachable


def images(game, cells):
    """The array's mirror images and rotations that are positions of the same game."""
    found = [cells, np.fliplr(cells)]
    if not game.gravity:
        found += [np.flipud(image) for image in found]
        found += [image.T for image in found if game.width == game.height]
    return found


def rank(vectors):
    """The number of vectors that are linearly independent over GF(2)."""
    basis = []
    for vector in vectors:
        for other in basis:
            vector = min(vector, vector ^ other)
        basis += [vector] * bool(vector)
    return len(basis)


@pytest.mark.parametrize("game", ["tictactoe", "mnk:4x2:3", "connect:4x3:3", "connect:2x6"])
def test_keys_tell_positions_apart_and_canonical_keys_all_but_their_images(game):
    keys, classes = [], set()
    for board in reachable(inarow.Board(game)):
        keys.append(board.key)
        classes.add(
            (board.canonical_key, min(image.tobytes() for image in images(board.game, board.to_array())))
        )
    assert len(set(keys)) == len(keys)
    assert len({key for key, _ in classes}) == len({cells for _, cells in classes}) == len(classes)


@pytest.mark.parametrize("game", ["connect4", "connect:8x7", "connect:16x7", "mnk:8x4:4", "mnk:8x8:5"])
def test_keys_of_up_to_128_bits_cannot_collide(game):
    game = Game.parse(game)
    first, second = stone_keys(game)
    # With gravity, a column of h cells has h + 1 vectors, and each stone's key is made of two neighbours.
    assert (
        rank(first + second)
        == key_bits(game)
        == (game.cells + game.width if game.gravity else 2 * game.cells)
    )


@given(games(), st.integers())
def test_images_share_the_least_of_their_keys(game, seed):
    board = inarow.Board(game, random_game(game, random.Random(seed)))
    others = [inarow.Board.from_array(game, image) for image in images(game, board.to_array())]
    assert {other.canonical_key for other in others} == {min(other.key for other in others)}
    assert others[0].key == board.key < 2 ** key_bits(game)


@pytest.mark.parametrize(
    ("game", "moves", "key"),
    [
        ("connect4", "start", 0),
        ("connect4", "4453", 0x14F1970AFCCE0),
        ("connect:10x6", "ddja", 0x3F407CA3D32A7DD686),
        ("tictactoe", "b2a1", 0x3C87D),
        ("gomoku", "h8a15", 0xF3732AF66D65582274ECA41B166A2BA2),
    ],
)
def test_keys_never_change_because_books_store_them(backend, game, moves, key):
    assert backend.Board(game, moves).key == key
