"""Which move `play` picks."""

import math
import random

import pytest

from inarow import WIN, Board, Engine, Game, OptionError
from inarow._core.book import Book
from inarow.arena.openings import quiet_positions
from inarow.levels import LEVELS
from tests.strategies import EDGE_GAMES, random_board, reachable

AMPLE = 600  # seconds. These positions are settled long before.


@pytest.mark.parametrize(("moves", "column"), [("141311", 5), ("141311251", 6)])
def test_the_quickest_win_and_the_longest_resistance(backend, moves, column):
    assert backend.Engine().play(backend.Board("connect4", moves), time=AMPLE) == column - 1
    assert Engine(book=False).play(Board("connect4", moves), time=AMPLE) == column - 1


@pytest.mark.parametrize(
    ("game", "fewest", "most"),
    [("tictactoe", 0, 8), ("connect:4x4:3", 2, 14), ("connect4", 32, 40), ("mnk:4x3:3", 3, 11)],
)
@pytest.mark.parametrize("tiebreak", ["centre", "first"])
def test_a_solved_position_gets_the_tiebreak_among_its_best_moves(backend, game, fewest, most, tiebreak):
    rng, engine, judge = random.Random(game), backend.Engine(1), Engine(1)
    for _ in range(12):
        board = random_board(game, rng.randint(fewest, most), rng)
        scores = judge.analyse(board)
        best = [move for move, score in scores.items() if score == max(scores.values())]
        move = engine.play(board, time=AMPLE, tiebreak=tiebreak)
        assert move in best
        if scores[move] != -board.game.win_score(board.ply + 2):  # Then a block comes first.
            order = {"first": int, "centre": lambda move, game=board.game: off_centre(game, move)}[tiebreak]
            assert order(move) == min(map(order, best)), board


def off_centre(game, move):
    row, column = divmod(move, game.width)
    return math.hypot(row - (game.height - 1) / 2, column - (game.width - 1) / 2)


@pytest.mark.parametrize(
    ("game", "fewest", "most"),
    [("connect4", 16, 30), ("connect:8x7", 36, 50), ("mnk:5x5:4", 9, 18), ("mnk:6x6:5", 22, 28)],
)
def test_perfect_moves_on_larger_boards(game, fewest, most):
    rng, engine, judge = random.Random(game), Engine(1), Engine(1)
    for board in quiet_positions(Game.parse(game), range(fewest, most), 25, rng):
        move = engine.play(board, time=None)
        score = judge.solve(board).score
        board.push(move)
        assert -judge.solve(board).score == score


def test_every_tictactoe_position():
    engine = Engine(1)
    for board in reachable(Board("tictactoe")):
        if not board.is_over:
            scores = engine.analyse(board)
            assert scores[engine.play(board, time=AMPLE)] == max(scores.values())


def test_random_tiebreaks_follow_the_seed_and_reach_every_best_move(backend):
    engine, board = backend.Engine(1), backend.Board("tictactoe", "b2")
    moves = [engine.play(board, time=AMPLE, tiebreak="random", seed=seed) for seed in range(24)]
    assert set(moves) == {0, 2, 6, 8}
    assert moves[5] == backend.Engine(1).play(board, time=AMPLE, tiebreak="random", seed=5)


def test_the_book_decides_without_a_search(backend):
    board = backend.Board("connect:9x7")
    scores = {board.canonical_key: 3}
    for move in board.legal_moves():
        scores[backend.Board(board.game, [move]).canonical_key] = -3 if move in (1, 7) else 0
    engine = backend.Engine(book=Book.from_scores(board.game, 1, scores))
    assert engine.play(board, time=AMPLE) == 1


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_passes_over_a_win_in_one(backend, level):
    engine, board = backend.Engine(), backend.Board("connect4", "121212")
    assert {engine.play(board, time=0, level=level, seed=seed) for seed in range(10)} == {0}


def test_a_lost_player_still_blocks(backend):
    assert backend.Engine().play(backend.Board("connect4", "22334"), time=0) in (0, 4)


def test_a_win_on_a_large_board_is_played_out(backend):
    engine, board, reports = backend.Engine(), backend.Board("gomoku", "h8 a1 i8 a3 j8 a5"), []
    move = engine.play(board, time=AMPLE, progress=reports.append)
    assert move in (7 * 15 + 6, 7 * 15 + 10)
    assert (reports[-1].move, reports[-1].value) == (move, WIN - 3)


@pytest.mark.parametrize("game", [*EDGE_GAMES, Game(5, 5, 2, False), Game(5, 5, 3, False)], ids=str)
def test_any_game_gets_legal_moves(game):
    rng, engine = random.Random(str(game)), Engine(1)
    for stones in 0, game.cells // 3, game.cells - 1:
        board = random_board(game, stones, rng)
        before = board.copy()
        for options in {"time": 0}, {"time": 0.003}, {"level": 1}, {"level": 4}:
            reports = []
            move = engine.play(board, progress=reports.append, **options)
            assert type(move) is int
            assert move in board.legal_moves()
            for report in reports:
                assert Board(game, [*board.moves, *report.line]).moves[board.ply] == report.move
        assert board.moves == before.moves


@pytest.mark.parametrize("level", [None, "expert"])
@pytest.mark.parametrize(("game", "moves"), [("connect4", "44"), ("mnk:7x7:5", "d4c3")])
def test_depth_and_nodes_end_a_search_that_has_no_time_limit(backend, game, moves, level):
    board, deep, counted = backend.Board(game, moves), [], []
    backend.Engine(1).play(board, time=None, level=level, depth=2, progress=deep.append)
    backend.Engine(1).play(board, time=None, level=level, nodes=300, progress=counted.append)
    assert deep[-1].depth == 2
    assert 100 < counted[-1].stats.nodes < 320  # The last report may come before the end.


@pytest.mark.parametrize("limit", [{"nodes": 0}, {"depth": 1}])
def test_the_least_limit_still_blocks_a_four(backend, limit):
    assert backend.Engine(1).play(backend.Board("connect4", "14171"), **limit) == 0


@pytest.mark.parametrize("limit", [{"nodes": -1}, {"depth": 0}, {"depth": 1.5}])
def test_a_bad_limit_is_named(backend, limit):
    with pytest.raises(OptionError, match=next(iter(limit))):
        backend.Engine(1).play(backend.Board(), **limit)


@pytest.mark.parametrize("depth", [59, 60])
def test_any_limit_on_depth_leaves_out_the_gomoku_book(depth):
    engine, reports = Engine(4), []

    def stop(report):
        reports.append(report)
        engine.stop()

    engine.play(Board("gomoku", "h8h9"), time=None, depth=depth, progress=stop)
    assert reports[0].value < 10_000  # The book would make it a proven win.
