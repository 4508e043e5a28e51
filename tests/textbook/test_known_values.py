"""The published figures of tic-tac-toe, and the Knuth-Moore best case."""

from collections import Counter

import pytest

from inarow import WIN, Board, textbook


def move_values(backend, moves):
    """Each move's value at depth 2, for the player who makes it."""
    board = backend.Board("tictactoe", moves)
    trace = textbook.minimax(board, 2, trace=True).trace
    return {child.move: child.value for child in trace.children}


def test_minimax_visits_the_whole_tree():
    result = textbook.minimax(Board("tictactoe"))
    assert (result.value, result.nodes, result.leaves, result.depth) == (0, 549_946, 255_168, 9)


def test_games_by_result():
    results = Counter()

    def count(node, games):
        if not node.children:
            results[node.position.winner] += games
        for child in node.children:
            count(child, games * (1 + len(child.twins)))

    count(textbook.minimax(Board("tictactoe"), symmetry=True, trace=True).trace, 1)
    assert results == {1: 131_184, 2: 77_904, None: 46_080}


def test_positions_with_and_without_symmetry(backend):
    policy = textbook.policy(backend.Board("tictactoe"))
    assert len(policy) == 5_478
    assert len({board.canonical_key for board in policy}) == 765


def test_alphabeta_nodes(backend):
    result = textbook.alphabeta(backend.Board("tictactoe"))
    assert (result.value, result.nodes) == (0, 20_866)


def test_open_lines_from_the_empty_board(backend):
    assert list(move_values(backend, []).values()) == [-1, -2, -1, -2, 1, -2, -1, -2, -1]


def test_open_lines_after_centre_and_edge(backend):
    assert move_values(backend, [4, 1]) == {0: 1, 2: 1, 6: 1, 8: 1, 3: 0, 5: 0, 7: 0}


def test_open_lines_when_one_move_saves_the_game(backend):
    assert move_values(backend, [4, 1, 6, 2]) == {0: 1} | dict.fromkeys([3, 5, 7, 8], 2 - WIN)


@pytest.mark.parametrize(("random_player", "value"), [(2, 191 / 192), (1, -874 / 945)])
def test_against_a_random_opponent(random_player, value):
    board = Board("tictactoe")
    assert textbook.policy(board, random_player=random_player)[board].value == pytest.approx(value, abs=1e-12)
    result = textbook.expectiminimax(board, random_player=random_player, symmetry=True)
    assert result.value == pytest.approx(value, abs=1e-12)


def ordered_tree(branching, depth, value=0, sign=1):
    """A uniform tree of distinct leaves in which each player's first move is the best."""
    if depth == 0:
        return value
    gap = sign * branching ** (depth - 1)
    return [ordered_tree(branching, depth - 1, value - move * gap, -sign) for move in range(branching)]


@pytest.mark.parametrize(("branching", "depth"), [(b, d) for b in (1, 2, 3, 7) for d in range(6)] + [(2, 11)])
def test_perfect_order_gives_the_knuth_moore_count(branching, depth):
    tree = ordered_tree(branching, depth)
    assert textbook.minimax(tree).leaves == branching**depth
    assert textbook.alphabeta(tree).leaves == branching ** -(-depth // 2) + branching ** (depth // 2) - 1
