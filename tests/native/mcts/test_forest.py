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


def test_an_exact_answer_is_a_proof():
    def answer(leaves):
        logits, values = blank(leaves, 9)
        return logits, values - (lost := leaves[:, 5] == 1), lost

    found = searched(Forest(Game.parse("tictactoe"), 1, 9, 9), [[0] * 9], answer)
    assert (found.proven[0], found.value[0], found.moves[0], found.policy[0, 5]) == (True, 1, 5, 1)


@pytest.mark.parametrize("narrow", [True, False])
def test_only_a_narrow_search_trusts_the_logits(narrow):
    def answer(leaves):
        logits, values = blank(leaves, 9)
        logits[:, 1:] = -np.inf
        return logits, values + (won := leaves[:, 0] == 1), won

    found = searched(Forest(Game.parse("tictactoe"), 1, 9, 9, narrow=narrow), [[0] * 9], answer)
    assert (found.proven[0], found.moves[0] == 0) == (narrow, narrow)
