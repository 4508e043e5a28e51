"""What `learn` does not reach: full trees, and the options that train the gomoku network."""

import numpy as np
import pytest

from inarow import Game, learn
from inarow.native.mcts import Forest, tree_bytes
from tests.learn.test_mcts import late_boards


def searched(forest, cells, answer):
    forest.plant(np.array(cells, np.uint8), 0, np.arange(len(cells)))
    while len(leaves := forest.advance()[0]):
        forest.answer(*answer(leaves))
    return forest.harvest()


def blank(leaves, moves):
    return np.zeros((len(leaves), moves), np.float32), np.zeros(len(leaves), np.float32)


@pytest.mark.parametrize("playouts", [True, False])
@pytest.mark.parametrize("name", ["connect4", "mnk:7x4:5:caro"])
def test_a_full_tree_searches_on_and_stays_sound(name, playouts):
    game, boards = Game.parse(name), late_boards(name, 40, 12)
    forest = Forest(game, len(boards), 300, 8, playouts=playouts, room=2)
    found = searched(forest, [board.cells for board in boards], lambda leaves: blank(leaves, game.move_count))
    exact = learn.targets(game, boards, weak=True, hash_mb=1)
    assert 0 < found.proven.mean() < 1
    assert (found.value == exact.value)[found.proven].all()
    assert (found.simulations[~found.proven] == 300).all()


def test_a_trees_memory_is_bounded():
    assert tree_bytes(Game(20, 20, 5, False), 10**7) < 257 << 20
