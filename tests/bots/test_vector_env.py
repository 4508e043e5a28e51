"""The vector environment, beside Gymnasium's own and under its wrappers."""

import pickle
import sys

import numpy as np
import pytest

from inarow import Board, IllegalMoveError, OptionError, batch, bots

gym = pytest.importorskip("gymnasium")
wrappers = gym.wrappers.vector
MODES = list(gym.vector.AutoresetMode)


def first_legal(boards):
    return boards.legal.argmax(axis=1)


class OneGame(gym.Env):
    """The same environment for one game, written on `Board`, against an opponent that is `first_legal`."""

    def __init__(self, game, player):
        self.board, self.player = Board(game), player
        self.observation_space = gym.spaces.Box(0, 1, (2, *self.board.to_array().shape), np.float32)
        self.action_space = gym.spaces.Discrete(self.board.game.move_count)

    def reset(self, *, seed=None, options=None):
        self.board = Board(self.board.game)
        return self.reply(False)[::4]

    def step(self, action):
        illegal = action not in self.board.legal_moves()
        if not illegal:
            self.board.push(action)
        return self.reply(illegal)

    def reply(self, illegal):
        board, player = self.board, self.player
        if board.turn != player and not board.is_over:
            board.push(board.legal_moves()[0])
        ended, mask = illegal or board.is_over, np.zeros(board.game.move_count, np.int8)
        mask[slice(None) if ended else board.legal_moves()] = 1
        planes = np.array([board.to_array() == player, board.to_array() == 3 - player], np.float32)
        reward = -1 if illegal else {player: 1, None: 0}.get(board.winner, -1)
        return planes, reward, ended, False, {"action_mask": mask, "player": player, "illegal": illegal}


def assert_equal(ours, theirs):
    """Where a mask says that a game has no such entry, its value is free."""
    for mine, other in zip(ours[:-1], theirs[:-1], strict=True):
        assert np.array_equal(mine, other)
    assert ours[-1].keys() == theirs[-1].keys()
    for name, values in theirs[-1].items():
        if name == "final_info":
            assert_equal([ours[-1][name]], [values])
        elif name[0] != "_":
            assert np.array_equal(where := ours[-1][f"_{name}"], theirs[-1][f"_{name}"])
            assert np.array_equal(list(ours[-1][name][where]), list(values[where]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("game", "player"), [("tictactoe", 1), ("connect:4x4", 2), ("mnk:6x6:5:renju", 1)])
def test_it_behaves_as_gymnasiums_own_vector_environment(game, player, mode):
    ours = bots.vector_env(game, 8, first_legal, player=player, autoreset_mode=mode)
    theirs = gym.vector.SyncVectorEnv([lambda: OneGame(game, player)] * 8, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_equal(ours.reset(seed=0), theirs.reset(seed=0))
    rng, rewards = np.random.default_rng(0), set()
    for _ in range(60):
        allowed = ours.action_masks() | (rng.random((8, 1)) < 0.05)
        actions = (rng.random(allowed.shape) * allowed).argmax(axis=1)
        assert_equal(result := ours.step(actions), theirs.step(actions))
        assert result[0] in ours.observation_space
        rewards |= set(result[1])
        if mode.name == "DISABLED" and result[2].any():
            first, second = (env.reset(options={"reset_mask": result[2]})[0] for env in (ours, theirs))
            assert np.array_equal(first, second)
    assert rewards >= {-1, 0}


def history(env, seed=None, steps=12):
    seen = [env.reset(seed=seed)[0]]
    seen += [env.step(env.action_masks().argmax(axis=1))[0] for _ in range(steps)]
    return np.array(seen).tolist()


@pytest.mark.parametrize("opponent", ["random", "club", 1])
def test_seeds_repeat_whatever_the_threads(opponent):
    def make(seed=None, threads=1):
        return bots.vector_env("connect4", 16, opponent, seed, threads=threads)

    assert history(make(), 5) == history(make(9, threads=3), 5) != history(make(), 6)
    assert history(make(5)) == history(make(5)) != history(make())
    assert make(5).np_random_seed == 5
    assert (make(5).action_space.sample() == make(5).action_space.sample()).all()


def test_a_pickled_environment_carries_on_alike():
    env = bots.vector_env("gomoku", 4, "random", seed=1)
    env.reset()
    assert history(pickle.loads(pickle.dumps(env)), steps=3) == history(env, steps=3)


def test_the_agent_has_both_seats_and_never_beats_a_perfect_opponent():
    env, rewards = bots.vector_env("tictactoe", 32, "perfect", seed=0), set()
    observations, info = env.reset()
    assert set(info["player"]) == {1, 2}
    assert (env.boards.turn == info["player"]).all()
    assert (batch.solve("tictactoe", observations) == batch.solve("tictactoe", env.boards)).all()
    for _ in range(15):
        _, reward, _, _, info = env.step(env.action_space.sample(mask=tuple(info["action_mask"])))
        assert not info["illegal"].any()
        rewards |= set(reward)
    assert rewards == {-1, 0}


def test_episode_statistics():
    env = wrappers.RecordEpisodeStatistics(bots.vector_env("connect4", 2, first_legal, player=1))
    env.reset(seed=0)
    for _ in range(2):
        *_, info = [env.step(np.array([3, move])) for move in (1, 2, 4, 6)][-1]
        assert (info["episode"]["r"].tolist(), info["episode"]["l"].tolist()) == ([1, -1], [4, 4])
        env.step(np.array([0, 0]))


@pytest.mark.parametrize(
    ("name", "arguments", "modes"),
    [
        ("FlattenObservation", [], MODES[:1]),
        ("DtypeObservation", [np.int8], MODES[:1]),
        ("RescaleObservation", [np.full((2, 3, 3), end, np.float32) for end in (-1, 1)], MODES[:1]),
        ("NormalizeObservation", [], MODES[:1]),
        ("NormalizeReward", [], MODES[:2]),
        ("ClipReward", [-0.5, 0.5], MODES[:2]),
        ("DictInfoToList", [], MODES[:2]),
    ],
)
def test_wrappers_take_any_sampled_action(name, arguments, modes):
    """Gymnasium's wrappers of observations refuse to work in the same-step mode."""
    for mode in modes:
        bare = bots.vector_env("tictactoe", 4, "random", seed=0, autoreset_mode=mode)
        env = getattr(wrappers, name)(bare, *arguments)
        env.reset()
        results = [env.step(env.action_space.sample()) for _ in range(8)]
        assert {result[0].shape for result in results} == {env.observation_space.shape}
        assert any(result[2].any() for result in results)
        env.close()
        assert bare.closed


def test_rendering():
    env = bots.vector_env("tictactoe", 2, first_legal, player=2, render_mode="ansi")
    env.reset()
    assert env.render() == (str(Board("tictactoe", [0])),) * 2


def interrupted(boards):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("opponent", "actions", "error", "message"),
    [
        ("random", [0, 9], IllegalMoveError, r"actions\[1\] is 9, but actions run from 0 to 8"),
        ("random", [-1, 0], IllegalMoveError, r"actions\[0\] is -1"),
        ("random", [0.0, 1.0], IllegalMoveError, "actions must hold an int for each board"),
        (lambda boards: [0, 0], [1, 0], IllegalMoveError, r"opponent's move is illegal: boards\[1\].*taken"),
        (lambda boards: 0, [1, 1], IllegalMoveError, "the opponent's answer must hold an int"),
        (interrupted, [1, 1], KeyboardInterrupt, None),
    ],
)
def test_a_step_that_fails_changes_no_game(opponent, actions, error, message):
    env = bots.vector_env("tictactoe", 2, opponent, player=1)
    env.reset()
    with pytest.raises(error, match=message):
        env.step(actions)
    assert not env.boards.cells.any()


def test_a_reset_is_needed_at_first_and_without_autoreset():
    env = bots.vector_env("tictactoe", 1, first_legal, player=2, autoreset_mode="Disabled")
    with pytest.raises(gym.error.ResetNeeded, match="call reset"):
        env.step([0])
    env.reset()
    assert env.step([0])[4]["illegal"].all()
    with pytest.raises(gym.error.ResetNeeded, match="game 0 has ended"):
        env.step([1])


@pytest.mark.parametrize(
    "options",
    [
        {"n": 0},
        {"opponent": "x"},
        {"seed": 0.5},
        {"player": 3},
        {"autoreset_mode": "x"},
        {"render_mode": "x"},
    ],
)
def test_bad_options(options):
    with pytest.raises(OptionError, match=f"^{next(iter(options))} "):
        bots.vector_env("connect4", **{"n": 2} | options)


def test_without_gymnasium(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(OptionError, match="`gym` extra"):
        bots.vector_env("connect4", 2)
