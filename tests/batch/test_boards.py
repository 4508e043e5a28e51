"""`batch.Boards` follows `Board` under every rule."""

import copy
import pickle
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import Board, IllegalMoveError, OptionError, PositionError, batch, learn
from inarow.batch import Boards
from tests.batch.samples import late_boards
from tests.core.rules.boards import GAMES, crowded
from tests.strategies import EDGE_GAMES, games


def assert_same(boards, singles):
    assert boards.cells.tolist() == [board.to_array().tolist() for board in singles]
    assert [np.flatnonzero(row).tolist() for row in boards.legal] == [
        board.legal_moves() for board in singles
    ]
    assert boards.turn.tolist() == [board.turn for board in singles]
    assert boards.winner.tolist() == [board.winner or 0 for board in singles]
    assert boards.is_over.tolist() == [board.is_over for board in singles]


def play_in_step(game, singles, seed=0):
    boards = Boards.from_positions(game, singles)
    while not boards.is_over.all():
        assert_same(boards, singles)
        moves = boards.random_moves(seed := seed + 1)
        boards.step(moves)
        for board, move in zip(singles, moves, strict=True):
            if not board.is_over:
                board.push(move)
    assert_same(boards, singles)
    assert_same(pickle.loads(pickle.dumps(boards)), singles)
    assert list(boards) == singles
    assert (boards.planes == learn.planes(game, singles)).all()


@given(games(), st.integers())
def test_random_games(game, seed):
    play_in_step(game, [Board(game) for _ in range(3)], seed)


@pytest.mark.parametrize("game", [*EDGE_GAMES, "renju", "caro"], ids=str)
def test_the_edges_of_words_and_full_boards(game):
    play_in_step(game, [Board(game) for _ in range(3)])


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_set_up_positions_under_every_rule(game):
    rng, gaps = random.Random(2), [min(2 + n, game.cells // 2) for n in range(4 if game.cells > 200 else 20)]
    play_in_step(game, [crowded(game, empty, rng, quiet=game.k == 5 and empty % 2) for empty in gaps])


def test_renju_refuses_a_foul_and_ends_when_x_has_no_move():
    boards = Boards.from_positions("mnk:7x1:5:renju", ["xxx1xx1 x", "xxx1xx1 o"])
    with pytest.raises(IllegalMoveError, match=r"boards\[0\]: .*d1 is forbidden"):
        boards.step([3, 6])
    boards.step([6, 6])
    assert (boards.is_over.tolist(), boards.winner.tolist()) == ([False, True], [0, 0])


@pytest.mark.parametrize("n", [0, 5])
def test_shapes_and_types(n):
    boards = Boards("connect4", n)
    boards.step([3] * n)
    names = "legal", "cells", "planes", "turn", "winner", "is_over"
    assert [(getattr(boards, name).dtype, getattr(boards, name).shape) for name in names] == [
        (bool, (n, 7)),
        (np.int8, (n, 6, 7)),
        (bool, (n, 2, 6, 7)),
        (np.int8, (n,)),
        (np.int8, (n,)),
        (bool, (n,)),
    ]
    assert len(boards) == len(batch.solve("connect4", boards)) == len(copy.deepcopy(boards)) == n


def test_a_finished_board_ignores_its_move_and_masks_pick_boards():
    boards = Boards.from_positions("connect4", ["1212121", "4", "4"])
    boards.step([-5, 3, 99], where=[True, True, False])
    assert list(boards) == [Board("connect4", moves) for moves in ("1212121", "44", "4")]
    assert boards.random_moves(0)[0] == batch.ILLEGAL
    boards.reset(boards.is_over)
    assert list(boards) == [Board("connect4", moves) for moves in ("", "44", "4")]
    boards.reset()
    assert_same(boards, [Board()] * 3)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([1, 0], r"boards\[1\]: move 7: column 1 is full"),
        ([1, -1], r"boards\[1\]: .*-1 is off the board"),
        ([1, 2**32 + 1], "4294967297 is off the board"),
        (np.array([1, 2**64 - 1], np.uint64), "18446744073709551615 is off the board"),
        ([1, 10**30], "must hold an int for each board"),
        ([1.0, 1.7], "not float64"),
        ([True, True], "not bool"),
        ([1], r"in shape \(2,\), not int\d+ in shape \(1,\)"),
        ([[1], [1]], r"shape \(2, 1\)"),
        ([[1], 1], r"not \[\[1\], 1\]"),
        (3, "not 3"),
        (None, "not None"),
    ],
)
def test_a_bad_move_changes_no_board(moves, message):
    singles = [Board(), Board("connect4", "111111")]
    boards = Boards.from_positions("connect4", singles)
    with pytest.raises(IllegalMoveError, match=message):
        boards.step(moves)
    assert_same(boards, singles)


@pytest.mark.parametrize("where", [[0, 1], [True], True, "all"])
def test_a_bad_mask_changes_no_board(where):
    boards = Boards.from_positions("connect4", ["1", "2"])
    with pytest.raises(OptionError, match="where must hold True or False for each board"):
        boards.reset(where)
    assert boards.turn.tolist() == [2, 2]


@pytest.mark.parametrize("n", [-1, 2.0, "2", 10**20])
def test_a_bad_count(n):
    with pytest.raises(OptionError, match="n must be"):
        Boards("connect4", n)


@pytest.mark.parametrize("dtype", ["int8", "uint8", ">i4", "int64", "uint64"])
def test_moves_of_any_integer_type_and_stride(dtype):
    boards, moves = Boards("connect4", 2), np.array([6, 5, 4, 3], dtype)[::-2]
    moves.flags.writeable = False
    boards.step(moves)
    assert list(boards) == [Board("connect4", [3]), Board("connect4", [5])]


@pytest.mark.parametrize("n", [1, 3])
@pytest.mark.parametrize("name", ["legal", "cells", "planes", "turn", "winner", "is_over"])
def test_the_arrays_are_the_callers_own(name, n):
    boards = Boards("tictactoe", n)
    getattr(boards, name).view(np.int8).fill(-77)
    assert_same(boards, [Board("tictactoe")] * n)
    kept = getattr(boards, name)
    for move in 0, 3, 1, 4, 2:
        boards.step([move] * n)
    assert (kept == getattr(Boards("tictactoe", n), name)).all()
    with pytest.raises(AttributeError):
        setattr(boards, name, kept)


def test_picking_and_copying():
    singles = late_boards("connect4", 4)
    boards = Boards.from_positions("connect4", singles)
    assert (boards[-1], boards[np.int8(1)]) == (singles[3], singles[1])
    assert_same(boards[1::2], singles[1::2])
    assert_same(boards[[2, 2, 0]], [singles[2], singles[2], singles[0]])
    assert_same(boards[np.arange(4) < 1], singles[:1])
    for other in boards.copy(), copy.copy(boards), copy.deepcopy(boards):
        other.reset()
        assert_same(boards, singles)
    for index in 4, -5, 10**30, [4], None, 1.0, np.ones(3, bool):
        with pytest.raises(IndexError):
            boards[index]


def test_they_serve_as_positions():
    singles = [
        Board.from_diagram("tictactoe", fen) for fen in ("xx1/3/3 x", "xx1/3/3 o", "3/3/3 o", "3/1x1/3 o")
    ]
    boards = Boards.from_positions("tictactoe", singles)
    for function in (
        batch.solve,
        batch.analyse,
        learn.planes,
        lambda *given: batch.search(*given, depth=2),
        lambda *given: batch.play(*given, level=2, seed=1),
        lambda *given: batch.playouts(*given, 50, seed=1),
        lambda *given: learn.targets(*given).policy,
        lambda *given: Boards.from_positions(*given).turn,
    ):
        assert (function("tictactoe", boards) == function("tictactoe", singles)).all()
    with pytest.raises(PositionError, match="these boards are of tictactoe, not connect:3x3:3"):
        batch.solve("connect:3x3:3", boards)


def test_random_moves_are_uniform_and_repeat():
    boards = Boards.from_positions("connect4", ["111111"])[[0] * 30_000]
    assert np.bincount(boards.random_moves(1)) / 30_000 == pytest.approx([0] + [1 / 6] * 6, abs=0.01)
    assert (boards.random_moves(1) == boards.random_moves(1)).all()
    assert (boards.random_moves() != boards.random_moves()).any()


def test_steps_keep_no_memory():
    boards, held = Boards("connect4", 1000), []
    tracemalloc.start()
    try:
        for seed in range(100):
            boards.step(boards.random_moves(seed))
            boards.reset(~boards.legal.any(axis=1))
            assert boards.planes.sum() == np.count_nonzero(boards[:].cells)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[-1] - held[10] < 50_000
