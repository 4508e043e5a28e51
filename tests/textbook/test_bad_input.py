import math

import pytest

from inarow import Board, InputError, textbook
from inarow.textbook import Chance, TreeError, _policy


class Endless:
    def legal_moves(self):
        return [0]

    def after(self, move):
        return Endless()

    def evaluate(self):
        return 0


@pytest.fixture(params=["minimax", "negamax", "alphabeta", "iterative_deepening", "expectiminimax"])
def algorithm(request):
    return getattr(textbook, request.param)


def test_deepening_under_a_limit_ends_at_the_deepest_level():
    result = textbook.iterative_deepening(Endless(), nodes=10**6)
    assert (result.move, result.depth) == (0, 200)


def circular():
    tree = []
    tree.append(tree)
    return tree


def doubling(levels):
    tree = 0
    for _ in range(levels):
        tree = [tree, tree]
    return tree


@pytest.mark.parametrize(
    ("root", "options", "message"),
    [
        ([1], {"depth": -1}, "depth must be a whole number from 0 to 1,000, not -1"),
        ([1], {"depth": 1.5}, "depth must be a whole number"),
        ([], {}, "the tree is empty"),
        ([[1], []], {}, r"tree\[1\] is empty"),
        ([[9], [1, "2"]], {}, r"tree\[1\]\[1\] is '2': a leaf must be a number"),
        ([1, None], {}, "is None"),
        ([1, True], {}, "is True"),
        ([1, math.nan], {}, "is nan"),
        ([1, 10**400], {}, "is a huge number"),
        ({"a": 1}, {}, "the root must be a Board, a nested list"),
        (circular(), {}, "at most 200 levels"),
        (Endless(), {}, "past 200 levels"),
        (Board("connect4"), {}, "give a depth: .* at most 1"),
        (Board("gomoku"), {}, "give a depth"),
        ([1], {"symmetry": True}, "only to a Board"),
        ([[1]], {"depth": 1, "evaluate": 3}, "evaluate must be a function"),
        (Board("connect4"), {"depth": 1, "evaluate": lambda board: None}, "must return a number, not None"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_searches(algorithm, root, options, message):
    with pytest.raises(InputError, match=message):
        algorithm(root, **options)


def test_a_list_with_shared_branches_is_measured_without_a_walk(algorithm):
    with pytest.raises(TreeError, match="give a depth"):
        algorithm(doubling(100))


def test_the_deepest_tree_is_searched_and_drawn(algorithm):
    tree = 7
    for _ in range(200):
        tree = [tree]
    trace = algorithm(tree, trace=True).trace
    assert trace.value == 7
    assert all("7" in drawn for drawn in (trace.to_text(), trace.to_dot(), trace.to_svg()))


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([(0.5, 1), (0.4, 2)], "must sum to 1, not 0.9"),
        ([], "must sum to 1, not 0"),
        ([(1.5, 1), (-0.5, 2)], "from 0 to 1, not 1.5"),
        ([("1", 1)], "from 0 to 1, not '1'"),
        ([1, 2], "pairs"),
    ],
)
def test_bad_probabilities(outcomes, message):
    with pytest.raises(TreeError, match=message):
        Chance(outcomes)


def test_chance_needs_expectiminimax():
    with pytest.raises(TreeError, match="use expectiminimax"):
        textbook.alphabeta([Chance([(1, 2)])])


def test_opposite_infinities_have_no_average():
    with pytest.raises(TreeError, match="no average"):
        textbook.expectiminimax(Chance([(0.5, math.inf), (0.5, -math.inf)]))


@pytest.mark.parametrize("function", [textbook.expectiminimax, textbook.policy])
@pytest.mark.parametrize("option", [{"slip": 1.1}, {"slip": math.nan}, {"random_player": 0}], ids=str)
def test_bad_chance_options(function, option):
    with pytest.raises(InputError, match=next(iter(option))):
        function(Board("tictactoe"), **option)


@pytest.mark.parametrize("game", ["connect4", "gomoku", "mnk:4x4:4"])
def test_a_board_too_large_for_a_policy(game):
    with pytest.raises(TreeError, match="at most 500,000 positions"):
        textbook.policy(game)


def test_a_users_game_too_large_for_a_policy(monkeypatch):
    class Wide(Endless):
        def legal_moves(self):
            return range(200) if self is root else []

        def after(self, move):
            return Wide()

    root = Wide()
    monkeypatch.setattr(_policy, "MAX_POSITIONS", 100)
    with pytest.raises(TreeError, match="this game has more"):
        textbook.policy(root)


def test_a_list_has_no_policy():
    with pytest.raises(TreeError, match="not a nested list"):
        textbook.policy([1, 2])


def test_a_trace_too_large_to_hold():
    with pytest.raises(TreeError, match="at most 100,000 nodes"):
        textbook.minimax(doubling(20), trace=True)


def test_a_trace_too_large_to_draw():
    trace = textbook.minimax(doubling(10), trace=True).trace
    for draw in lambda: trace.to_svg(fold=False), trace.to_dot:
        with pytest.raises(TreeError, match="at most 2,000 nodes, and this tree has 2,047"):
            draw()
    assert trace._repr_svg_() == trace.to_svg()  # folded
