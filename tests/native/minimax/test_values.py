"""`search` gives plain minimax's value, with a line that leads to it."""

import random

import pytest

import inarow
from inarow import WIN, Board, Engine, reference
from tests.strategies import random_board

# A game, the most stones in its random positions, and the deepest search.
GAMES = [
    ("tictactoe", 7, 5),
    ("connect4", 36, 4),
    ("connect:4x4:3", 12, 5),
    ("connect:1x6:2", 4, 5),
    ("connect:12x10:5", 60, 2),
    ("mnk:4x4:3", 10, 3),
    ("mnk:5x3:4", 13, 3),
    ("mnk:6x1:3", 3, 5),
    ("mnk:9x9:5", 40, 1),
]


def minimax(board, depth, weights=None, plies=0):
    if board.winner:
        return plies - WIN
    if depth == 0 or board.is_over:
        return board.evaluate(weights)
    values = []
    for move in board.legal_moves():
        board.push(move)
        values.append(-minimax(board, depth - 1, weights, plies + 1))
        board.pop()
    return max(values)


def value_of_line(board, line, weights=None):
    end = board.copy()
    for move in line:
        end.push(move)
    return minimax(end, 0, weights, len(line)) * (-1) ** len(line), end


@pytest.mark.parametrize(("game", "stones", "deepest"), GAMES)
@pytest.mark.parametrize("weighted", [False, True])
def test_values_and_lines_match_minimax_with_cold_and_warm_tables(game, stones, deepest, weighted):
    rng = random.Random(game)
    warm = [Engine(1), reference.Engine(1)]
    for _ in range(4):
        board = random_board(game, rng.randint(0, stones), rng)
        weights = [rng.randint(-5, 40) for _ in range(board.game.k)] if weighted else None
        warm[0].search(board, depth=deepest + 2, weights=weights)
        for depth in reversed(range(deepest + 1)):
            expected = minimax(board, depth, weights)
            for engine in [Engine(0.01), reference.Engine(), *warm]:
                result = engine.search(board, depth=depth, weights=weights)
                assert (result.value, result.depth) == (expected, depth), (board, depth)
                assert result.move in board.legal_moves()
                value, end = value_of_line(board, result.line, weights)
                assert value == expected
                assert end.is_over or len(result.line) == depth
                assert result.line[:1] == [result.move][:depth]


@pytest.mark.parametrize("game", ["tictactoe", "connect:4x4:3", "connect4", "mnk:4x4:4"])
def test_a_table_warmed_along_a_game_changes_no_value(game):
    rng = random.Random(game)
    engine = Engine(1)
    for _ in range(5):
        board = Board(game)
        while not board.is_over:
            for depth in rng.sample(range(1, 8), 3):
                result = engine.search(board, depth=depth, step=rng.randint(1, 3))
                assert result.value == Engine(0.001).search(board, depth=depth, step=depth).value
                assert value_of_line(board, result.line)[0] == result.value
            board.push(rng.choice(board.legal_moves()))


@pytest.mark.parametrize(
    ("game", "moves"), [("tictactoe", "b2"), ("connect:4x4:3", "21"), ("connect4", "4455")]
)
def test_solves_and_searches_leave_each_other_alone(backend, game, moves):
    board, engine = backend.Board(game, moves), backend.Engine(4, book=False)
    score = engine.solve(board).score
    warm = engine.solve(board).stats.nodes
    for depth in range(5):
        assert engine.search(board, depth=depth).value == minimax(Board(game, moves), depth)
    again = engine.solve(board)
    assert again.score == score
    assert again.stats.nodes <= warm


def test_a_large_table_serves_searches_until_a_solve_takes_it():
    board, engine = Board("connect:4x4:3", "21"), Engine(128)
    expected = minimax(board, 4)
    assert engine.search(board, depth=4).value == expected
    assert engine.solve(board).score == reference.Engine().solve(board).score
    assert engine.search(board, depth=4).value == expected


@pytest.mark.parametrize(
    ("moves", "values"),
    [
        ([], {0: -1, 1: -2, 2: -1, 3: -2, 4: 1, 5: -2, 6: -1, 7: -2, 8: -1}),
        ([4, 1], {0: 1, 2: 1, 3: 0, 5: 0, 6: 1, 7: 0, 8: 1}),
        ([4, 1, 6, 2], {0: 1, 3: 2 - WIN, 5: 2 - WIN, 7: 2 - WIN, 8: 2 - WIN}),
    ],
)
def test_tictactoe_at_depth_two(backend, moves, values):
    engine = backend.Engine()
    for move, value in values.items():
        reply = engine.search(backend.Board("tictactoe", [*moves, move]), depth=1).value
        assert -reply + (reply == WIN - 1) == value
    result = engine.search(backend.Board("tictactoe", moves), depth=2)
    assert result.value == values[result.move] == max(values.values())


@pytest.mark.parametrize(
    "game", ["tictactoe", "connect4", "gomoku", "mnk:20x20:2", "mnk:20x20:9", "connect:20x20:20", "mnk:1x9:4"]
)
def test_the_backends_evaluate_alike(game):
    rng = random.Random(game)
    for _ in range(5):
        board = random_board(game, rng.randint(0, 150), rng)
        twin = reference.Board(game, board.moves)
        for weights in None, [rng.randint(-10_000, 10_000) for _ in range(board.game.k)]:
            assert board.evaluate(weights) == twin.evaluate(weights)
            assert Engine(1).search(board, depth=1, weights=weights).value == minimax(board, 1, weights)


def test_evaluations(backend):
    assert backend.Board("tictactoe").evaluate() == 0
    assert backend.Board("tictactoe", "b2").evaluate() == -4
    assert backend.Board("connect4", "4").evaluate() == -7
    assert backend.Board("tictactoe", "b2 a2 b3").evaluate([0, 1, 10]) == -12
    assert backend.Board("connect4", "1212121").evaluate() == -WIN
    assert backend.Board("gomoku", "h8").evaluate([10_000] * 5) == -29_000


@pytest.mark.parametrize(("moves", "value"), [([0, 3, 1, 4, 2], -WIN), ([0, 1, 2, 4, 3, 5, 7, 6, 8], 0)])
def test_a_finished_game_has_a_value_and_no_move(backend, moves, value):
    result = backend.Engine().search(backend.Board("tictactoe", moves), depth=3)
    assert (result.value, result.move, result.line) == (value, None, [])


def test_depth_ten_on_connect_four_is_within_the_knuth_moore_count():
    assert inarow.Engine().search(Board(), depth=10).stats.leaves <= 2 * 7**5 - 1
