"""What solve, analyse and best_line mean, checked against a minimax that prunes nothing."""

import copy
import pickle
import random
from functools import cache

import numpy as np
import pytest

import inarow
from inarow import OptionError, PositionError, reference

GAMES = ["tictactoe", "connect:4x3:3", "mnk:2x4:3", "connect:3x4:3", "connect:7x1:2"]
CALLS = ["solve", "analyse", "best_line"]


@cache
def truth(game):
    """For every position of a small game: moves that reach it, its score, and each move's score."""
    board, known = reference.Board(game), {}

    def score():
        if board.cells not in known:
            scores = {}
            for move in board.legal_moves():
                board.push(move)
                scores[move] = -score()
                board.pop()
            final = -((len(board.cells) + 2 - board.ply) // 2) if board.winner else 0
            known[board.cells] = board.moves, max(scores.values(), default=final), scores
        return known[board.cells][1]

    score()
    return list(known.values())


def sample(game, count):
    positions = truth(game)
    return [positions[-1], *random.Random(0).choices(positions, k=count)]  # The last is the empty board.


def sign(score):
    return (score > 0) - (score < 0)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("weak", [False, True], ids=["strong", "weak"])
def test_scores_and_moves(backend, game, weak):
    engine, told = backend.Engine(hash_mb=1), sign if weak else int
    for moves, score, scores in sample(game, 300):
        board = backend.Board(game, moves)
        solution = engine.solve(board, weak=weak)
        best = [move for move in scores if told(scores[move]) == told(score)]
        assert solution.score == told(score), board
        assert solution.move in (best or [None]), board
        assert (solution.plies is None) == weak
        assert list(engine.analyse(board, weak=weak).items()) == [(m, told(s)) for m, s in scores.items()]
        assert board.moves == moves


@pytest.mark.parametrize("game", GAMES)
def test_the_best_line_ends_the_game_when_and_as_the_score_says(backend, game):
    engine = backend.Engine(hash_mb=1)
    for moves, score, _ in sample(game, 100):
        board = backend.Board(game, moves)
        line = engine.best_line(board)
        end = backend.Board(game, [*moves, *line])
        assert end.is_over
        assert end.winner == {1: board.turn, 0: None, -1: 3 - board.turn}[sign(score)]
        assert not score or end.game.win_score(end.ply) == abs(score)
        assert engine.solve(board).plies == len(line)


@pytest.mark.parametrize(
    ("game", "moves", "score"),
    [("connect4", "1122334", -18), ("tictactoe", "a1a2b1b2c3c2", -2), ("tictactoe", "b2a1a2c2b1b3c1a3c3", 0)],
)
@pytest.mark.parametrize("time", [None, 0])
def test_a_finished_game_is_no_win_for_the_loser_and_needs_no_time(backend, game, moves, score, time):
    engine, board = backend.Engine(), backend.Board(game, moves)
    solution = engine.solve(board, time=time)
    assert (solution.score, solution.move, solution.plies) == (score, None, 0)
    assert engine.solve(board, weak=True, time=time).score == sign(score)
    assert engine.analyse(board, time=time) == {}
    assert engine.best_line(board, time=time) == []


@pytest.mark.parametrize(
    ("game", "moves", "move", "score"),
    [("connect4", "112233", 3, 18), ("mnk:20x20:5", "a1a3b1b3c1c3d1d3", 384, 196)],
)
def test_a_win_in_one_is_taken(backend, game, moves, move, score):
    solution = backend.Engine().solve(backend.Board(game, moves))
    assert (solution.score, solution.move, solution.plies) == (score, move, 1)


@pytest.mark.parametrize("hash_mb", [1e-9, 0.01, 1])
def test_one_engine_serves_games_in_any_order(backend, hash_mb):
    # These games have keys of the same width, so an entry left by one would be believed by the next.
    games = ["connect:3x3:2", "connect:3x3:3", "connect:4x2:3", "mnk:3x2:2", "mnk:3x2:3", "mnk:2x3:3"]
    cases = [(game, *position) for game in games for position in sample(game, 25)]
    random.Random(0).shuffle(cases)
    engine = backend.Engine(hash_mb)
    for game, moves, score, _ in cases:
        board = backend.Board(game, moves)
        assert engine.solve(board, weak=True).score == sign(score), board
        assert engine.solve(board).score == score, board


def test_an_engine_takes_any_board_and_answers_in_python_ints(backend):
    engine = backend.Engine(hash_mb=np.float32(1), threads=np.int64(1))
    for kind in inarow.Board, reference.Board:
        played = kind("tictactoe", "b2b3")
        for board in played, kind.from_array("tictactoe", played.to_array()):
            solution, scores = engine.solve(board), engine.analyse(board)
            numbers = [solution.score, solution.move, solution.plies, *scores, *scores.values()]
            assert solution.score == 2
            assert {type(number) for number in numbers + engine.best_line(board)} == {int}


@pytest.mark.parametrize("game", ["connect:4x5", "mnk:3x4:3"])
def test_the_table_is_kept_until_it_is_cleared(backend, game):
    engine, board = backend.Engine(hash_mb=8), backend.Board(game, [0, 1])
    first, second = engine.solve(board).stats, engine.solve(board).stats
    assert first.nodes > second.nodes > 0
    assert first.seconds > 0
    assert first.nodes > first.cutoffs > 0
    assert first.table_probes > first.table_hits > 0
    engine.clear()
    assert engine.solve(board).stats.nodes == first.nodes


@pytest.mark.parametrize(
    ("game", "weak"), [("connect:6x5", False), ("connect:7x5", True), ("mnk:7x4:4", True)]
)
def test_a_cleared_engine_repeats_a_long_search(game, weak):
    engine, board = inarow.Engine(book=False), inarow.Board(game)
    first = engine.solve(board, weak=weak).stats.nodes
    engine.clear()
    assert engine.solve(board, weak=weak).stats.nodes == first > 50_000


def test_an_engine_copies_and_pickles_as_its_options(backend):
    engine, board = backend.Engine(hash_mb=1, book=False), backend.Board("tictactoe", "b2b3")
    nodes = engine.solve(board).stats.nodes
    for twin in copy.copy(engine), pickle.loads(pickle.dumps(engine)):
        assert twin.solve(board).stats.nodes == nodes


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("hash_mb", value) for value in [0, -1, "64", None, True, float("nan"), float("inf"), 10**400]),
        *(("threads", value) for value in [0, 257, 1.0, True, None]),
        *(("book", value) for value in [None, 1, b"book"]),
    ],
    ids=lambda value: str(value)[:8],
)
def test_bad_engine_options(backend, option, value):
    with pytest.raises(OptionError, match=f"^{option} must be"):
        backend.Engine(**{option: value})


@pytest.mark.parametrize("call", CALLS)
def test_bad_arguments(backend, call):
    method, board = getattr(backend.Engine(), call), backend.Board("tictactoe")
    for other in "4453", None, np.zeros((6, 7)), backend.Board:
        with pytest.raises(PositionError, match="expected a Board"):
            method(other)
    for time in -1, float("nan"), "1", True:
        with pytest.raises(OptionError, match=r"^time must be"):
            method(board, time=time)
    if call != "best_line":
        with pytest.raises(OptionError, match=r"^progress must be"):
            method(board, progress=True)
        with pytest.raises(OptionError, match=r"^weak must be"):
            method(board, weak="false")
