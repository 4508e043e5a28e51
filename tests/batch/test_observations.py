"""The observations of PettingZoo and pgx as positions."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from inarow import Board, PositionError, batch, learn

BOARDS = [Board("connect4", moves) for moves in ("", "4", "4453", "44534")]


def observed(board):
    cells = board.to_array()
    return np.stack([cells == board.turn, cells == 3 - board.turn], axis=-1)


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        list,
        lambda planes: np.moveaxis(np.array(planes, np.float32), 3, 1),
        lambda planes: [{"observation": each.astype(np.int8), "action_mask": np.ones(7)} for each in planes],
        lambda planes: {"observation": np.array(planes), "action_mask": np.ones((4, 7))},
        lambda planes: SimpleNamespace(observation=np.array(planes)),
    ],
)
def test_every_form_is_the_same_positions(form):
    given = form([observed(board) for board in BOARDS])
    assert batch.analyse("connect4", given).tolist() == batch.analyse("connect4", BOARDS).tolist()


def test_one_observation_is_one_row():
    for given in observed(BOARDS[2]), {"observation": observed(BOARDS[2])}:
        assert batch.solve("connect4", given).tolist() == [-2]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.zeros((3, 7, 6, 2)), r"shape \(n, 6, 7, 2\)"),
        ([observed(BOARDS[0]), observed(BOARDS[1])[..., ::-1]], r"positions\[1\]: .*not the observer's turn"),
        ({"observation": observed(BOARDS[2])[..., ::-1], "action_mask": [0] * 7}, "action mask is empty"),
        (np.full((1, 6, 7, 2), np.nan), "only 0 and 1"),
        (np.ones((1, 6, 7, 2)), "both planes"),
        (observed(BOARDS[2])[::-1], "upside down"),
        ([observed(BOARDS[0]), np.zeros((3, 3, 2))], "differ in shape"),
    ],
)
def test_bad_observations_are_refused(given, message):
    with pytest.raises(PositionError, match=message):
        batch.solve("connect4", given)


def test_a_bad_observation_can_be_masked():
    given = [observed(BOARDS[2]), observed(BOARDS[1])[..., ::-1]]
    assert batch.solve("connect4", given, errors="mask").tolist() == [-2, None]


@pytest.mark.parametrize(("game", "name"), [("connect4", "connect_four_v3"), ("tictactoe", "tictactoe_v3")])
def test_pettingzoo_itself(game, name):
    env, board, rng = pytest.importorskip(f"pettingzoo.classic.{name}").env(), Board(game), Random(0)
    env.reset()
    observations, boards = [], []
    while not board.is_over:
        observations.append(env.last()[0])
        boards.append(board.copy())
        board.push(move := rng.choice(board.legal_moves()))
        env.step(move)
    assert np.array_equal(learn.planes(game, observations), learn.planes(game, boards))


@pytest.mark.parametrize(("game", "name"), [("connect4", "connect_four"), ("tictactoe", "tic_tac_toe")])
def test_pgx_itself(game, name):
    env, jax = pytest.importorskip("pgx").make(name), pytest.importorskip("jax")
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), 8))
    step, boards = jax.jit(jax.vmap(env.step)), [Board(game) for _ in range(8)]
    while not state.terminated.any():
        moves = batch.play(game, state, level=1, seed=0)
        state = step(state, moves.astype(np.int32))
        for board, move in zip(boards, moves, strict=True):
            board.push(move)
        assert np.array_equal(learn.planes(game, state.observation), learn.planes(game, boards))
