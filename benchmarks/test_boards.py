"""`batch.Boards` beside pgx, and playouts: `ci/dev pytest -s benchmarks/test_boards.py`.

pgx comes with `pip install --group jax-peers`. Rates are per second of CPU time, summed over threads, so they
are those of one core.
"""

from time import process_time

import numpy as np
import psutil
import pytest

from benchmarks.test_bulk import report
from inarow import batch

BOARDS = 4096

pytestmark = pytest.mark.usefixtures("one_core")


def rate(run, count, rounds=5):
    """The best of several rounds, after one to warm up."""
    times = []
    for _ in range(1 + rounds):
        start = process_time()
        run()
        times.append(process_time() - start)
    return count / min(times[1:])


def play(game, steps):
    """Random play, with each step's masks and observations. A finished game starts again."""
    boards = batch.Boards(game, BOARDS)
    for step in range(steps):
        boards.step(boards.random_moves(step))
        winner = boards.winner
        boards.reset(boards.is_over)
        seen = boards.planes, boards.legal, winner
    return seen


def pgx_loop(steps):
    """The same in pgx. Its moves are drawn beforehand, so only our side pays for choosing them."""
    pgx, jax = pytest.importorskip("pgx"), pytest.importorskip("jax")
    env = pgx.make("connect_four")
    fresh = env.init(jax.random.key(0)).replace(current_player=jax.numpy.int32(0))

    @jax.jit
    @jax.vmap
    def step(state, move):
        state = env.step(state, move)
        restarted = jax.tree.map(lambda new, old: jax.numpy.where(state.terminated, new, old), fresh, state)
        return restarted, state.rewards

    boards, script = batch.Boards("connect4", BOARDS), []
    for seed in range(steps):
        moves = boards.random_moves(seed)
        script.append(jax.numpy.asarray(moves, "int32"))
        boards.step(moves)
        boards.reset(boards.is_over)
    start = jax.vmap(lambda _: fresh)(np.arange(BOARDS))

    def run():
        state = start
        for moves in script:
            state, _ = step(state, moves)
        return jax.block_until_ready(state)

    return run


def test_boards_beside_pgx(benchmark):
    theirs = pgx_loop(100)
    planes, legal, _ = benchmark.pedantic(play, ["connect4", 100], rounds=1)
    state = theirs()
    assert (np.moveaxis(state.observation, 3, 1) == planes).all()
    assert (state.legal_action_mask == legal).all()
    peer, ours = rate(theirs, 100 * BOARDS), rate(lambda: play("connect4", 100), 100 * BOARDS)
    gomoku, renju = (rate(lambda game=game: play(game, 200), 200 * BOARDS, 2) for game in ("gomoku", "renju"))
    report(benchmark, pgx_steps_a_second=peer, steps_a_second=ours, times_pgx=ours / peer)
    report(benchmark, gomoku_steps_a_second=gomoku, gomoku_share=gomoku / ours, renju_steps_a_second=renju)
    assert ours > 5 * peer
    assert gomoku > ours / 10


def test_memory_is_flat_over_a_hundred_million_steps(benchmark):
    process = psutil.Process()
    play("connect4", 100)
    before = process.memory_info().rss
    benchmark.pedantic(play, ["connect4", 100_000_000 // BOARDS + 1], rounds=1)
    growth = process.memory_info().rss - before
    report(benchmark, megabytes_gained=growth / 2**20)
    assert growth < 2**20


@pytest.mark.parametrize(("game", "microseconds"), [("connect4", 0.5), ("gomoku", 5), ("renju", 10)])
def test_playouts_from_the_empty_board(benchmark, game, microseconds):
    count = int(100_000 / microseconds)
    each = 1e6 / benchmark.pedantic(rate, [lambda: batch.playouts(game, [""], count, threads=1), count])
    report(benchmark, microseconds=each)
    assert each < microseconds
