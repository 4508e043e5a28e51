"""`learn.mcts` beside OpenSpiel and mctx: `ci/dev pytest -s benchmarks/test_mcts.py`.

mctx and pgx come with `pip install --group jax-peers`. All run on one core, and by CPU time. Each counts with
the best of its rounds, and only with the simulations that it made: a search that ends early with a proof gets
nothing for the rest.
"""

from time import process_time

import numpy as np
import pytest

from benchmarks.test_bulk import report
from inarow import Board, Game, learn
from inarow.learn._choices import with_history

ROUNDS = 3

pytestmark = pytest.mark.usefixtures("one_core")


def rate(search):
    start = process_time()
    return search() / (process_time() - start)


def ratio_to_peer(benchmark, ours, theirs):
    """Both are functions that search, and return their simulations. They take turns."""
    rounds = benchmark.pedantic(lambda: [(rate(ours), rate(theirs)) for _ in range(ROUNDS)], rounds=1)
    our_rate, their_rate = np.max(rounds, axis=0)
    report(benchmark, simulations_a_second=our_rate, peer=their_rate, ratio=our_rate / their_rate)
    return our_rate / their_rate


def openings(game, count):
    """Positions after up to three random moves."""
    rng, moves = np.random.default_rng(0), Game.parse(game).move_count
    return [Board(game, rng.choice(moves, row % 4, replace=False).tolist()) for row in range(count)]


def openspiel_searches(name, boards, simulations):
    """The root of its C++ MCTS for each board, with one playout a leaf, and with proofs as we have them."""
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 2**0.5, simulations, 1000, True, 0, False
    )
    for board in boards:
        state = game.new_initial_state()
        for move in board.moves:
            state.apply_action(move)
        yield bot.mcts_search(state)


@pytest.mark.parametrize(
    ("game", "name", "simulations", "count"),
    [
        ("connect4", "connect_four", 1_000, 40),
        ("connect4", "connect_four", 20_000, 4),
        ("gomoku", "gomoku", 1_000, 8),
        ("gomoku", "gomoku", 10_000, 1),
    ],
)
def test_playouts_beside_openspiel(benchmark, game, name, simulations, count):
    boards = openings(game, count)

    def ours():
        return learn.mcts(game, boards, None, simulations, threads=1).simulations.sum()

    def theirs():
        return sum(root.explore_count for root in openspiel_searches(name, boards, simulations))

    assert ratio_to_peer(benchmark, ours, theirs) >= 10


def test_a_simulation_is_worth_as_much_as_openspiels(benchmark):
    cells = learn.sample("connect4", 600, plies=[*range(4, 11), *range(18, 30)], threads=1)
    boards = [with_history(Board.from_array("connect4", each)) for each in cells]
    theirs = [root.best_child().action for root in openspiel_searches("connect_four", boards, 1_000)]
    ours = benchmark.pedantic(lambda: learn.mcts("connect4", cells, None, 1_000, threads=1).policy, rounds=1)
    rates = [learn.grade("connect4", cells, each, threads=1).mistake_rate for each in (ours, theirs)]
    report(benchmark, mistake_rate=rates[0], peer=rates[1])
    assert rates[0] < rates[1] + 0.02


SHORT = pytest.mark.xfail(reason="mctx is quickest on the smallest trees, and the target is missed there")


@pytest.mark.parametrize(
    ("count", "simulations"), [(256, 64), (1024, 64), (256, 256), pytest.param(1024, 16, marks=SHORT)]
)
def test_a_free_network_beside_mctx(benchmark, count, simulations):
    """Both search by Gumbel MCTS, and get the same constant answers. pgx plays the moves for mctx."""
    jax, mctx, pgx = (pytest.importorskip(name) for name in ("jax", "mctx", "pgx"))
    rng = np.random.default_rng(0)
    logits, values = rng.normal(size=(count, 7)).astype("f"), rng.uniform(-0.5, 0.5, count).astype("f")
    env, key = pgx.make("connect_four"), jax.random.key(0)
    states = jax.vmap(env.init)(jax.random.split(key, count))

    def step(answers, key, moves, before):
        after, where = jax.vmap(env.step)(before, moves), jax.numpy.where
        return mctx.RecurrentFnOutput(
            reward=after.rewards[np.arange(count), before.current_player],
            discount=where(after.terminated, 0.0, -1.0),
            prior_logits=where(after.legal_action_mask, answers[0], -1e9),
            value=where(after.terminated, 0.0, answers[1]),
        ), after

    @jax.jit
    def search(answers, states):
        root = mctx.RootFnOutput(prior_logits=answers[0], value=answers[1], embedding=states)
        found = mctx.gumbel_muzero_policy(answers, key, root, step, simulations, ~states.legal_action_mask)
        return found.action_weights, found.search_tree.children_visits[:, 0].sum()

    def theirs():
        return int(jax.block_until_ready(search((logits, values), states))[1])

    def network(planes):
        return logits[: len(planes)], values[: len(planes)]

    def ours():
        return learn.mcts(
            "connect4", np.zeros((count, 6, 7)), network, simulations, threads=1
        ).simulations.sum()

    assert theirs() == count * simulations  # This also compiles it.
    assert ratio_to_peer(benchmark, ours, theirs) >= 5
