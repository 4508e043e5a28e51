"""The algorithms agree with each other, with a definition of minimax, and with the engines."""

import random
from dataclasses import dataclass
from fractions import Fraction
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import WIN, Board, Engine, textbook
from inarow.textbook import Chance

ALGORITHMS = [textbook.minimax, textbook.negamax, textbook.alphabeta, textbook.iterative_deepening]
trees = st.recursive(
    st.integers(-9, 9) | st.sampled_from([inf, -inf, 0.5]),
    lambda below: st.lists(below, min_size=1, max_size=4),
    max_leaves=40,
)


@dataclass(frozen=True)
class Nim:
    """Take one to three stones. Whoever takes the last wins."""

    stones: int

    def legal_moves(self):
        return range(1, min(3, self.stones) + 1)

    def after(self, move):
        return Nim(self.stones - move)

    def evaluate(self):
        return 0 if self.stones else -1


class SlipperyNim(Nim):
    """One time in four a second stone falls off the heap."""

    def after(self, move):
        left = self.stones - move
        return Chance([(Fraction(3, 4), SlipperyNim(left)), (Fraction(1, 4), SlipperyNim(max(0, left - 1)))])


def by_definition(tree, pick=max):
    if not isinstance(tree, list):
        return tree
    return pick(by_definition(branch, min if pick is max else max) for branch in tree)


def random_board(backend, game, plies, seed):
    rng, board = random.Random(seed), backend.Board(game)
    while board.ply < plies and not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    return board


@given(trees)
def test_all_agree_on_trees_of_odd_and_uneven_depth(tree):
    results = [algorithm(tree) for algorithm in [*ALGORITHMS, textbook.expectiminimax]]
    assert {result.value for result in results} == {by_definition(tree)}
    plain, negated, pruned = results[:3]
    assert plain == negated
    assert (pruned.move, pruned.line) == (plain.move, plain.line)
    assert pruned.nodes <= plain.nodes
    for move in plain.line:
        tree = tree[move]
    assert tree == plain.value


@given(trees, st.integers(0, 5))
def test_all_agree_on_trees_cut_off_at_any_depth(tree, depth):
    assert len({algorithm(tree, depth).value for algorithm in ALGORITHMS}) == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_list_that_is_cut_off_is_estimated_for_max(algorithm):
    tree = [[1, [2, 9]], [3, 2]]
    assert algorithm(tree, 1).value == 4
    assert algorithm(tree, 1, evaluate=lambda branch: branch[0]).value == 3


def test_counts_on_the_classic_tree():
    tree = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    assert textbook.minimax(tree) == textbook.Result(3, 0, [0, 0], 2, 13, 9, None)
    assert textbook.alphabeta(tree) == textbook.Result(3, 0, [0, 0], 2, 11, 7, None)


def test_numpy_trees_and_leaves():
    assert textbook.negamax(np.array([[3, 5], [2, 9]])).value == 3
    assert textbook.negamax([np.uint8(3), np.uint8(200)]).value == 200


@pytest.mark.parametrize(("game", "depth"), [("tictactoe", 5), ("connect4", 3), ("mnk:4x4:3", 3)])
@pytest.mark.parametrize("seed", range(4))
def test_all_agree_with_the_engine_on_boards(backend, game, depth, seed):
    board = random_board(backend, game, 3 + seed, seed)
    before = board.moves
    for limit in range(1, depth + 1):
        values = {algorithm(board, limit, symmetry=seed % 2 == 0).value for algorithm in ALGORITHMS}
        assert values == {Engine(1).search(board, depth=limit).value}
    assert board.moves == before


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_won_board_is_a_loss_with_no_move(algorithm):
    result = algorithm(Board("connect4", "1212121"))
    assert (result.value, result.move, result.nodes, result.leaves) == (-WIN, None, 1, 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_users_evaluation_is_for_the_side_to_move(algorithm, depth):
    def right_edge(board):
        owners = list(board.to_array()[:, -1])
        return owners.count(board.turn) - owners.count(3 - board.turn)

    result = algorithm(Board("connect4"), depth, evaluate=right_edge)
    assert (result.value, result.move) == (depth % 2, 6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("estimate", [-WIN, -1e6, -inf])
def test_no_evaluation_outranks_a_win(algorithm, estimate):
    with pytest.warns(UserWarning, match="cut off at 29,000"):
        result = algorithm(Board("connect4", "727272"), 1, evaluate=lambda board: estimate)
    assert (result.value, result.move) == (WIN - 1, 6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_evaluation_is_worse_than_a_loss(algorithm):
    with pytest.warns(UserWarning, match="cut off at 29,000"):
        result = algorithm(Board("connect4", "72727"), 2, evaluate=lambda board: -1e6)
    assert (result.value, result.move) == (-29_000, 6)


def test_an_evaluation_beyond_an_expected_win_gets_one_warning():
    with pytest.warns(UserWarning, match="between -1 and 1") as caught:
        result = textbook.expectiminimax(Board("connect4"), 1, evaluate=lambda board: -5)
    assert (result.value, len(caught)) == (5, 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("stones", range(1, 10))
def test_nim_is_won_by_leaving_a_multiple_of_four(algorithm, stones):
    result = algorithm(Nim(stones))
    assert result.value == (1 if stones % 4 else -1)
    assert result.move == stones % 4 or result.value < 0


def test_deepening_reports_each_iteration():
    seen = []
    result = textbook.iterative_deepening(Board("connect4"), 5, progress=seen.append)
    assert [iteration.depth for iteration in seen] == [2, 4, 5]
    assert seen[-1] == result


def test_deepening_tries_the_last_best_line_first():
    seen = []
    result = textbook.iterative_deepening(Board("connect4", "4"), 3, step=1, trace=True, progress=seen.append)
    first = result.trace.children[0]
    assert [first.move, first.children[0].move] == seen[-2].line != [0, 0]


@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 0}, {"nodes": 1000}])
def test_deepening_returns_the_last_finished_iteration(limit):
    board = Board("connect4")
    result = textbook.iterative_deepening(board, **limit)
    assert result.move in board.legal_moves()
    assert result.value == textbook.alphabeta(board, result.depth).value
    assert result.nodes == (limit.get("nodes") or textbook.alphabeta(board, 2).nodes)


def test_chance_nodes_take_no_turn_and_no_depth():
    half = Fraction(1, 2)
    tree = [Chance([(half, [2, 4]), (half, [7, 4])]), Chance([(half, [6, 0]), (half, [5, -2])])]
    result = textbook.expectiminimax(tree, 2)
    assert (result.value, result.move, result.nodes, result.leaves) == (3, 0, 15, 8)


def test_chance_in_a_users_game():
    assert textbook.expectiminimax(SlipperyNim(4)).value == Fraction(-1, 2)  # take three, and hope
    result = textbook.expectiminimax(SlipperyNim(6))
    assert (result.value, result.move) == (Fraction(1, 8), 2)
    assert textbook.policy(SlipperyNim(6))[SlipperyNim(6)] == (2, Fraction(1, 8))


def test_a_slip_equals_a_chance_node_after_every_move():
    def spelled_out(board, sign):
        if board.is_over:
            return -sign if board.winner else 0
        below = []
        for move in board.legal_moves():
            board.push(move)
            below.append(spelled_out(board, -sign))
            board.pop()
        slips = [(0.3 / len(below), branch) for branch in below]
        return [Chance([(0.7, branch), *slips]) for branch in below]

    board = Board("tictactoe", "b2 a1 c3 a3 a2")
    expected = textbook.expectiminimax(spelled_out(board, 1)).value
    assert -1 < expected < 1
    assert textbook.expectiminimax(board, slip=0.3).value == pytest.approx(expected)
    assert textbook.policy(board, slip=0.3)[board].value == pytest.approx(expected)


def test_with_chance_an_estimate_never_outweighs_a_win():
    assert 0 < textbook.expectiminimax(Board("connect4"), 1, slip=0.1).value < 1
    assert textbook.expectiminimax(Board("connect4", "121212"), 1, random_player=2).value == 1


def test_a_policy_holds_the_result_of_minimax_for_each_position():
    policy = textbook.policy(Board("tictactoe", "b2 a1 a3"))
    for board, choice in policy.items():
        result = textbook.minimax(board)
        assert choice == (result.move, result.value)
    assert Board("tictactoe") not in policy
    assert Board("connect:3x3:3") not in policy
    assert "b2" not in policy


def test_a_policy_for_a_users_game():
    policy = textbook.policy(Nim(30))
    assert [state.stones for state, choice in policy.items() if choice.value < 0] == list(range(28, -1, -4))
    assert textbook.policy(Nim(9), random_player=2)[Nim(4)] == (1, pytest.approx(1 / 3))


@pytest.mark.parametrize("search", [textbook.alphabeta, textbook.iterative_deepening])
def test_an_order_changes_the_pruning_and_not_the_value(search):
    tree = [[2, 9], [3, 5]]
    plain, ordered = search(tree), search(tree, order=lambda node: [1] if node == tree else [])
    assert (plain.value, plain.move, plain.leaves) == (3, 1, 4)
    assert (ordered.value, ordered.move, ordered.leaves) == (3, 1, 3)
    middle_first = search(Board(), 4, order=lambda _: np.array([3, 2, 4]))
    assert middle_first.value == search(Board(), 4).value
    assert middle_first.nodes < search(Board(), 4).nodes


@pytest.mark.parametrize(("listed", "words"), [(None, "a list"), ([9], "not a legal"), ([1, 1], "twice")])
def test_a_bad_order_is_refused(listed, words):
    with pytest.raises(textbook.TreeError, match=words):
        textbook.alphabeta(Board(), 2, order=lambda _: listed)
