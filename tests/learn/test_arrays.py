"""Planes, targets and symmetries."""

import numpy as np
import pytest

from inarow import Board, Engine, Game, InputError, batch, learn, reference
from tests.batch.test_play import boards

GAMES = ["tictactoe", "connect:4x4:3", "mnk:4x3:3", "mnk:4x3:3:standard"]


def test_the_movers_stones_come_first():
    stated = Board.from_diagram("tictactoe", "XX.\n...\n..O", turn=1)
    planes = learn.planes("tictactoe", [Board("tictactoe", [0, 8]), Board("tictactoe", [0, 8, 1]), stated])
    assert (planes.dtype, planes.shape) == (np.float32, (3, 2, 3, 3))
    stones = [[np.flatnonzero(plane).tolist() for plane in pair] for pair in planes]
    assert stones == [[[0], [8]], [[8], [0, 1]], [[0, 1], [8]]]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("weak", [False, True])
def test_targets_against_the_reference(game, weak):
    positions, engine = boards(game, 40)[1:], reference.Engine()
    policy, value = learn.targets(game, positions, weak=weak)
    for row, board in enumerate(positions):
        scores = engine.analyse(board, weak=weak)
        best = [move for move in scores if scores[move] == max(scores.values())]
        assert np.flatnonzero(policy[row]).tolist() == best
        assert policy[row, best] == pytest.approx(1 / len(best))
        assert value[row] == np.sign(max(scores.values()))


def test_targets_on_both_sides_of_the_books_edge():
    positions = [board for board in boards("connect4", 150) if board.ply != 13]
    scores = batch.analyse("connect4", positions)
    policy, value = learn.targets("connect4", positions)
    assert np.array_equal(policy > 0, scores == scores.max(axis=1, keepdims=True))
    assert np.array_equal(value, np.sign(scores.max(axis=1)))


def test_a_full_column_is_no_target_even_when_every_move_loses():
    lost = Board("connect4", "11111133445")
    assert set(Engine().analyse(lost, weak=True).values()) == {-1}
    policy, value = learn.targets("connect4", [lost, "1212121"], weak=True)
    assert policy == pytest.approx(np.array([[0] + [1 / 6] * 6, [0] * 7]))
    assert value.tolist() == [-1, -1]


def test_what_is_not_proven_in_time_is_masked():
    with pytest.warns(UserWarning, match="1 of 2 positions were not proven"):
        policy, value = learn.targets("gomoku", ["h8 a1", "h8 a1 i8 a2 j8 a3 k8 o1 l8"], time=0.05)
    assert value.tolist() == [None, -1]
    assert policy.mask.all(axis=1).tolist() == [True, False]
    assert learn.augment("gomoku", np.zeros((2, 225)), policy, value)[2].tolist() == [None, -1] * 8


@pytest.mark.parametrize(("game", "images"), [("connect:4x4:3", 2), ("mnk:4x3:3", 4), ("tictactoe", 8)])
def test_augmented_targets_are_the_targets_of_the_augmented_boards(game, images):
    cells = np.array([board.to_array() for board in boards(game, 30)])
    more_cells, policy, value = learn.augment(game, cells, *learn.targets(game, cells))
    assert np.array_equal(more_cells[:30], cells)
    assert len(more_cells) == 30 * images
    assert max(len(np.unique(more_cells[row::30], axis=0)) for row in range(30)) == images
    assert all(map(np.array_equal, (policy, value), learn.targets(game, more_cells)))

    planes, expected = learn.planes(game, cells), learn.planes(game, more_cells)
    turned, moves = learn.augment(game, planes, policy[:30].argmax(axis=1))
    assert np.array_equal(turned, expected)
    assert policy[np.arange(len(moves)), moves].all()
    assert np.array_equal(
        learn.augment(game, np.moveaxis(planes, 1, 3), moves[:30])[0], np.moveaxis(expected, 1, 3)
    )
    flat = learn.augment(game, cells.reshape(30, -1), moves[:30])[0]
    assert np.array_equal(flat, more_cells.reshape(-1, Game.parse(game).cells))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ((np.zeros((2, 7, 6)), np.zeros((2, 7))), "needs boards of shape"),
        ((np.zeros((2, 6, 7)), np.zeros((2, 6))), r"policy of shape \(n, 7\)"),
        ((np.zeros((2, 6, 7)), np.zeros((2, 7)), np.zeros(3)), "there are 2 boards"),
        ((np.zeros((2, 6, 7)), [[0] * 7, [np.nan] * 7]), r"policy\[1\] holds NaN"),
        ((np.zeros((2, 6, 7)), [0, -1]), "one is -1"),
    ],
)
def test_bad_arrays_are_not_augmented(arrays, message):
    with pytest.raises(InputError, match=message):
        learn.augment("connect4", *arrays)


def test_masked_moves_stay_masked():
    moves = np.ma.masked_less(np.array([0, -1000], np.int16), 0)
    assert learn.augment("connect4", np.zeros((2, 6, 7)), moves)[1].tolist() == [0, None, 6, None]
