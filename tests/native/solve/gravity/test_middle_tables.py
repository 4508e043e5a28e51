"""The middle tables lie inside the whole one, and change no answer."""

import random

import pytest

from inarow import Game
from inarow.arena.openings import quiet_positions
from inarow.native.solve.kernels import make_solver
from inarow.native.solve.parallel import ParallelSolver
from inarow.native.tt.table import Table


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("name", "ply"), [("connect4", 10), ("connect:9x4", 6), ("connect:13x4", 22)])
def test_they_change_the_nodes_but_no_answer(name, ply, threads):
    game, table = Game.parse(name), Table(256 << 20)
    plain, tiered = make_solver(game, Table(table.size), False), make_solver(game, table, False)
    assert not plain.has_middle_tables
    tiered.has_middle_tables = True
    if threads > 1:
        tiered = ParallelSolver(game, table, None, tiered, threads)
    boards = quiet_positions(game, range(ply, ply + 2), 12, random.Random(3))
    questions = [(board, guess) for board in boards for guess in (2, 0, -1)]

    def answers(solver):
        found = [solver.ask(*question) for question in questions]
        above = [bound > guess for (bound, _, _), (_, guess) in zip(found, questions, strict=True)]
        return above, sum(nodes for _, _, nodes in found)

    (expected, plain_nodes), (above, nodes) = answers(plain), answers(tiered)
    assert above == expected
    assert threads > 1 or nodes != plain_nodes
