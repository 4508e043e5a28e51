"""The network orders moves. It saves nodes, the same number with every kernel, and changes no score."""

import random
import zlib
from importlib import import_module

import pytest

from inarow import Game
from inarow.arena.openings import quiet_positions
from inarow.native.core.kernels import instruction_sets
from inarow.native.core.variants import GRAVITY
from inarow.native.solve.gravity import networks
from inarow.native.solve.gravity.weights import WEIGHTS
from inarow.native.solve.kernels import make_solver, words_for
from inarow.native.tt.table import Table


def answers(solver, boards):
    found = [(solver.ask(board, guess), guess) for board in boards for guess in (-1, 0)]
    return [bound > guess for (bound, _, _), guess in found], sum(nodes for (_, _, nodes), _ in found)


@pytest.mark.parametrize(
    ("game", "ply"), [("connect4", 7), ("connect:9x5", 13), ("connect:10x6", 23), ("connect:11x4", 14)]
)
def test_it_saves_nodes_and_any_network_gives_the_same_answers(game, ply):
    game, rng = Game.parse(game), random.Random(0)
    boards, solvers = quiet_positions(game, range(ply, ply + 2), 12, rng), []
    noise = zlib.compress(rng.randbytes(len(zlib.decompress(networks.network_for(game)))))
    for network in networks.network_for(game), None, noise:
        solvers.append(make_solver(game, Table(1 << 22), False))
        solvers[-1].order_by(WEIGHTS, network)
    (fitted, fewer), (plain, more) = answers(solvers[0], boards), answers(solvers[1], boards)
    assert fitted == plain
    assert fewer < more
    for board, guess, above in zip(boards, [-1] * len(boards), plain[::2], strict=True):
        found = solvers[2].ask(board, guess, 300_000)
        assert found is None or (found[0] > guess) == above


def test_every_one_word_kernel_searches_the_same_nodes():
    game = Game()
    boards = quiet_positions(game, range(12, 14), 6, random.Random(1))
    results = [
        answers(import_module(variant.module).GravitySolver(game, Table(1 << 20), None), boards)
        for variant in GRAVITY
        if variant.instructions in instruction_sets()
        and variant.words == words_for(game)
        and variant.serves(1, game.k, game.width, game.height)
    ]
    assert len(results) > 1
    assert all(each == results[0] for each in results)


def test_the_weights_are_too_few_to_be_a_book():
    files = list(networks.network_file(Game()).parent.glob("*.nnue"))
    assert len(files) == 3
    assert sum(file.stat().st_size for file in files) < 256_000
